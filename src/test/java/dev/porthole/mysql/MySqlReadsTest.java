package dev.porthole.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.insight.hints.Examined;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlReadsTest {
  @RegisterExtension final MySqlFixture mysql = new MySqlFixture();
  @RegisterExtension final Harness harness = new Harness();

  @Test
  void valuesAreAsStoredInAnyTimeZone() {
    String url =
        mysql.database(
            """
            SET sql_mode = ''; CREATE TABLE v(a BIGINT UNSIGNED, b TINYINT(1), c BIT(9), d DATE, e DATE, f DATETIME, g DATETIME(3), h DATETIME,
              i TIME, j TIME(2), k DECIMAL(20, 2), l FLOAT, m YEAR, n JSON, o VARBINARY(2), p TIMESTAMP NULL);
            INSERT INTO v VALUES (18446744073709551615, 5, 257, '0000-00-00', '2025-02-00', '2025-03-09 02:30:00', '2025-00-09 02:30:00.1',
              '1582-10-10', '-838:59:59', '25:00:00.5', 1.10, 1.1234567, 2025, '[1]', 'a', '2025-03-09 02:30:00')\
            """);
    TimeZone own = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      assertThat(
              harness.serve("--db", url).rows("SELECT * FROM v WHERE b = ?", "params", List.of(5)))
          .isEqualTo(
              """
              [["18446744073709551615",5,257,"0000-00-00","2025-02-00","2025-03-09 02:30:00","2025-00-09 02:30:00.100","1582-10-10 00:00:00",\
              "-838:59:59","25:00:00.50","1.10",1.1234567,2025,"[1]",{"bytes":1,"hex":"61"},"2025-03-09 02:30:00"]]\
              """);
    } finally {
      TimeZone.setDefault(own);
    }
  }

  @Test
  void caseIsAHazardOnlyWhereTheCollationTellsItApart() {
    Server server =
        harness.serve(
            "--timeout",
            60,
            "--db",
            mysql.database(
                "CREATE TABLE t(loose VARCHAR(9), exact VARCHAR(9) COLLATE utf8mb4_bin, old"
                    + " VARCHAR(9) CHARSET latin1, amount VARCHAR(9)); INSERT INTO t VALUES"
                    + " ('paid', 'paid', 'São', '5'), ('PAID', 'PAID', '', '$1,299'), ('paid',"
                    + " 'paid', 'é', '7')"));
    Examined examined = new Examined(server);
    assertThat(
            examined.notes(
                "SELECT loose, count(*) FROM t WHERE loose = \"paid\" AND 4 DIV 2 AND loose RLIKE"
                    + " 'a' GROUP BY 1"))
        .isEmpty();
    assertThat(examined.notes("SELECT count(*) FROM t WHERE exact = \"paid\"").toString())
        .contains("'PAID'");
    assertThat(examined.notes("SELECT sum(amount) FROM t").toString()).contains("'$1,299'");
    assertThat(server.ok("profile_table", "table_name", "t"))
        .containsOnlyOnce("Variants by case")
        .contains("lower(trim(exact))");
    assertThat(server.ok("inspect_schema")).doesNotContain("padded");
    assertThat(server.ok("search", "text", "sao") + server.ok("search", "text", "😀"))
        .contains("'São'")
        .doesNotContain("Could not");
  }

  @Test
  void aResultThatTheServerCutSaysSo() {
    Server server = harness.serve("--db", mysql.database("SELECT 1"));
    assertThat(
            server
                .notes(
                    "SELECT length(group_concat(repeat('x', 700000))) FROM (SELECT 1 UNION SELECT"
                        + " 2) t")
                .toString())
        .contains("The server warns", "cut");
  }

  @Test
  void aStoppedQueryEndsOnTheServerThoughItGivesAValue() {
    Server server =
        harness.serve(
            "--db",
            mysql.database("CREATE TABLE t(n INT); INSERT INTO t VALUES (1)"),
            "--timeout",
            1);
    server.call("list_tables");
    assertThat(server.refusal("SELECT sleep(600) FROM t")).startsWith("Timed out:");
    mysql.direct("SET lock_wait_timeout = 20; ALTER TABLE t ADD m INT");
  }

  @Test
  void tlsASocketAndThePasswordVariableWork() {
    MySqlServer server = MySqlServer.shared();
    String url = mysql.database("SELECT 1").replace(":" + MySqlServer.PASSWORD, "");
    harness.variables().put("MYSQL_PWD", MySqlServer.PASSWORD);
    String holder = mysql.account("SELECT");
    mysql.direct("ALTER USER " + holder + " REQUIRE X509");
    UnaryOperator<String> cipher =
        options ->
            harness
                .serve("--db", options.replace("~", server.home() + "/"))
                .call("execute_query", "sql", "SHOW STATUS LIKE 'Ssl_cipher'")
                .text();
    for (String secure :
        List.of(
            url,
            url + "?ssl-mode=VERIFY_IDENTITY&ssl-ca=~server.crt",
            mysql.url(holder) + "?ssl-cert=~client.crt&ssl-key=~client.key")) {
      assertThat(cipher.apply(secure)).as(secure).contains("TLS_");
    }
    for (String plain : List.of(url + "?ssl-mode=DISABLED", url + "?socket=~socket")) {
      assertThat(cipher.apply(plain)).as(plain).contains("| '' |");
    }
    for (String refused :
        List.of(
            url + "?ssl-ca=~client.crt",
            url + "?ssl-mode=VERIFY_CA",
            url + "?ssl-mode=VERIFY_IDENTITY&ssl=true",
            mysql.url(holder),
            url.replace("127.0.0.1", "localhost")
                + "?ssl-mode=VERIFY_IDENTITY&ssl-ca=~server.crt")) {
      assertThat(cipher.apply(refused))
          .as(refused)
          .startsWith("Unavailable:")
          .doesNotContain(MySqlServer.PASSWORD);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mysql://u:Hunter/2@h/d", "mysql://u:Hunter?a=2@h/d", "mysql://u:Hunter%@h/d",
            "mysql://h/d?password=a&Hunter=2", "mysql://h/d;password=Hunter",
        "mysql://h/d?user=u;password=Hunter", "mysql://h/d?ssl-mode=Hunter",
            "mysql://h/d?allowLocalInfile=Hunter", "mysql://u:Hunter", "mysql://u:1/Hunter@h"
      })
  void aMalformedUrlIsRefusedWithoutItsPassword(String url) {
    Harness.Output output = harness.run("--check", "--db", url);
    assertThat(output.exit()).isEqualTo(2);
    assertThat(output.out() + output.err()).contains("MySQL URL").doesNotContain("Hunter");
  }

  @Test
  void aClientsEntryWarnsOfAPasswordOrLeavesItOut() {
    assertThat(harness.run("config", "cursor", "--db", "mysql://u:Hunter@h/d").err())
        .contains("Warning", "MYSQL_PWD");
    harness
        .variables()
        .put("PORTHOLE_DB", "jdbc:mariadb://u:Hun@ter@h/d?charset=utf8&password=Hunter");
    assertThat(harness.run("config", "cursor").out())
        .contains("jdbc:mariadb://u@h/d?charset=utf8")
        .doesNotContain("Hun");
  }

  @Test
  void healthNamesABlockerAndWhatIsRunningOut() throws Exception {
    mysql.direct(
        "CREATE TABLE t(id TINYINT AUTO_INCREMENT PRIMARY KEY, a INT, KEY once (a), KEY twice (a,"
            + " id)); INSERT INTO t VALUES (120, 1); CREATE TABLE old(n INT) ENGINE = MyISAM;"
            + " ANALYZE TABLE t");
    assertThat(harness.serve("--db", mysql.url("app")).ok("check_health"))
        .containsSubsequence(
            "critical: t.id is at 120 of 127",
            "old is a MyISAM",
            "DROP INDEX once ON t",
            "Not fully checked",
            "PROCESS");
    try (var holder = MySqlServer.shared().connect(mysql.name());
        var waiter = MySqlServer.shared().connect(mysql.name())) {
      holder.createStatement().execute("BEGIN; UPDATE t SET a = 2");
      Thread waiting =
          Thread.startVirtualThread(
              () ->
                  assertThatCode(() -> waiter.createStatement().execute("UPDATE t SET a = 3"))
                      .doesNotThrowAnyException());
      mysql.await(
          "1",
          "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'UPDATE%' AND state"
              + " = 'updating'");
      assertThat(
              harness
                  .serve("--db", mysql.url("boss"), "--allow-privileged-role")
                  .ok("check_health"))
          .containsSubsequence("blocks session", "KILL");
      holder.createStatement().execute("ROLLBACK");
      waiting.join();
    }
  }

  @Test
  void fractionsKeepTheirLeadingZerosAndImpossibleDatesTheirDay() {
    Server server =
        harness.serve(
            "--db",
            mysql.database(
                """
                SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE t(a DATETIME(3), b TIMESTAMP(3) NULL, c TIME(3), d DATETIME, e TIME(1), f DATE);
                INSERT INTO t VALUES ('2025-01-02 10:00:00.050', '2025-01-02 10:00:00.007', '-00:00:00.050', '2024-02-30 01:00:00', 0, NULL)\
                """));
    assertThat(server.rows("SELECT * FROM t"))
        .isEqualTo(
            """
            [["2025-01-02 10:00:00.050","2025-01-02 10:00:00.007","-00:00:00.050","2024-02-30 01:00:00","00:00:00.0",null]]\
            """);
  }

  @Test
  void anExpressionOfBitsIsRightOrRefused() {
    Server server =
        harness.serve(
            "--db",
            mysql.database(
                "CREATE TABLE t(b BIT(1), c BIT(8)); INSERT INTO t VALUES (1, 53), (0, 5)"));
    assertThat(server.rows("SELECT c, coalesce(b, b) FROM t")).isEqualTo("[[53,1],[5,0]]");
    assertThat(server.rows("SELECT max(b), max(c + 0) FROM t")).isEqualTo("[[1,53]]");
    assertThat(server.refusal("SELECT coalesce(c, c) FROM t")).contains("5 or 53", "+ 0");
  }

  @Test
  void theFirstRowsComeThoughNoConnectionIsFreeForAKill() {
    String account = mysql.account("SELECT");
    mysql.direct(
        "ALTER USER "
            + account
            + " WITH MAX_USER_CONNECTIONS 1; CREATE TABLE t(n INT); INSERT INTO t VALUES (1)"
            + ", (1)".repeat(999));
    assertThat(
            harness
                .serve("--db", mysql.url(account))
                .rows("SELECT a.n FROM t a, t b, t c", "limit", 1))
        .isEqualTo("[[1]]");
  }

  @Test
  void onlyAnExportRaisesTheServersOwnLimit(@TempDir Path folder) throws IOException {
    Server server =
        harness.serve(
            "--db",
            mysql.database("SELECT 1"),
            "--export-dir",
            folder,
            "--timeout",
            30,
            "--export-timeout",
            600);
    String limit = MySqlServer.isMariaDb() ? "@@max_statement_time" : "@@max_execution_time / 1000";
    server.ok("export_query", "sql", "SELECT " + limit + " > 500 AS raised", "file", "a.jsonl");
    assertThat(Files.readString(folder.resolve("a.jsonl"))).contains("\"raised\":1");
    assertThat(server.rows("SELECT " + limit + " < 40")).isEqualTo("[[1]]");
  }

  @Test
  void aFloatThatOnlyPrintsTheSameIsExplained() {
    Server server =
        harness.serve(
            "--timeout",
            60,
            "--db",
            mysql.database("CREATE TABLE t(f FLOAT); INSERT INTO t VALUES (4.7), (0.1)"));
    assertThat(new Examined(server).notes("SELECT * FROM t WHERE f = 4.7").toString())
        .contains("32-bit floats");
  }
}
