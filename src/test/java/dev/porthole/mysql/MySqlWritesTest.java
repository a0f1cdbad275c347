package dev.porthole.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class MySqlWritesTest {
  private static final String OLD =
      "CREATE TABLE old(n INT) ENGINE = MyISAM; INSERT INTO old VALUES (1), (2), (3);";

  @RegisterExtension final MySqlFixture mysql = new MySqlFixture();
  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String script, Object... options) {
    return harness.serve(
        Stream.concat(
                Stream.of("--db", mysql.database(script), "--allow-schema-changes", "--no-hints"),
                Stream.of(options))
            .toArray());
  }

  private static JsonNode preview(Server server, String sql) {
    return server.json("execute", "sql", sql, "dry_run", true);
  }

  @Test
  void whatCannotBeRolledBackIsNeverPreviewedNorPartOfAScript() {
    Server server =
        serve(
            OLD
                + """
                CREATE TABLE t(n INT); CREATE TABLE plain(n INT); CREATE VIEW v AS SELECT * FROM old; CREATE PROCEDURE log() INSERT INTO old VALUES (9);
                CREATE FUNCTION f() RETURNS INT BEGIN CALL log(); RETURN 1; END;
                CREATE TABLE quick(n INT) ENGINE = MyISAM; CREATE TABLE keyed(n INT PRIMARY KEY);
                CREATE TABLE between_them(n INT); CREATE TRIGGER a AFTER INSERT ON t FOR EACH ROW INSERT INTO between_them VALUES (1);
                CREATE TRIGGER b AFTER INSERT ON between_them FOR EACH ROW INSERT INTO old VALUES (9)\
                """);
    for (String sql :
        List.of(
            "DROP TABLE t",
            "DELETE FROM v",
            "UPDATE quick SET n = 1",
            "DELETE QUICK FROM quick",
            "UPDATE keyed USE INDEX FOR ORDER BY (PRIMARY) JOIN old USING (n) SET old.n = 0",
            "INSERT INTO t VALUES (1)",
            "INSERT INTO plain VALUES (f())",
            "UPDATE plain RIGHT JOIN old USING (n) SET old.n = 0",
            "DELETE o FROM " + mysql.name() + ".old o")) {
      assertThat(server.error("execute", "sql", sql, "dry_run", true))
          .as(sql)
          .startsWith("Blocked:")
          .contains("cannot be previewed");
      assertThat(server.error("execute", "statements", List.of("DELETE FROM plain", sql)))
          .as(sql)
          .startsWith("Blocked: step 2");
    }
    assertThat(preview(server, "INSERT INTO plain SELECT n FROM old").get("total_rows").asInt())
        .isEqualTo(3);
    Server blind =
        harness.serve("--db", mysql.url(mysql.account("SELECT, INSERT")), "--allow-writes");
    assertThat(blind.error("execute", "sql", "INSERT INTO t VALUES (1)", "dry_run", true))
        .startsWith("Blocked:")
        .contains("TRIGGER");
    assertThat(mysql.direct("SELECT sum(n), (SELECT count(*) FROM plain) FROM old"))
        .isEqualTo("6|0");
  }

  @Test
  void whatCannotBeRolledBackIsCountedFirst() {
    Server server = serve(OLD, "--confirm-above", 1);
    Map.of(
            "DELETE FROM old WHERE n > 1",
            2,
            "INSERT INTO old VALUES (4), (5)",
            2,
            "INSERT INTO old SELECT * FROM old",
            3,
            "UPDATE old SET n = 0",
            3,
            "ALTER TABLE old MODIFY n TINYINT",
            3,
            "DROP TABLE IF EXISTS gone, old",
            3)
        .forEach(
            (sql, rows) ->
                assertThat(server.error("execute", "sql", sql))
                    .as(sql)
                    .contains("expect_rows=" + rows));
    assertThat(server.error("execute", "sql", "DELETE FROM old", "expect_rows", 2))
        .contains("Nothing was saved");
    assertThat(mysql.direct("SELECT sum(n) FROM old")).isEqualTo("6");
    server.ok("execute", "sql", "ALTER TABLE old ADD m INT");
    assertThat(
            server.ok(
                "execute",
                "sql",
                "DELETE FROM old WHERE n > ?",
                "params",
                List.of(1),
                "expect_rows",
                2))
        .contains("\"saved\":true", "never rolls back");
    assertThat(mysql.direct("SELECT sum(n) FROM old")).isEqualTo("1");
  }

  @Test
  void insertedRowsAreShownAsStored() {
    Server server =
        serve(
            "CREATE TABLE t(id INT AUTO_INCREMENT PRIMARY KEY, s VARCHAR(9) DEFAULT 'x'); INSERT"
                + " INTO t VALUES (5, 'old')");
    assertThat(
            server
                .json("insert_record", "table_name", "t", "data", Map.of())
                .at("/changes/0/after"))
        .hasToString("{\"id\":6,\"s\":\"x\"}");
    assertThat(
            preview(server, "INSERT INTO t(s, id) VALUES ('a', 2), ('b', 1)")
                .get("changes")
                .findValuesAsString("s"))
        .containsExactly("b", "a");
    assertThat(
            preview(server, "INSERT INTO t VALUES (5, 'a') ON DUPLICATE KEY UPDATE s = 'b'")
                .get("changes"))
        .isEmpty();
  }

  @Test
  void evenTheAdministratorWritesOnlyData() {
    mysql.direct(
        "CREATE TABLE t(n TEXT); CREATE TABLE u(n TEXT); CREATE TRIGGER tune AFTER INSERT ON u FOR"
            + " EACH ROW SET GLOBAL max_connections = 99");
    Server server =
        harness.serve(
            "--db", mysql.url("boss"), "--allow-privileged-role", "--allow-schema-changes");
    for (String sql :
        List.of(
            "DELETE FROM mysql.db",
            "INSERT INTO t SELECT authentication_string FROM mysql.user",
            "INSERT INTO u VALUES (1)",
            "DROP TABLE mysql.func",
            "UPDATE performance_schema.setup_consumers SET enabled = 'NO'",
            "CREATE VIEW v AS SELECT * FROM mysql.user",
            "TRUNCATE t",
            "GRANT ALL ON *.* TO app")) {
      assertThat(server.error("execute", "sql", sql)).as(sql).startsWith("Blocked:");
    }
  }

  @Test
  void aScriptSeesItsOwnStepsAndIsSavedAsOne() {
    Server server = serve("CREATE TABLE t(id INT PRIMARY KEY)");
    List<String> script =
        List.of("INSERT INTO t VALUES (1), (2)", "DELETE FROM t WHERE id = 1", "SELECT id FROM t");
    assertThat(server.json("execute", "statements", script, "dry_run", true).at("/steps/2/rows"))
        .hasToString("[[2]]");
    assertThat(server.error("execute", "statements", script, "expect_rows", 2)).contains("3 row");
    assertThat(mysql.direct("SELECT count(*) FROM t")).isEqualTo("0");
    server.ok("execute", "statements", script, "expect_rows", 3);
    assertThat(mysql.direct("SELECT id FROM t")).isEqualTo("2");
  }

  @Test
  void aPreviewDoesNotUseUpTheApplicationsKeys() {
    Server server =
        serve(
            "CREATE TABLE t(id INT AUTO_INCREMENT PRIMARY KEY, at INT); INSERT INTO t VALUES (1,"
                + " 0)");
    for (String sql :
        List.of(
            "INSERT INTO t VALUES (2, 0), (2147483647, 0)",
            "INSERT t SET id = '2000000000'",
            "UPDATE t SET id = id + 2e9",
            "INSERT INTO t SELECT 2147483647, 0",
            "INSERT INTO t VALUES (CAST(2e9 AS SIGNED), 0)")) {
      assertThat(server.error("execute", "sql", sql, "dry_run", true))
          .as(sql)
          .contains("cannot be previewed", "AUTO_INCREMENT");
    }
    assertThat(mysql.direct("INSERT INTO t(at) VALUES (0); SELECT max(id) FROM t")).isEqualTo("2");
    assertThat(preview(server, "INSERT INTO t VALUES (NULL, 2000000000)").toString())
        .doesNotContain("AUTO_INCREMENT");
    assertThat(preview(server, "INSERT INTO t SELECT 5000, 0").toString())
        .contains("AUTO_INCREMENT = 1");
  }

  @Test
  void aReadingStepDoesNotWriteThroughAFunctionThatCannotBeRead() {
    mysql.direct(
        OLD
            + "CREATE TABLE t(n INT); CREATE FUNCTION f() RETURNS INT BEGIN DELETE FROM old; RETURN"
            + " 1; END");
    Server server =
        harness.serve(
            "--db", mysql.url(mysql.account("SELECT, INSERT, TRIGGER, EXECUTE")), "--allow-writes");
    assertThat(
            server.error(
                "execute",
                "statements",
                List.of("INSERT INTO t VALUES (1)", "SELECT f()"),
                "dry_run",
                true))
        .startsWith("Blocked: step 2");
    assertThat(mysql.direct("SELECT count(*) FROM old")).isEqualTo("3");
  }

  @Test
  void aSequenceIsNotPreviewedNorReplacesATableUnasked() {
    assumeTrue(MySqlServer.isMariaDb(), "MySQL has no sequences");
    Server server = serve(OLD + "CREATE SEQUENCE s", "--confirm-above", 1);
    assertThat(server.error("execute", "sql", "INSERT INTO s SELECT * FROM s", "dry_run", true))
        .contains("cannot be previewed");
    assertThat(server.error("execute", "sql", "CREATE OR REPLACE SEQUENCE old"))
        .contains("expect_rows=3");
    assertThat(server.error("execute", "sql", "DROP TABLE old, nope", "expect_rows", 3))
        .contains("may be saved");
  }

  @Test
  void partitionsAreShownAndCountedAlone() {
    Server server =
        serve(
            "CREATE TABLE session(n INT, old TEXT CHARSET latin1) PARTITION BY RANGE (n) (PARTITION"
                + " a VALUES LESS THAN (3), PARTITION b VALUES LESS THAN MAXVALUE); INSERT INTO"
                + " session(n) VALUES (1), (2), (3)",
            "--confirm-above",
            1);
    assertThat(server.ok("inspect_schema", "table_name", "session"))
        .contains("PARTITION BY RANGE (n) (PARTITION a", "CHARACTER SET latin1");
    assertThat(server.error("execute", "sql", "ALTER TABLE session DROP PARTITION a"))
        .contains("expect_rows=2");
    server.ok("execute", "sql", "UPDATE session SET session.n = 4 WHERE n = 3");
  }
}
