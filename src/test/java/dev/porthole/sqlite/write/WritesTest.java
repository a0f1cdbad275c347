package dev.porthole.sqlite.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Value;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.tools.Runner;
import dev.porthole.tools.call.Answer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class WritesTest {
  static final String SHOP =
      """
      CREATE TABLE people(id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, photo BLOB);
      CREATE TABLE pets(id INTEGER PRIMARY KEY, owner INTEGER REFERENCES people ON DELETE CASCADE);
      CREATE TABLE log(what TEXT);
      CREATE TRIGGER renamed AFTER UPDATE ON people BEGIN INSERT INTO log VALUES (old.name); END;
      INSERT INTO people VALUES (1, 'Ann', x'00ff'), (2, 'Bo', NULL);
      INSERT INTO pets VALUES (1, 1), (2, 1);
      """;

  @RegisterExtension final Harness harness = new Harness();

  private Server writer(String script, Object... options) {
    return harness.serve(
        Stream.concat(
                Stream.of("--db", harness.database(script), "--allow-writes"), Stream.of(options))
            .toArray());
  }

  @Test
  void aPreviewShowsCascadesAndLeavesTheFileAlone() {
    Server server = writer(SHOP);
    Map<Path, String> before = harness.fingerprint();
    assertThat(server.ok("execute", "sql", "DELETE FROM people WHERE id = 1", "dry_run", true))
        .isEqualTo(
            """
            {"saved":false,"affected_rows":1,"total_rows":3,"changes":[\
            {"table":"people","op":"delete","before":{"id":1,"name":"Ann","photo":{"bytes":2,"hex":"00ff"}},"after":null},\
            {"table":"pets","op":"delete","before":{"id":1,"owner":1},"after":null},\
            {"table":"pets","op":"delete","before":{"id":2,"owner":1},"after":null}],\
            "notes":["people: 1 deleted; pets: 2 deleted."]}\
            """);
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void cascadesAndReplacedRowsCountTowardsTheLimit() {
    Server server = writer(SHOP, "--confirm-above", 3);
    String sql = "REPLACE INTO people VALUES (5, 'Ann', NULL)";
    assertThat(server.error("execute", "sql", sql))
        .startsWith("Blocked:")
        .contains("expect_rows=4");
    assertThat(server.ok("execute", "sql", sql, "dry_run", true)).contains("expect_rows=4");
    assertThat(server.error("execute", "sql", sql, "expect_rows", 1)).startsWith("Blocked:");
    assertThat(server.rows("SELECT count(*) FROM pets")).isEqualTo("[[2]]");
    server.ok("execute", "sql", sql, "expect_rows", 4);
    assertThat(server.rows("SELECT count(*) FROM pets")).isEqualTo("[[0]]");
  }

  @Test
  void aStatementThatFailsHalfWayLeavesNothing() {
    Server server = writer(SHOP);
    assertThat(
            server.error(
                "execute", "sql", "INSERT OR FAIL INTO people(name) VALUES ('Cy'), ('Ann')"))
        .startsWith("SQL error: UNIQUE")
        .endsWith("Nothing was saved.");
    assertThat(server.rows("SELECT count(*) FROM people")).isEqualTo("[[2]]");
  }

  @Test
  void aPreviewReportsADeferredKeyThatWouldFailTheCommit() {
    Server server =
        writer(SHOP + "CREATE TABLE toys(pet REFERENCES pets DEFERRABLE INITIALLY DEFERRED)");
    assertThat(server.error("execute", "sql", "INSERT INTO toys VALUES (9)", "dry_run", true))
        .contains("FOREIGN KEY", "toys(pet) -> pets");
  }

  @Test
  void ctesUpsertsParametersAndReturningWorkTogether() {
    JsonNode result =
        writer(SHOP)
            .json(
                "execute",
                "sql",
                "WITH n(name) AS (VALUES (:name)) INSERT INTO people(name) SELECT name FROM n WHERE"
                    + " true ON CONFLICT DO UPDATE SET photo = NULL RETURNING id, id",
                "params",
                Map.of("name", "Ann"));
    assertThat(result.get("returning").toString()).isEqualTo("[{\"id\":1,\"id_2\":1}]");
    assertThat(result.at("/changes/0/op").asString()).isEqualTo("update");
  }

  @Test
  void aMisspeltQuotedNameNeverBecomesTextThoughAnOldTriggersDoes() {
    Server server =
        writer(
            SHOP
                + "CREATE TRIGGER gone AFTER DELETE ON pets BEGIN INSERT INTO log VALUES"
                + " (\"gone\"); END;");
    assertThat(server.error("execute", "sql", "DELETE FROM pets WHERE \"ownr\" <> 1"))
        .startsWith("SQL error:")
        .contains("Did you mean owner?");
    assertThat(server.error("execute", "sql", "DELETE FROM pets WHERE \"gone\" <> 1"))
        .startsWith("SQL error:");
    assertThat(server.ok("execute", "sql", "DELETE FROM pets WHERE \"id\" = 1"))
        .contains("read as text");
    assertThat(server.rows("SELECT what, (SELECT count(*) FROM pets) FROM log"))
        .isEqualTo("[[\"gone\",1]]");
  }

  @Test
  void anIndexWithAMissingCollationIsNeverWrittenButOtherColumnsAre() {
    Path file = harness.file("test.db", "");
    try (Connection owner = Harness.connect(file)) {
      owner.hooks().createCollation("backwards", Comparator.reverseOrder());
      Harness.direct(
          owner,
          "CREATE TABLE t(name TEXT COLLATE backwards UNIQUE, n); INSERT INTO t VALUES ('a', 1)");
    }
    Server server = harness.serve("--db", file, "--allow-schema-changes");
    for (String sql :
        List.of(
            "INSERT INTO t VALUES ('b', 2)",
            "UPDATE t SET name = 'c'",
            "DELETE FROM t",
            "CREATE INDEX i ON t(name, n)")) {
      assertThat(server.error("execute", "sql", sql)).startsWith("Blocked:").contains("backwards");
    }
    server.ok(
        "undo",
        "change_id",
        server.json("execute", "sql", "UPDATE t SET n = 5").get("change_id").asString());
    assertThat(server.rows("SELECT n FROM t")).isEqualTo("[[1]]");
  }

  @Test
  void anIndexOverTheOwnersRegexpIsNeverWritten() {
    Path file = harness.file("test.db", "");
    try (Connection owner = Harness.connect(file)) {
      owner.hooks().createFunction("regexp", 2, _ -> 1L);
      Harness.direct(owner, "CREATE TABLE t(a); CREATE INDEX matching ON t(a) WHERE a REGEXP 'x'");
    }
    assertThat(
            harness
                .serve("--db", file, "--allow-writes")
                .error("execute", "sql", "INSERT INTO t VALUES ('y')"))
        .startsWith("Blocked:")
        .contains("matching");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fts4", "fts5"})
  void fullTextTablesAndTheTriggersThatFeedThemWork(String module) {
    Server server =
        writer(
            "CREATE TABLE notes(body); CREATE VIRTUAL TABLE words USING "
                + module
                + "(body);CREATE TRIGGER feed AFTER INSERT ON notes WHEN new.body NOTNULL BEGIN"
                + " INSERT INTO words VALUES (json_extract(new.body, '$.text')); END");
    for (String sql :
        List.of(
            "INSERT INTO notes VALUES ('{\"text\": \"hello\"}')",
            "INSERT INTO words VALUES ('hello')")) {
      assertThat(server.ok("execute", "sql", sql, "dry_run", true))
          .contains("cannot be undone", "words");
      assertThat(server.ok("execute", "sql", sql))
          .contains("\"total_rows\":1")
          .doesNotContain("change_id");
    }
    assertThat(server.rows("SELECT count(*) FROM words WHERE words MATCH 'hello'"))
        .isEqualTo("[[2]]");
    assertThat(server.ok("execute", "sql", "INSERT INTO notes VALUES (NULL)"))
        .contains("change_id");
  }

  @Test
  void aRowThatCannotBeReadCanStillBeMended() {
    Server server =
        writer(
            "CREATE TABLE t(j); INSERT INTO t VALUES ('{'); ALTER TABLE t ADD a AS (json_extract(j,"
                + " '$.a'))");
    assertThat(server.ok("execute", "sql", "UPDATE t SET j = '{\"a\": 1}'"))
        .contains("cannot be undone", "malformed JSON");
    assertThat(server.rows("SELECT a FROM t")).isEqualTo("[[1]]");
  }

  @Test
  void aMissingFileAppearsOnlyWithASavedWrite() {
    Server server = harness.serve("--db", "new.db", "--allow-schema-changes");
    server.error("execute", "sql", "CREATE TABLE t(a, a)");
    server.error("execute", "sql", "INSERT INTO t VALUES (1)");
    server.ok("execute", "sql", "CREATE TABLE t(a)", "dry_run", true);
    assertThat(harness.fingerprint()).isEmpty();
    server.ok("execute", "sql", "CREATE TABLE t(a)");
    assertThat(harness.fingerprint()).containsOnlyKeys(Path.of("new.db"));
  }

  @Test
  void aFileThatIsNoDatabaseIsNotOverwritten() {
    Path file = harness.file("one.db", "x");
    assertThat(
            harness
                .serve("--db", file, "--allow-schema-changes")
                .error("execute", "sql", "CREATE TABLE t(a)"))
        .startsWith("Unavailable:");
    assertThat(file).hasContent("x");
  }

  @Test
  void aWalDatabaseStaysOneAndKeepsNoSideFiles() {
    writer("PRAGMA journal_mode = WAL;" + SHOP).ok("execute", "sql", "DELETE FROM pets");
    assertThat(harness.fingerprint()).containsOnlyKeys(Path.of("test.db"));
    assertThat(Harness.direct(harness.folder().resolve("test.db"), "PRAGMA journal_mode"))
        .containsExactly(List.of(new Value.Text("wal")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"test.db", ":memory:"})
  void writesAndReadsSideBySideAllSucceed(String database) {
    Server server = harness.serve("--db", database, "--allow-schema-changes", "--timeout", 120);
    server.ok("execute", "sql", "CREATE TABLE t AS SELECT 0 n");
    List<Runner.Running> calls = new ArrayList<>();
    for (int i = 0; i < 15; i++) {
      calls.add(server.start("execute", "sql", "UPDATE t SET n = n + 1"));
      calls.add(server.start("execute_query", "sql", "SELECT n FROM t"));
    }
    assertThat(calls).map(call -> call.answer().join()).noneMatch(Answer::isError);
    assertThat(server.rows("SELECT n FROM t")).isEqualTo("[[15]]");
  }
}
