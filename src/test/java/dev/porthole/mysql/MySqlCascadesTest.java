package dev.porthole.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MySqlCascadesTest {
  private static final String BLOG =
      """
      CREATE TABLE users(id INT PRIMARY KEY, code INT UNIQUE, posts INT); INSERT INTO users VALUES (1, 1, 0);
      CREATE TABLE post(u INT, code INT, FOREIGN KEY (u) REFERENCES users(id) ON DELETE CASCADE, FOREIGN KEY (code) REFERENCES users(code) ON UPDATE CASCADE);
      INSERT INTO post VALUES (1, 1), (1, 1), (1, 1); CREATE VIEW v AS SELECT id, code c FROM users; CREATE TABLE closed(id INT); INSERT INTO closed VALUES (1);
      CREATE TRIGGER gone AFTER DELETE ON closed FOR EACH ROW DELETE FROM users WHERE id = OLD.id;
      CREATE TRIGGER counted AFTER INSERT ON closed FOR EACH ROW UPDATE users SET posts = posts + 1 WHERE id = NEW.id AND code = 1;\
      """;

  @RegisterExtension final MySqlFixture mysql = new MySqlFixture();
  @RegisterExtension final Harness harness = new Harness();

  private static JsonNode preview(Server server, String sql) {
    return server.json("execute", "sql", sql, "dry_run", true);
  }

  @Test
  void cascadesAndTriggersAreCountedOnce() {
    Server server =
        harness.serve(
            "--allow-writes",
            "--db",
            mysql.database(
                """
                CREATE TABLE p(id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES p(id) ON DELETE CASCADE);
                CREATE TABLE c(id INT PRIMARY KEY, a INT, b INT, FOREIGN KEY (a) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE, FOREIGN KEY (b) REFERENCES p(id) ON DELETE CASCADE);
                CREATE TABLE n(c INT, FOREIGN KEY (c) REFERENCES c(id) ON DELETE SET NULL); CREATE TABLE log(n INT);
                CREATE TRIGGER logged AFTER UPDATE ON n FOR EACH ROW INSERT INTO log VALUES (1);
                CREATE TABLE o(id INT PRIMARY KEY); CREATE TABLE line(o INT, FOREIGN KEY (o) REFERENCES o(id) ON DELETE CASCADE);
                CREATE TRIGGER gone AFTER DELETE ON o FOR EACH ROW INSERT INTO log VALUES (1); INSERT INTO o VALUES (1); INSERT INTO line VALUES (1), (1);
                INSERT INTO p VALUES (1, NULL), (2, 1), (3, NULL); INSERT INTO c VALUES (1, 1, 2), (2, 3, NULL); INSERT INTO n VALUES (1), (1), (2)\
                """));
    Map.of(
            "DELETE FROM p WHERE id = 1",
            5,
            "DELETE FROM o",
            4,
            "UPDATE p SET id = 4 WHERE id = 3",
            2,
            "UPDATE " + mysql.name() + ".p SET id := 4 WHERE id = 3",
            2,
            "INSERT INTO p VALUES (3, NULL) ON DUPLICATE KEY UPDATE boss = 1",
            1,
            "UPDATE p SET boss = NULL",
            3,
            "UPDATE n SET c = NULL WHERE c = 1",
            4)
        .forEach(
            (sql, rows) ->
                assertThat(preview(server, sql).get("total_rows").asInt()).as(sql).isEqualTo(rows));
    assertThat(server.error("execute", "sql", "REPLACE INTO p VALUES (1, NULL)"))
        .contains("cannot be counted");
    assertThat(mysql.direct("SELECT count(*) FROM p, c, n WHERE n.c IS NOT NULL")).isEqualTo("18");
  }

  @Test
  void whatReachesAnotherDatabaseIsNotPassedOver() {
    String other = mysql.name() + "_other";
    mysql.direct(
        """
        CREATE TABLE p(id INT PRIMARY KEY, n INT); INSERT INTO p VALUES (1, 1); CREATE DATABASE %1$s; CREATE TABLE %1$s.old(n INT) ENGINE = MyISAM;
        CREATE TABLE %1$s.c(p INT, FOREIGN KEY (p) REFERENCES %2$s.p(id) ON DELETE CASCADE); INSERT INTO %1$s.c VALUES (1);
        CREATE TRIGGER t AFTER UPDATE ON p FOR EACH ROW INSERT INTO %1$s.old VALUES (1)\
        """
            .formatted(other, mysql.name()));
    String account = mysql.account("SELECT, UPDATE, DELETE");
    mysql.direct("GRANT SELECT, DELETE ON " + other + ".* TO " + account);
    Server server = harness.serve("--db", mysql.url(account), "--allow-writes");
    assertThat(server.error("execute", "sql", "DELETE FROM p")).contains("cannot be counted");
    assertThat(server.error("execute", "sql", "UPDATE p SET n = 2", "expect_rows", 9))
        .contains("That part is saved")
        .doesNotContain("Nothing was saved");
    mysql.direct("DROP DATABASE " + other);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ALL", "SELECT, INSERT, UPDATE, DELETE"})
  void noCascadePassesTheLimitThroughAViewATriggerOrBesideMyIsam(String privileges) {
    mysql.direct(BLOG);
    Server server =
        harness.serve(
            "--db", mysql.url(mysql.account(privileges)), "--allow-writes", "--confirm-above", 2);
    for (String sql : List.of("DELETE FROM v", "UPDATE v SET c = 7", "DELETE FROM closed")) {
      assertThat(server.error("execute", "sql", sql)).as(sql).startsWith("Blocked:");
    }
    server.ok("insert_record", "table_name", "closed", "data", Map.of("id", 1));
    mysql.direct(
        "CREATE TABLE old(n INT) ENGINE = MyISAM;"
            + "CREATE TRIGGER logged AFTER DELETE ON users FOR EACH ROW INSERT INTO old VALUES"
            + " (1)");
    assertThat(server.error("execute", "sql", "DELETE FROM users")).contains("expect_rows=4");
    assertThat(mysql.direct("SELECT sum(code) FROM post")).isEqualTo("3");
  }

  @Test
  void aKeysActionIsKnownForATableThatTheAccountOnlyReads() {
    mysql.direct(BLOG);
    String account = mysql.account("SELECT");
    mysql.direct("GRANT UPDATE, DELETE ON users TO " + account);
    Server server = harness.serve("--db", mysql.url(account), "--allow-writes");
    assertThat(server.ok("inspect_schema", "table_name", "post"))
        .contains("ON DELETE CASCADE", "ON UPDATE CASCADE");
    assertThat(preview(server, "DELETE FROM users").get("total_rows").asInt()).isEqualTo(4);
  }
}
