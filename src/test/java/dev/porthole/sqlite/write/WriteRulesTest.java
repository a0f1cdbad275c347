package dev.porthole.sqlite.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Deadline;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.ReadRules;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The authorizer on its own: no lexer stands in front of it, and defensive mode is off. */
class WriteRulesTest {
  private static final int DEFENSIVE = 1010;

  @RegisterExtension final Harness harness = new Harness();

  private Optional<String> compile(String sql, boolean schemaChange) {
    Path file =
        harness.database(
            "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, a); CREATE VIRTUAL TABLE words"
                + " USING fts5(body); ANALYZE");
    try (GuardedConnection connection =
        new GuardedConnection(
            Harness.SQLITE,
            file.toUri().toString(),
            Connection.READ_WRITE,
            "test",
            new Deadline(Duration.ofMinutes(1)))) {
      connection.bare().configure(DEFENSIVE, false);
      connection.runTrusted("SELECT * FROM words");
      connection.enforce(new ReadRules());
      connection.enforce(new WriteRules(Catalog.read(connection), schemaChange, false));
      try {
        connection.prepare(sql, false).close();
        return Optional.empty();
      } catch (SqliteException e) {
        return Optional.of(connection.failure(e, SqliteException::reason).text());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BEGIN",
        "COMMIT",
        "SAVEPOINT s",
        "ATTACH ':memory:' AS other",
        "DETACH other",
        "ANALYZE",
        "PRAGMA foreign_keys = OFF",
        "PRAGMA journal_mode = WAL",
        "PRAGMA writable_schema = ON",
        "DELETE FROM words_data",
        "DROP TABLE words_idx",
        "ALTER TABLE words_content ADD b",
        "CREATE INDEX i ON words_data(block)",
        "CREATE TEMP TABLE u(a)",
        "CREATE TABLE temp.u(a)",
        "CREATE TEMP TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; END",
        "CREATE VIRTUAL TABLE temp.u USING fts5(a)",
        "CREATE VIRTUAL TABLE u USING dbstat",
        "INSERT INTO t(a) VALUES (load_extension('x'))",
        "CREATE TABLE u AS SELECT fts3_tokenizer('simple')"
      })
  void someThingsAreRefusedWhateverIsSwitchedOn(String sql) {
    assertThat(compile(sql, true)).get().asString().startsWith("Blocked:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE FROM sqlite_sequence", "UPDATE sqlite_stat1 SET stat = '1'"})
  void aRowChangeCannotReachSqlitesOwnTables(String sql) {
    assertThat(compile(sql, false)).get().asString().startsWith("Blocked:");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE u(a UNIQUE)",
        "CREATE INDEX i ON t(a)",
        "CREATE VIEW v AS SELECT 1",
        "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; END",
        "CREATE VIRTUAL TABLE u USING rtree(id, a, b)",
        "ALTER TABLE t ADD b",
        "ALTER TABLE t RENAME TO u",
        "ALTER TABLE t DROP a",
        "DROP TABLE t",
        "DROP TABLE words"
      })
  void aSchemaChangeNeedsItsSwitch(String sql) {
    assertThat(compile(sql, false)).get().asString().startsWith("Blocked:");
    assertThat(compile(sql, true)).isEmpty();
  }

  @Test
  void anActionThatIsNotKnownIsRefused() {
    try (GuardedConnection connection =
        new GuardedConnection(
            Harness.SQLITE,
            ":memory:",
            Connection.READ_WRITE,
            "test",
            new Deadline(Duration.ofMinutes(1)))) {
      connection.enforce(new ReadRules());
      assertThat(
              new WriteRules(Catalog.read(connection), true, true)
                  .refusal(new Access(Access.Action.UNKNOWN, "t", null, "main", "")))
          .isPresent();
    }
  }

  @Test
  void theInnerTablesOfAMissingModuleAreGuardedToo() {
    Path file =
        harness.database(
            """
            CREATE TABLE v_chunks(a); CREATE TABLE t(a);
            CREATE TRIGGER g AFTER INSERT ON t BEGIN DELETE FROM v_chunks; END;
            PRAGMA writable_schema = ON;
            INSERT INTO sqlite_master VALUES ('table', 'v', 'v', 0, 'CREATE VIRTUAL TABLE v USING vec0(e float[2])');
            """);
    Server server = harness.serve("--db", file, "--allow-writes");
    assertThat(server.error("execute", "sql", "DELETE FROM v_chunks")).startsWith("Blocked:");
    assertThat(server.error("execute", "sql", "INSERT INTO t VALUES (1)")).startsWith("Blocked:");
  }
}
