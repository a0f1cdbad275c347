package dev.porthole.sqlite.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sqlite.snapshot.Application;
import dev.porthole.tools.Runner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Writes past --confirm-above, and rows of virtual tables. */
class LargeWriteTest {
  private static final String INDEXED =
      Harness.numbers(50)
          + """
          CREATE TABLE log(a);
          CREATE VIRTUAL TABLE f USING %s;
          INSERT INTO f(rowid, name) SELECT id, name FROM t;
          """;

  @RegisterExtension final Harness harness = new Harness();

  private Server serve(Path file) {
    return harness.serve(
        "--db", file, "--allow-schema-changes", "--confirm-above", 10, "--timeout", 60);
  }

  @ParameterizedTest
  @ValueSource(strings = {"WAL", "DELETE"})
  void aSlowRefusedWriteAndASlowPreviewAreCountedInFull(String journalMode) {
    Path file =
        harness.database(
            "PRAGMA journal_mode = "
                + journalMode
                + ";"
                + Harness.numbers(100_000)
                + "CREATE TABLE child(id INTEGER PRIMARY KEY REFERENCES t ON DELETE CASCADE);"
                + " INSERT INTO child SELECT id FROM t WHERE id % 2");
    Map<Path, String> before = harness.fingerprint();
    Server server = serve(file);
    assertThat(server.error("execute", "sql", "DELETE FROM t"))
        .startsWith("Blocked:")
        .contains("expect_rows=150000");
    assertThat(server.error("execute", "sql", "DELETE FROM t", "expect_rows", 5))
        .contains("changes 150000 row");
    assertThat(server.error("execute", "sql", "REPLACE INTO child SELECT id FROM t"))
        .contains("expect_rows=150000");
    JsonNode preview = server.json("execute", "sql", "DELETE FROM t", "dry_run", true);
    assertThat(preview.get("total_rows").asLong()).isEqualTo(150_000);
    assertThat(preview.get("changes")).isNotEmpty();
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UPDATE t SET name = iif(id < 50, '', (%s WHERE n > id))", "CREATE TABLE u AS %s"})
  void theApplicationWritesWhileAnUnconfirmedWriteIsStillBeingCounted(String sql)
      throws IOException {
    Path file = harness.database("PRAGMA journal_mode = WAL;" + Harness.numbers(50));
    try (Application application = new Application(file)) {
      application.run("PRAGMA busy_timeout = 0");
      Runner.Running write = serve(file).start("execute", "sql", sql.formatted(Harness.ENDLESS));
      // Until the write has the lock.
      for (int i = 0; i < 2000 && application.run("BEGIN IMMEDIATE; COMMIT").equals("ok"); i++) {
        LockSupport.parkNanos(1_000_000);
      }
      assertThat(application.run("PRAGMA busy_timeout = 30000; DELETE FROM t")).isEqualTo("ok");
      write.cancel().run();
      assertThat(write.answer().join().text()).doesNotStartWith("Timed out:");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          fts5(name); DELETE FROM f
          fts5(name); UPDATE f SET name = ''
          fts5(name); INSERT INTO f SELECT name FROM t
          fts5(name, columnsize=0); DELETE FROM f
          fts5(name, content=''); INSERT INTO f(f) VALUES ('delete-all')
          fts5(name, content=t); INSERT INTO f(f) VALUES ('delete-all')
          fts4(name); DELETE FROM f
          fts3(name); DELETE FROM f
          """)
  void rowsThatATriggerChangesInAFullTextTableAreCounted(String module, String step) {
    Server server =
        serve(
            harness.database(
                INDEXED.formatted(module)
                    + "CREATE TRIGGER wipe AFTER INSERT ON log BEGIN "
                    + step
                    + "; END"));
    assertThat(server.error("execute", "sql", "INSERT INTO log VALUES (1)"))
        .startsWith("Blocked:")
        .contains("expect_rows=51");
    assertThat(server.ok("execute", "sql", "INSERT INTO log VALUES (1)", "expect_rows", 51))
        .contains("log: 1 inserted; f: 50 changed.");
  }

  @Test
  void soAreThoseThatItRemovesFromAnRTree() {
    Server server =
        serve(
            harness.database(
                Harness.numbers(500)
                    + """
                    CREATE VIRTUAL TABLE r USING rtree(id, low, high); INSERT INTO r SELECT id, id, id FROM t;
                    CREATE TRIGGER wipe AFTER DELETE ON t BEGIN DELETE FROM r; END;
                    CREATE TRIGGER box AFTER INSERT ON t BEGIN INSERT INTO r VALUES (new.id, 1, 2); END\
                    """));
    assertThat(server.error("execute", "sql", "DELETE FROM t WHERE id = 1"))
        .contains("expect_rows=501");
    for (int i = 0; i < 60; i++) {
      server.ok("execute", "sql", "INSERT INTO t(name) VALUES ('splits a node')", "expect_rows", 1);
    }
  }

  @Test
  void deleteAllIsCountedOrNeedsConfirming() {
    String deleteAll = "INSERT INTO f(f) VALUES ('delete-all')";
    assertThat(
            serve(harness.database(INDEXED.formatted("fts5(name, content='')")))
                .error("execute", "sql", deleteAll))
        .contains("expect_rows=50");
    Server server =
        serve(
            harness.database("bare.db", INDEXED.formatted("fts5(name, content='', columnsize=0)")));
    assertThat(server.error("execute", "sql", deleteAll))
        .contains("cannot be counted", "expect_rows=1");
    assertThat(
            server.error(
                "execute",
                "sql",
                "INSERT INTO f(f) VALUES (?), ('optimize')",
                "params",
                List.of("delete-all")))
        .contains("cannot be counted");
    assertThat(server.rows("SELECT count(*) FROM f('n7')")).isEqualTo("[[1]]");
    server.ok("execute", "sql", deleteAll, "expect_rows", 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fts5(name, content=t)", "fts5(name, content=t, columnsize=0)"})
  void keepingAnIndexUpToDateNeedsNoConfirming(String module) {
    Server server =
        serve(
            harness.database(
                INDEXED.formatted(module)
                    + """
                    CREATE TRIGGER sync AFTER UPDATE ON t BEGIN
                      INSERT INTO f(f, rowid, name) VALUES ('delete', old.id, old.name);
                      INSERT INTO f(rowid, name) VALUES (new.id, new.name);
                    END\
                    """));
    for (int i = 0; i < 20; i++) {
      assertThat(server.ok("execute", "sql", "UPDATE t SET name = name || 'x' WHERE id <= 10"))
          .contains("\"total_rows\":10");
    }
    server.ok("execute", "sql", "INSERT INTO f(f) VALUES ('optimize')");
    server.ok("execute", "sql", "INSERT INTO f(f) VALUES ('rebuild')");
  }

  @Test
  void aTriggerThatRemovesSeveralUncountableRowsForEachOfItsOwnNeedsConfirming() {
    Server server =
        serve(
            harness.database(
                INDEXED.formatted("fts5(name, content=t, columnsize=0)")
                    + "CREATE TRIGGER prune AFTER INSERT ON log BEGIN DELETE FROM f WHERE rowid % 5"
                    + " = new.a; END"));
    assertThat(server.error("execute", "sql", "INSERT INTO log VALUES (0), (1), (2), (3), (4)"))
        .contains("cannot be counted");
  }

  @Test
  void aSlowRebuildIsSavedHoweverItIsSpelt() {
    Server server =
        serve(
            harness.database(
                Harness.numbers(60_000) + "CREATE VIRTUAL TABLE f USING fts5(name, content=t)"));
    server.ok("execute", "sql", "INSERT INTO f(f) SELECT ?", "params", List.of("rebuild"));
    assertThat(server.rows("SELECT rowid FROM f('n7')")).isEqualTo("[[7]]");
  }

  @Test
  void theCountInARefusalHoldsWhereTheOrderOfRowsDecidesIt() {
    Server server =
        serve(
            harness.database(
                Harness.numbers(60_000)
                    + """
                    CREATE TABLE u(n UNIQUE, g); INSERT INTO u SELECT -id, id FROM t; CREATE INDEX by_g ON u(g DESC)\
                    """));
    String sql = "UPDATE OR IGNORE u INDEXED BY by_g SET n = n + 1 WHERE g > 0";
    long total = server.json("execute", "sql", sql, "dry_run", true).get("total_rows").asLong();
    assertThat(server.call("execute", "sql", sql).text())
        .containsPattern("(expect_rows=|total_rows.:)" + total + "\\b");
  }
}
