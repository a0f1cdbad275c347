package dev.porthole.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sqlite.ffi.Connection;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that rely on something which only their own application's SQLite has. */
class ApplicationFilesTest {
  @RegisterExtension final Harness harness = new Harness();

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16le", "UTF-16be"})
  void utf16ReadsAsTheSameText(String encoding) {
    Server server =
        harness.serve(
            "--db",
            harness.database(
                "PRAGMA encoding = '"
                    + encoding
                    + "'; CREATE TABLE größe(a, b); INSERT INTO größe VALUES ('みかん🍊', x'00ff')"));
    assertThat(
            server.rows(
                "SELECT * FROM größe WHERE a = ? AND a REGEXP 'ん'", "params", List.of("みかん🍊")))
        .isEqualTo("[[\"みかん🍊\",{\"bytes\":2,\"hex\":\"00ff\"}]]");
    assertThat(server.ok("inspect_schema", "table_name", "größe")).contains("みかん🍊");
  }

  @Test
  void aMissingCollationGetsAStandInAndAWayRoundItsIndex() {
    Path file = harness.file("test.db", "");
    try (Connection application = Harness.connect(file)) {
      application.hooks().createCollation("backwards", Comparator.reverseOrder());
      Harness.direct(
          application,
          "CREATE TABLE t(a COLLATE backwards PRIMARY KEY) WITHOUT ROWID; INSERT INTO t VALUES"
              + " ('a'), ('b'), ('c')");
    }
    assertThat(
            harness
                .serve("--db", file)
                .ok("execute_query", "sql", "SELECT a FROM t WHERE +a = 'a'"))
        .contains("1 row(s)", "Note: Collation backwards", "+column");
  }

  @Test
  void aDefinitionInANewerSyntaxCostsOnlyItself() {
    Path file =
        harness.database(
            """
            CREATE VIEW newer AS SELECT 1;
            CREATE TABLE t(a, b AS (json_extract(a, '$'))); INSERT INTO t VALUES (7);
            PRAGMA writable_schema = 1;
            UPDATE sqlite_schema SET sql = sql || ' FROM NOT YET KNOWN' WHERE name = 'newer'
            """);
    Server server = harness.serve("--db", file, "--allow-writes");
    Map<Path, String> before = harness.fingerprint();
    assertThat(server.rows("SELECT b FROM t")).isEqualTo("[[7]]");
    assertThat(server.ok("inspect_schema"))
        .contains("t (1 row)", "newer (view, unreadable", "newer SQLite");
    assertThat(server.refusal("SELECT * FROM newer")).contains("--sqlite-library");
    assertThat(server.call("execute", "sql", "DELETE FROM t").isError()).isTrue();
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void whatOnlyTheApplicationHasCostsOnlyItsOwnTable() {
    Path file =
        harness.database(
            """
            CREATE VIRTUAL TABLE words USING fts5(body); INSERT INTO words VALUES ('hello');
            CREATE TABLE t(a, b AS (abs(a))); INSERT INTO t VALUES (7);
            PRAGMA writable_schema = 1;
            UPDATE sqlite_schema SET sql = replace(replace(sql, '(body', '(body, tokenize=own'), 'abs', 'own');
            INSERT INTO sqlite_schema VALUES ('table', 'geo', 'geo', 0, 'CREATE VIRTUAL TABLE geo USING own()')
            """);
    Server server = harness.serve("--db", file);
    assertThat(server.ok("inspect_schema"))
        .contains("unreadable: no such module: own", "t (1 row)");
    assertThat(server.refusal("SELECT * FROM geo")).contains("extension");
    assertThat(server.refusal("SELECT * FROM words('hello')")).contains("NAME_content");
    assertThat(server.rows("SELECT c0, a FROM words_content, t")).isEqualTo("[[\"hello\",7]]");
    assertThat(server.refusal("SELECT * FROM t")).contains("own()", "other columns");
  }
}
