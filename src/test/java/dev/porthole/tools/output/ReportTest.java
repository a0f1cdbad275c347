package dev.porthole.tools.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.tools.call.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportTest extends Exporting {
  private String report(Object... sheets) {
    return server.ok("export_query", "file", "r.xlsx", "sheets", List.of(sheets));
  }

  private String cells(int sheet) throws IOException {
    return part(out.resolve("r.xlsx"), "worksheets/sheet" + sheet);
  }

  @Test
  void eachQueryIsASheetWithDatesAFilterAndAFrozenHeading() throws IOException {
    String answer =
        report(
            sheet(
                "Days",
                "VALUES ('2025-01-02', '2025-01-02T14:00+02:00', '=1', 1.5, '2025-01'), (NULL,"
                    + " '1899-12-31', '007', 2, '2025-02')"),
            Map.of("name", "Some", "sql", "SELECT name FROM t WHERE id < ?", "params", List.of(3)));
    assertThat(answer)
        .startsWith("Wrote 2 sheets")
        .contains(
            "\"Some\" (2 rows of 1 column)", "in UTC: 1 value in column2", "before 1900-03-01");
    assertThat(cells(1))
        .contains(
            "<v>45659.0</v>",
            "<v>45659.5</v>",
            "<t>1899-12-31</t>",
            "<t>=1</t>",
            "<t>007</t>",
            "<t>2025-01</t>",
            "<autoFilter ref=\"A1:E3\"",
            "state=\"frozen\"")
        .doesNotContain("<f>");
    assertThat(part(out.resolve("r.xlsx"), "styles"))
        .contains("\"yyyy-mm-dd\"", "hh:mm:ss", "#,##0.00");
    assertThat(cells(2)).contains("<t>n2</t>").doesNotContain("n3");
  }

  @Test
  void theLastRowStillDecidesAColumnsTypeAndWidth() throws IOException {
    assertThat(
            report(
                sheet(
                    "a",
                    COUNTING
                        + "SELECT iif(i < 12000, '2025-01-02', hex(zeroblob(20))) AS day,"
                        + " '2025-01-03' FROM s LIMIT 12000")))
        .contains("\"day\" has no date cells");
    assertThat(cells(1))
        .contains("width=\"42.0\"")
        .doesNotContain("45659")
        .containsPattern("<c r=\"B12001\" s=\"\\d+\"[^>]*><v>45660");
  }

  @Test
  void namesAreMadeValidAndDistinct() throws IOException {
    report(
        Stream.of(
                "Bob's",
                "BOB'S",
                "'a/b[c]'",
                "",
                "History",
                "x".repeat(40),
                "X".repeat(31),
                "y".repeat(30) + "😀")
            .map(name -> sheet(name, "SELECT 1"))
            .toArray());
    String book =
        part(out.resolve("r.xlsx"), "workbook").replace("&apos;", "'").replace("&#x2019;", "’");
    assertThat(
            Pattern.compile("<sheet name=\"(.*?)\"")
                .matcher(book)
                .results()
                .map(name -> name.group(1)))
        .containsExactly(
            "Bob’s",
            "BOB’S (2)",
            "a-b(c)",
            "Sheet4",
            "History (2)",
            "x".repeat(31),
            "X".repeat(27) + " (2)",
            "y".repeat(30));
    assertThat(book).contains("'Bob’s'!$A$1:$A$2");
  }

  @Test
  void aFailureNamesItsSheetAndLeavesNoFile() {
    Map.of(
            "SELECT nope",
            "SQL error:",
            "DELETE FROM t",
            "Blocked:",
            "SELECT hex(zeroblob(20000))",
            "Too large:",
            COUNTING + "SELECT NULL FROM s",
            "Too large:")
        .forEach(
            (sql, kind) ->
                assertThat(
                        server.error(
                            "export_query",
                            "file",
                            "r.xlsx",
                            "sheets",
                            List.of(sheet("a", "SELECT 1"), sheet("b", sql))))
                    .startsWith(kind + " sheet \"b\": "));
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void wrongArgumentsAreExplained() {
    List<?> one = List.of(sheet("a", "SELECT 1"));
    assertThat(server.error("export_query", "file", "r.csv", "sheets", one))
        .contains("end in .xlsx");
    assertThat(server.error("export_query", "file", "r.xlsx", "sheets", one, "sql", "SELECT 1"))
        .contains("cannot be given with");
    assertThat(server.error("export_query", "file", "r.xlsx", "sheets", List.of()))
        .contains("sql is required");
    assertThat(
            server.error("export_query", "file", "r.xlsx", "sheets", List.of(Map.of("name", "a"))))
        .contains("item 1 of sheets: sql is required");
  }

  @Test
  void allSheetsComeFromOneSnapshotEvenIfTheReadStartsAgain() {
    Path file = harness.folder().resolve("test.db");
    Harness.direct(file, "PRAGMA journal_mode = WAL");
    Progress meddling =
        (done, _) -> {
          if (done == 1) {
            Harness.direct(file, "DELETE FROM t WHERE id > 2; VACUUM");
          }
        };
    Map<String, Object> arguments =
        Map.of(
            "file",
            "r.xlsx",
            "sheets",
            List.of(sheet("a", "SELECT id FROM t"), sheet("b", "SELECT name FROM t")));
    assertThat(
            server
                .service()
                .runner()
                .start(
                    server.service().toolbox().find("export_query").orElseThrow(),
                    arguments,
                    meddling)
                .answer()
                .join()
                .text())
        .contains(": \"a\" (2 rows of 1 column), \"b\" (2 rows of 1 column).");
  }

  @Test
  void everySheetsTablesAreCopiedAndItsSqlIsLogged() throws IOException {
    harness
        .serve("--db", "test.db", "--export-dir", out, "--timeout", 120, "--audit-log", "log.jsonl")
        .ok(
            "export_query",
            "file",
            "r.xlsx",
            "database",
            ":duckdb:",
            "attach",
            "test",
            "sheets",
            List.of(
                sheet(
                    "a",
                    "SELECT DATE '2025-01-02', '2025-01-03', 1.50, max(id) FROM test.t -- newest"),
                sheet("b", "FROM test.t LIMIT 1")));
    assertThat(cells(1))
        .contains("<v>45659.0</v>", "<t>2025-01-03</t>", "<v>1.50</v>", "<v>5000</v>");
    assertThat(cells(2)).contains("<t>n1</t>");
    assertThat(Files.readString(harness.folder().resolve("log.jsonl")))
        .contains("newest", "LIMIT 1", "\"rows\":2");
  }

  @Test
  void anExportOutlastsTheTimeoutOnlyWhileRowsCome() {
    Server hurried =
        harness.serve(
            "--db",
            "test.db",
            "--export-dir",
            out,
            "--timeout",
            1,
            "--export-timeout",
            1.5,
            "--no-hints");
    var steady =
        hurried.start(
            "export_query",
            "file",
            "a.csv",
            "sql",
            COUNTING + "SELECT i FROM s WHERE i % 1000 = 0");
    assertThat(
            hurried.error(
                "export_query", "file", "b.csv", "sql", COUNTING + "SELECT i FROM s WHERE i < 5"))
        .startsWith("Timed out:")
        .contains("no row for 1 s (--timeout)");
    assertThat(steady.answer().join().text())
        .startsWith("Timed out:")
        .contains("1.5 s (--export-timeout)");
    assertThat(out).isEmptyDirectory();
  }
}
