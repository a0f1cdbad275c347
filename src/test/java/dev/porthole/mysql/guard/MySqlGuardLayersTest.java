package dev.porthole.mysql.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.mysql.MySqlFixture;
import dev.porthole.mysql.MySqlServer;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.mysql.connection.MySqlErrors;
import dev.porthole.mysql.connection.MySqlUrl;
import dev.porthole.sql.Dialect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each layer alone, under the administrator's account. */
class MySqlGuardLayersTest {
  private static final String TABLES =
      "CREATE TABLE t(n INT); INSERT INTO t VALUES (1); CREATE TABLE old(n INT) ENGINE = MyISAM;"
          + " INSERT INTO old VALUES (1);";

  @RegisterExtension final MySqlFixture mysql = new MySqlFixture();
  @RegisterExtension final Harness harness = new Harness();

  private MySqlConnection connect() {
    return new MySqlConnection(
        new MySqlUrl(mysql.url("boss"), Map.of()), new Deadline(Duration.ofMinutes(1)));
  }

  private static void assertBlocked(String sql, Runnable work) {
    assertThatThrownBy(work::run)
        .as(sql)
        .isInstanceOfSatisfying(
            Failure.class, failure -> assertThat(failure.text()).as(sql).startsWith("Blocked:"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM t",
        "SELECT 1; DROP TABLE t",
        "SELECT 1--1; DROP TABLE t",
        "SELECT 'a\\\\'; DROP TABLE t",
        "SELECT \"a\\\"\"; DROP TABLE t",
        "SELECT 1 # x\n INTO @a",
        "SELECT 1 /*! INTO OUTFILE 'x' */",
        "SELECT /*M!100000 load_file('x'), */ 1",
        "SELECT /*+ SET_VAR(sql_mode = '') */ 1",
        "SELECT 1.0into @a",
        "SELECT 1e1into @a",
        "SELECT .5into @a",
        "SELECT \\Ninto @a",
        "SELECT @a. into @b",
        "SELECT load_file 1.e('x')",
        "SELECT `LOAD_FILE` /**/ ('x')",
        "SELECT get_lock('a', 0)",
        "SELECT * FROM t FOR SHARE",
        "SELECT * FROM t LOCK IN SHARE MODE",
        "(SELECT 1) INTO DUMPFILE 'x'",
        "DESCRIBE ANALYZE DELETE FROM t",
        "EXPLAIN ANALYZE UPDATE t, old SET t.n = 2",
        "ANALYZE DELETE FROM t",
        "SET STATEMENT tx_read_only = 0 FOR DELETE FROM t",
        "FLUSH TABLES",
        "HANDLER t OPEN",
        "CALL p()",
        "DO 1",
        "KILL 1",
        "USE mysql",
        "SHOW GRANTS",
        "DESCRIBE FORMAT=TREE FOR SCHEMA mysql SELECT * FROM user",
        "SELECT setval(s, 5)",
        "SHOW CREATE USER root",
        "SHOW BINLOG EVENTS",
        "SHOW TABLES WHERE get_lock('a', 0)"
      })
  void theLexerRefuses(String sql) {
    assertBlocked(sql, () -> TokenScreen.check(new Query(sql).reading(Dialect.MYSQL)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER x",
        "CREATE DEFINER = root VIEW v AS SELECT 1",
        "CREATE TRIGGER x BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 1",
        "DROP DATABASE d",
        "CREATE TEMPORARY TABLE x(a INT)",
        "CREATE TABLE x(a INT) DATA DIRECTORY '/tmp'",
        "CREATE TABLE x(a INT) ENGINE 'CONNECT'",
        "CREATE TABLE x(a INT) ENGINE blackhole",
        "ALTER TABLE t ENGINE = `FEDERATED`",
        "ALTER TABLE t DISCARD TABLESPACE",
        "INSERT INTO t SELECT load_file('x')",
        "INSERT t SELECT 1 INTO OUTFILE 'x'"
      })
  void theLexerRefusesAsAChange(String sql) {
    assertBlocked(sql, () -> TokenScreen.check(new Query(sql).single(Dialect.MYSQL)));
  }

  @Test
  void harmlessLookAlikesRun() {
    Server server =
        harness.serve(
            "--db",
            mysql.database(
                "CREATE TABLE user(`into` INT, `1st` INT, global INT); INSERT INTO user VALUES (1,"
                    + " 2, 3)"));
    assertThat(
            server.rows(
                "SELECT u.into, u.`1st`, 1--1, replace('a;', ';', '#'), 'it\\'s -- {x}', \"q\\\"\","
                    + " @a := 5, user() > '' FROM user u # ; DROP"))
        .isEqualTo("[[1,2,2,\"a#\",\"it's -- {x}\",\"q\\\"\",5,1]]");
    assertThat(server.rows("SELECT @a")).isEqualTo("[[null]]");
    for (String sql :
        List.of(
            "SHOW FULL TABLES",
            "SHOW CREATE TABLE user",
            "DESC user",
            "EXPLAIN user",
            "EXPLAIN FORMAT=JSON SELECT 1",
            "SHOW INDEX FROM user",
            "SHOW VARIABLES LIKE 'version'")) {
      server.ok("execute_query", "sql", sql);
    }
  }

  @Test
  void definitionsAreScreenedThroughOneAnother() {
    mysql.direct(
        TABLES
            + """
            CREATE FUNCTION tune() RETURNS INT BEGIN SET @a = 1, GLOBAL max_connections = 99; RETURN 1; END;
            CREATE PROCEDURE dump() SELECT 1 INTO OUTFILE 'x'; CREATE FUNCTION outer_one() RETURNS INT BEGIN CALL dump; RETURN 1; END;
            CREATE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM old; RETURN 1; END;
            CREATE FUNCTION fine() RETURNS INT BEGIN DECLARE v, refund INT; SELECT n INTO v FROM t; SET v = v + 1; RETURN v; END;
            CREATE FUNCTION quoted() RETURNS TEXT BEGIN DECLARE m TEXT DEFAULT 'it''s'; RETURN load_file(m); END;
            CREATE FUNCTION words() RETURNS TEXT RETURN concat('can''t ', 'update this'); CREATE PROCEDURE refund() DELETE FROM t;
            CREATE FUNCTION dotted() RETURNS INT BEGIN SET @a = 1, GLOBAL default.key_buffer_size = 9437184; RETURN 1; END;
            SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'; CREATE FUNCTION ansi() RETURNS TEXT RETURN concat('\\', "quoted"()); SET sql_mode = DEFAULT;
            CREATE VIEW hashes AS SELECT authentication_string FROM mysql.user; CREATE VIEW file AS SELECT load_file('x') f; CREATE VIEW above AS SELECT * FROM file\
            """);
    try (MySqlConnection connection = connect()) {
      StoredDefinitions definitions = new StoredDefinitions(connection);
      for (String sql :
          List.of(
              "TUNE()",
              "outer_one()",
              "wipe()",
              "quoted()",
              "dotted()",
              "ansi()",
              "* FROM performance_schema.events_statements_history_long",
              "* FROM hashes",
              "* FROM " + mysql.name() + " . above",
              "* FROM above",
              "* FROM `mysql`.`user`",
              "* FROM mysql.servers")) {
        assertBlocked(sql, () -> definitions.checkRead(Dialect.MYSQL.tokens("SELECT " + sql)));
      }
      definitions.checkRead(Dialect.MYSQL.tokens("SELECT fine(), words(), n AS refund FROM t"));
    }
  }

  @Test
  void whatGivesNoRowsIsCompiledAndNeverRun() {
    mysql.direct(TABLES);
    Path file = MySqlServer.shared().home().resolve("out");
    try (MySqlConnection connection = connect()) {
      for (String sql :
          List.of(
              "SELECT 1 INTO OUTFILE '" + file + "'",
              "DELETE FROM old",
              "DROP TABLE t",
              "DO get_lock('a', 0)",
              "SELECT {fn now()}")) {
        assertBlocked(sql, () -> connection.open(new Query(sql), true, MySqlErrors::reason));
      }
    }
    assertThat(file).doesNotExist();
    assertThat(mysql.direct("SELECT count(*) FROM t, old")).isEqualTo("1");
  }

  @Test
  void theTransactionRefusesEveryWrite() {
    mysql.direct(
        TABLES + "CREATE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM old; RETURN 1; END");
    try (MySqlConnection connection = connect()) {
      connection.beginReadOnly();
      for (String sql :
          List.of(
              "SELECT wipe()",
              "DELETE FROM t",
              "DROP TABLE t",
              "TRUNCATE old",
              "DELETE FROM old")) {
        assertBlocked(sql, () -> connection.select(sql));
      }
    }
    assertThat(mysql.direct("SELECT count(*) FROM t, old")).isEqualTo("1");
  }

  @Test
  void theServersOwnModeDoesNotChangeWhatAQuoteMeans() {
    String before = mysql.direct("SELECT @@global.sql_mode");
    mysql.direct("SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'");
    try {
      assertThat(harness.serve("--db", mysql.url("app")).rows("SELECT 'a\\', 1, ', \"b\""))
          .isEqualTo("[[\"a', 1, \",\"b\"]]");
    } finally {
      mysql.direct("SET GLOBAL sql_mode = '" + before + "'");
    }
  }

  @Test
  void rightsOverTheServerNeedTheOwnersWordThoughARoleHoldsThem() {
    String account = mysql.account("SELECT");
    Server server = harness.serve("--db", mysql.url(account));
    mysql.direct(
        "GRANT PROCESS ON *.* TO %1$s; CREATE ROLE %1$s_a; CREATE ROLE %1$s_b; GRANT %1$s_b TO %1$s_a; GRANT %1$s_a TO %1$s"
            .formatted(account));
    server.ok("list_tables");
    for (String right : List.of("FILE ON *.*", "SELECT ON `my%`.*", "SELECT (Host) ON mysql.db")) {
      mysql.direct("GRANT " + right + " TO " + account + "_b");
      assertThat(server.refusal("SELECT 1"))
          .as(right)
          .startsWith("Blocked:")
          .contains("--allow-privileged-role", "GRANT SELECT")
          .doesNotContain("PASSWORD");
      mysql.direct("REVOKE " + right + " FROM " + account + "_b");
    }
  }
}
