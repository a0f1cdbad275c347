package dev.porthole.tools.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.render.Json;
import dev.porthole.text.Wording;
import dev.porthole.tools.Runner;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ExportQueryTest extends Exporting {
  private Answer exportWatched(String sql, String file, Progress progress) {
    return server
        .service()
        .runner()
        .start(
            server.service().toolbox().find("export_query").orElseThrow(),
            Map.of("sql", sql, "file", file),
            progress)
        .answer()
        .join();
  }

  @Test
  void everyRowIsWrittenAndOnlyThePathComesBack() throws IOException {
    assertThat(
            server.ok(
                "export_query",
                "sql",
                "SELECT * FROM t WHERE id > ?",
                "params",
                List.of(1),
                "file",
                "All.CSV"))
        .isEqualTo(
            "Wrote 4,999 rows of 2 columns to %s (%s bytes).",
            out.resolve("All.CSV"), Wording.count(Files.size(out.resolve("All.CSV"))));
    assertThat(read("All.CSV")).startsWith("\ufeffid,name\r\n2,n2\r\n").endsWith("5000,n5000\r\n");
    assertThat(out.toFile().list()).containsExactly("All.CSV");
  }

  @Test
  void nothingIsOverwrittenAndNoNameLeavesTheFolder() throws IOException {
    harness.file("out/mine.csv", "mine");
    Files.createSymbolicLink(out.resolve("up"), harness.folder());
    Files.createSymbolicLink(out.resolve("dangling.csv"), harness.folder().resolve("new.csv"));
    Files.createDirectory(harness.folder().resolve("outer"));
    Map<Path, String> before = harness.fingerprint();
    for (String name :
        List.of(
            "mine.csv",
            "dangling.csv",
            "../a.csv",
            "up/a.csv",
            "up/../a.csv",
            "../outer/a.csv",
            "no/../../a.csv",
            "~/a.csv",
            harness.folder() + "/a.csv")) {
      assertThat(server.error("export_query", "sql", "SELECT 1", "file", name))
          .as(name)
          .startsWith("Blocked:");
    }
    for (String name :
        List.of(
            "",
            "a",
            "a.sh",
            "a.csv/",
            ".csv",
            "a\0.csv",
            "a\n.csv",
            "no/a.csv",
            "é".repeat(130) + ".csv")) {
      assertThat(server.error("export_query", "sql", "SELECT 1", "file", name))
          .as(name)
          .startsWith("Invalid argument:");
    }
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void aFolderInsideIsAllowed() throws IOException {
    Files.createDirectory(out.resolve("q1"));
    export("SELECT 1", "q1/größe 1.csv");
    export("SELECT 1", out.resolve("b.csv").toString());
    assertThat(out.resolve("q1/größe 1.csv")).exists();
    assertThat(out.resolve("b.csv")).exists();
  }

  @Test
  void aFileThatAppearsMeanwhileIsKept() throws IOException {
    Answer answer = exportWatched("SELECT 1", "a.csv", (_, _) -> harness.file("out/a.csv", "mine"));
    assertThat(answer.text()).startsWith("Blocked:").contains("never overwrites");
    assertThat(read("a.csv")).isEqualTo("mine");
    assertThat(out.toFile().list()).containsExactly("a.csv");
  }

  @Test
  void aFailureOrACancellationLeavesNoFile() throws InterruptedException {
    assertThat(
            server.error(
                "export_query",
                "sql",
                "SELECT json(iif(id < 4000, 1, '{')) FROM t",
                "file",
                "a.csv"))
        .startsWith("SQL error:");
    assertThat(server.error("export_query", "sql", "DELETE FROM t RETURNING *", "file", "a.csv"))
        .startsWith("Blocked:");
    CountDownLatch writing = new CountDownLatch(1);
    Runner.Running running =
        server
            .service()
            .runner()
            .start(
                server.service().toolbox().find("export_query").orElseThrow(),
                Map.of("sql", COUNTING + "SELECT i FROM s", "file", "a.jsonl"),
                (_, _) -> writing.countDown());
    writing.await();
    running.cancel().run();
    assertThat(running.answer().join().text()).startsWith("Cancelled:");
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void aReadThatStartsAgainWritesEachRowOnceAndNeverReportsLess() throws IOException {
    Path file = harness.folder().resolve("test.db");
    Harness.direct(file, "PRAGMA journal_mode = WAL");
    List<Long> reports = new ArrayList<>();
    Progress meddling =
        (done, _) -> {
          if (reports.isEmpty()) {
            Harness.direct(file, "DELETE FROM t WHERE id > 2; VACUUM");
          }
          reports.add(done);
        };
    assertThat(exportWatched("SELECT id FROM t", "a.csv", meddling).text())
        .startsWith("Wrote 2 rows");
    assertThat(read("a.csv")).isEqualTo("\ufeffid\r\n1\r\n2\r\n");
    assertThat(reports).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void aClientThatAsksGetsProgressAndAKilledServerLeavesNoFile() throws Exception {
    Process process =
        harness.process("--db", "test.db", "--export-dir", out, "--timeout", 120).start();
    try {
      Map<String, Object> params =
          Map.of(
              "name",
              "export_query",
              "arguments",
              Map.of("sql", COUNTING + "SELECT i FROM s", "file", "a.csv"),
              "_meta",
              Map.of("progressToken", "p"));
      process
          .outputWriter(UTF_8)
          .append(
              Json.write(
                  Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/call", "params", params)))
          .append('\n')
          .flush();
      assertThat(process.inputReader(UTF_8).readLine())
          .contains("notifications/progress", "\"progressToken\":\"p\"", "1 row written");
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void thePolicyAndTheAuditLogApply() throws IOException {
    harness
        .serve(
            "--db", "test.db", "--export-dir", out, "--mask", "t.name", "--audit-log", "log.jsonl")
        .ok("export_query", "sql", "SELECT * FROM t WHERE id < 3", "file", "a.csv");
    assertThat(read("a.csv")).endsWith("1,***\r\n2,***\r\n");
    assertThat(Files.readString(harness.folder().resolve("log.jsonl")))
        .contains("export_query", "\"rows\":2");
  }

  @Test
  void aFolderThatHasGoneIsExplained() throws IOException {
    Files.delete(out);
    assertThat(server.error("export_query", "sql", "SELECT 1", "file", "a.csv"))
        .startsWith("Unavailable:")
        .contains("missing");
  }
}
