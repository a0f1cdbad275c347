package dev.porthole.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.duckdb.ffi.DuckDbConnection;
import dev.porthole.duckdb.ffi.DuckDbHandle;
import dev.porthole.duckdb.process.DuckDbProcess;
import dev.porthole.sql.Names;
import dev.porthole.tools.Runner;
import java.io.BufferedReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ChildProcessTest {
  private static final String UNSTOPPABLE =
      "SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))";

  @RegisterExtension final Harness harness = new Harness();

  private Server serve() {
    Server server = harness.serve("--db", harness.file("t.csv", "a\n1\n"), "--timeout", 120);
    assertThat(server.rows("FROM t")).isEqualTo("[[1]]");
    return server;
  }

  @Test
  void aStatementThatIgnoresAnInterruptIsKilledAndAnotherCallRunsAgain() {
    Server server = serve();

    DuckDbProcess first = DuckDbProcess.running();
    Runner.Running innocent =
        server.start("execute_query", "sql", "SELECT a FROM t WHERE sleep_ms(2500) IS NULL");
    Database database = server.service().sources().choose("").database();
    assertThatThrownBy(
            () ->
                database.read(
                    new Deadline(Duration.ofMillis(700)),
                    session -> session.query(new Query(UNSTOPPABLE)).all()))
        .hasMessageContaining("--timeout");
    assertThat(server.rows("FROM t")).isEqualTo("[[1]]");
    assertThat(innocent.answer().join().text()).contains("| 1 |");
    assertThat(first.isAlive()).isFalse();
  }

  @Test
  void aQueryThatTakesTooMuchMemoryFailsAlone() {
    Server server = serve();
    assertThat(server.refusal("SELECT len(range(400000000))")).startsWith("Too large:");
    assertThat(server.refusal("SELECT repeat('a', 50000001)")).startsWith("Too large:");
    assertThat(server.rows("FROM t")).isEqualTo("[[1]]");
  }

  @Test
  void aChildThatDiesIsReplaced() {
    Server server = serve();
    assertThat(
            ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("-Xmn"))
                .map(ProcessHandle::destroyForcibly))
        .containsExactly(true);
    assertThat(server.rows("FROM t")).isEqualTo("[[1]]");
  }

  @Test
  void theChildStartsOnlyWhenNeededAndEndsWithAKilledServer() throws Exception {
    harness.file("t.csv", "a\n1\n");
    Map<Path, String> before = harness.fingerprint();
    Process server = harness.process("--db", ":memory:", "--db", "t.csv", "--timeout", 120).start();
    try (BufferedReader answers = server.inputReader(UTF_8)) {
      String call =
          """
          {"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{"name":"execute_query","arguments":{"sql":"%s","database":"%s"}}}
          """;
      PrintStream requests = new PrintStream(server.getOutputStream(), true, UTF_8);
      requests.print(call.formatted(1, "SELECT 41 + 1", "memory"));
      assertThat(answers.readLine()).contains("| 42 |");
      assertThat(server.children()).isEmpty();
      requests.print(call.formatted(2, UNSTOPPABLE, "t") + call.formatted(3, "FROM t", "t"));
      assertThat(answers.readLine()).contains("| 1 |");
      ProcessHandle child = server.children().findFirst().orElseThrow();
      server.toHandle().destroyForcibly();
      // An orphan that nobody has reaped is still listed, but has no command.
      while (child.info().command().isPresent()) {
        Thread.sleep(10);
      }
    } finally {
      server.destroyForcibly();
    }
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void aDatabaseFileThatAnotherProgramWritesIsSaidToBeInUse() {
    Path file = DuckDbFiles.database(harness.folder().resolve("x.duckdb"), "CREATE TABLE t(a INT)");
    Server server = harness.serve("--db", file);
    assertThat(server.rows("FROM t")).isEqualTo("[]");
    try (DuckDbHandle duckDb = new DuckDbHandle();
        DuckDbConnection writer = duckDb.connect()) {
      writer.execute("ATTACH " + Names.literal(file.toString()) + "; INSERT INTO x.t VALUES (1)");
      assertThat(server.refusal("FROM t")).startsWith("Unavailable:").contains("in use");
    }
    assertThat(server.rows("FROM t")).isEqualTo("[[1]]");
  }
}
