package dev.porthole.sqlite.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.render.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must be read, and what must be refused, with every layer on. */
class ReadsTest {
  private static final String SCHEMA =
      Harness.numbers(3)
          + """
          CREATE TABLE "update"("delete" TEXT, "a;b" TEXT, k AS (json_extract("delete", '$.k')));
          CREATE INDEX by_key ON "update"(json_extract("delete", '$.k'));
          INSERT INTO "update" VALUES ('{"k": 1}', 'x');
          CREATE VIRTUAL TABLE docs USING fts5(body); INSERT INTO docs VALUES ('hello world');
          CREATE VIRTUAL TABLE terms USING fts5vocab(docs, row);
          CREATE VIRTUAL TABLE boxes USING rtree(id, x0, x1, +label); INSERT INTO boxes VALUES (1, 0, 1, 'a');
          CREATE VIEW items AS SELECT value FROM "update", json_each("delete");
          CREATE VIEW hits AS SELECT highlight(docs, 0, '[', ']') FROM docs('hello');
          """;

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(SCHEMA);
  private final Server server = harness.serve("--db", file, "--no-hints");

  @Test
  void everyOrdinaryReadGivesWhatSqliteGives() {
    for (String sql :
        List.of(
            "-- note\nSELECT 1",
            "/* DROP */ select 1;",
            "SELECT 1; -- done",
            "\ufeff SELECT 1 ;; ",
            "SELECT 1 /* open",
            "VALUES (1), (2)",
            "SELECT 'a;b', 'DELETE' -- x; y",
            "SELECT replace('cat', 'c', 'b')",
            "SELECT \"delete\", [a;b], `a;b`, k FROM \"update\"",
            "WITH replace AS (SELECT 1), merge(a) AS MATERIALIZED (SELECT 2) SELECT * FROM replace,"
                + " merge",
            "SELECT 1 AS pragma, 2 AS attach, 3 AS vacuum, CASE WHEN 1 THEN 2 END AS replace",
            "SELECT id, sum(id) OVER w FROM t WINDOW w AS (ORDER BY id)",
            "EXPLAIN QUERY PLAN SELECT * FROM t WHERE id = 1",
            "EXPLAIN QUERY PLAN SELECT * FROM t WHERE id = ?",
            "PRAGMA table_info(t)",
            "PRAGMA main.table_xinfo = 't'",
            "PRAGMA user_version",
            "PRAGMA main.journal_mode",
            "PRAGMA page_count",
            "PRAGMA integrity_check",
            "SELECT * FROM pragma_journal_mode",
            "SELECT m.name, c.name FROM sqlite_schema m, pragma_table_info(m.name) c WHERE m.name ="
                + " 't'",
            "SELECT value FROM json_tree('[1]')",
            "SELECT snippet(docs, 0, '[', ']', '', 3) FROM docs WHERE docs MATCH 'hello' ORDER BY"
                + " rank",
            "SELECT * FROM terms",
            "SELECT c0 FROM docs_content",
            "SELECT * FROM boxes WHERE x0 < 1",
            "SELECT * FROM items",
            "SELECT * FROM hits")) {
      assertThat(server.rows(sql))
          .as(sql)
          .isNotEqualTo("[]")
          .isEqualTo(Json.write(Harness.direct(file, sql).stream().map(Json::array).toList()));
    }
  }

  @Test
  void nothingElseRuns() {
    Map<Path, String> before = harness.fingerprint();
    for (String sql :
        List.of(
            "/**/UPDATE/**/t/**/SET/**/name=1",
            "SELECT 1; SELECT 2",
            "SELECT '--'; DROP TABLE t",
            "SELECT 1\0; DELETE FROM t",
            "SELECT $a(;') ; DELETE FROM t --'",
            "WITH x AS (SELECT 1) DELETE FROM t",
            "EXPLAIN DELETE FROM t",
            "PRAGMA user_version('')",
            "PRAGMA hard_heap_limit = 1",
            "PRAGMA not_known_yet",
            "SELECT * FROM pragma_optimize",
            "SELECT load_extension('x')",
            "SELECT fts3_tokenizer('simple')")) {
      assertThat(server.refusal(sql)).as(sql).startsWith("Blocked:");
    }
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite_dbpage", "sqlite_stmt"})
  void rawPagesAndOtherStatementsAreRefusedWhereTheBuildHasThem(String table) {
    assertThat(server.refusal("SELECT * FROM " + table))
        .matches("(Blocked:|SQL error: no such table).*");
  }

  @Test
  void trustingASchemaDoesNotLetAViewDoMoreThanRead() {
    Harness.direct(file, "CREATE VIEW sly AS SELECT load_extension('x') FROM hits");
    assertThat(server.refusal("SELECT * FROM sly")).containsAnyOf("not allowed", "unsafe use");
  }

  @Test
  void doubleQuotedTextIsReadAndNoted() {
    assertThat(server.rows("SELECT id FROM t WHERE name = \"n2\" OR name = \"n3\""))
        .isEqualTo("[[2],[3]]");
    assertThat(server.notes("SELECT \"nmae\", \"x\" FROM t"))
        .singleElement()
        .asString()
        .contains("\"nmae\", \"x\"", "Did you mean name?");
    assertThat(server.notes("SELECT \"name\" FROM t")).isEmpty();
    assertThat(server.rows("SELECT \"\", \"a\"\"b\", \"t.id\", \"it's\""))
        .isEqualTo("[[\"\",\"a\\\"b\",\"t.id\",\"it's\"]]");
  }

  @Test
  void anOldViewKeepsItsDoubleQuotedText() {
    Harness.direct(file, "CREATE VIEW old AS SELECT \"hi\" AS x");
    assertThat(server.rows("SELECT * FROM old")).isEqualTo("[[\"hi\"]]");
    assertThat(server.notes("SELECT * FROM old")).singleElement().asString().contains("view");
  }

  @Test
  void regexpMatchesAnywhereAndPassesNullOn() {
    assertThat(
            server.rows(
                "SELECT 'abc' REGEXP 'b', 'abc' REGEXP '^b', 12 REGEXP '^\\d+$', NULL REGEXP 'a',"
                    + " 'É' REGEXP '(?i)é'"))
        .isEqualTo("[[1,0,1,null,1]]");
    assertThat(server.rows("SELECT hex(zeroblob(5000)) REGEXP '(0+)+x'")).isEqualTo("[[0]]");
    assertThat(server.refusal("SELECT 'a' REGEXP '((a{999}){999}){999}'")).contains("too large");
  }
}
