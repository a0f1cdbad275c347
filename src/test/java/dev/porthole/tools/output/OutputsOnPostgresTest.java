package dev.porthole.tools.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.postgres.PostgresFixture;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.util.List;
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
  void aReportKeepsItsTypes() throws IOException {
    String sql =
        "SELECT date '2025-01-02' d, date_trunc('month', timestamptz '2025-01-15Z') tz,"
            + " (-1234.5)::money m, 10 / 3.0 q, -12345678901234.567 big, '2025-01-03'::text t,"
            + " 'infinity'::date i FROM generate_series(1, 60)";
    assertThat(
            serve()
                .ok("export_query", "file", "r.xlsx", "sheets", List.of(Exporting.sheet("a", sql))))
        .contains(
            "offset is dropped from 60 values in tz",
            "rounds 120 values in q, big",
            "60 values in i");
    assertThat(Exporting.part(harness.folder().resolve("r.xlsx"), "worksheets/sheet1"))
        .contains(
            "<v>45659.0</v>",
            "<v>45658.0</v>",
            "<v>-1234.50</v>",
            "<v>3.33333",
            "<t>2025-01-03</t>",
            "<t>infinity</t>");
  }

  @Test
  void moneyIsChartedAsANumber() {
    assertThat(
            serve()
                .ok(
                    "chart_query",
                    "kind",
                    "bar",
                    "sql",
                    "VALUES ('a', 1299::money, 1), ('b', (-5)::money, 2)"))
        .contains("lowest -5.00 (b), highest 1299.00 (a)");
  }

  @Test
  void slowRowsOutlastTheTimeout() {
    Server server =
        harness.serve(
            "--db",
            postgres.url("app"),
            "--export-dir",
            ".",
            "--timeout",
            2,
            "--export-timeout",
            120,
            "--no-hints");
    assertThat(
            server.ok(
                "export_query",
                "file",
                "a.csv",
                "sql",
                "SELECT i, pg_sleep(0.05) FROM generate_series(1, 50) i"))
        .startsWith("Wrote 50 rows");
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
