package dev.porthole.tools.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.postgres.PostgresFixture;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OutputsOnPostgresTest {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  private Server serve() {
    return harness.serve("--db", postgres.url("app"), "--export-dir", ".", "--timeout", 120);
  }

  @Test
  void anExportKeepsEveryRowAndDigit() throws IOException {
    Server server = serve();
    String sql =
        "SELECT -1.50 a, 0.12345678901234567890 b, 'NaN'::numeric c, true d, '\\x00ff'::bytea e, i"
            + " FROM generate_series(1, 3000) i";
    server.ok("export_query", "sql", sql, "file", "a.csv");
    assertThat(Files.readString(harness.folder().resolve("a.csv")))
        .endsWith("\r\n-1.50,0.12345678901234567890,NaN,true,00ff,3000\r\n");
    server.ok("export_query", "sql", sql + " LIMIT 1", "file", "a.xlsx");
    try (FileSystem zip = FileSystems.newFileSystem(harness.folder().resolve("a.xlsx"))) {
      assertThat(Files.readString(zip.getPath("xl/worksheets/sheet1.xml")))
          .contains(
              "<v>-1.50</v>", "<t>0.12345678901234567890</t>", "<t>NaN</t>", "t=\"b\"><v>1</v>");
    }
  }

  @Test
  void itsTimesAndDecimalsAreCharted() {
    String sql =
        "SELECT timestamptz '2025-01-01Z' + i * interval '1 day' AS day, i * 1.50 AS total FROM"
            + " generate_series(3, 1, -1) i";
    assertThat(serve().ok("chart_query", "sql", sql, "kind", "line"))
        .matches("Line chart of 3 rows, day from 2025-01-0[12] .* total: lowest 1.50 .*");
  }
}
