package dev.porthole.tools.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HazardNotesTest {
  private static final String SQL =
      "SELECT status, sum(total) FROM ord WHERE status = 'paid' GROUP BY 1";

  @RegisterExtension final Harness harness = new Harness();

  @ParameterizedTest
  @CsvSource({"chart_query, kind, bar", "export_query, file, a.csv"})
  void aPictureOrFileOfAMisleadingQueryGetsItsNote(String tool, String name, String value)
      throws IOException {
    harness.database(
        "CREATE TABLE ord(status TEXT, total REAL); INSERT INTO ord VALUES ('paid', 1), ('PAID',"
            + " 2)");
    Server quiet =
        harness.serve("--db", "test.db", "--export-dir", ".", "--timeout", 120, "--no-hints");
    assertThat(quiet.ok(tool, "sql", SQL, name, value)).doesNotContain("PAID");

    // Notes have a time budget, which loading their classes may use up on a busy machine.
    Server server = harness.serve("--db", "test.db", "--export-dir", ".", "--timeout", 120);
    String answer = "";
    for (int tries = 0; tries < 50 && !answer.contains("PAID"); tries++) {
      Files.deleteIfExists(harness.folder().resolve("a.csv"));
      answer = server.ok(tool, "sql", SQL, name, value);
    }
    assertThat(answer).containsPattern("\nNote: .*'PAID'");
  }

  @Test
  void anEmptyChartSaysWhyItIsEmpty() {
    Server server =
        harness.serve(
            "--db",
            harness.database(
                "CREATE TABLE ord(status TEXT, total REAL); INSERT INTO ord VALUES ('PAID', 2)"),
            "--timeout",
            120);
    assertThat(server.error("chart_query", "sql", SQL, "kind", "bar"))
        .contains("no rows", "\nNote: ord.status holds 'PAID'");
  }
}
