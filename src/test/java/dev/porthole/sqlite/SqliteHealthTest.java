package dev.porthole.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqliteHealthTest {
  private static final String TROUBLED =
      Harness.numbers(2_000)
          + """
          CREATE INDEX once ON t(name); CREATE INDEX twice ON t("NAME" ASC); CREATE INDEX by_id ON t(id);
          CREATE INDEX no_case ON t(name COLLATE NOCASE); CREATE INDEX some_rows ON t(name) WHERE id > 5;
          CREATE TABLE "a child"(t_id TEXT REFERENCES t); INSERT INTO "a child" SELECT id + 3 FROM t;
          CREATE TABLE u(a, UNIQUE (a COLLATE NOCASE)); CREATE INDEX exact ON u(a);
          CREATE TABLE junk AS SELECT zeroblob(2000) FROM t; DROP TABLE junk;
          """;

  @RegisterExtension final Harness harness = new Harness();

  @Test
  void eachFindingGoesAwayWithItsOwnFix() {
    Path file = harness.database(TROUBLED);
    Server server = harness.serve("--db", file);
    Map<Path, String> before = harness.fingerprint();
    String report = server.ok("check_health");
    assertThat(report)
        .containsSubsequence(
            "warning: The foreign key \"a child\" (t_id) matches no row of t in 3 rows, as with"
                + " '2001'",
            "advice:")
        .contains(
            "5 findings",
            "twice on t repeats once",
            "by_id on t repeats the primary key",
            "VACUUM",
            "CREATE INDEX");
    assertThat(harness.fingerprint()).isEqualTo(before);
    report.lines().filter(line -> line.startsWith("  ")).forEach(sql -> Harness.direct(file, sql));
    assertThat(server.ok("check_health")).contains("no problem found").doesNotContain("Not fully");
    assertThat(server.rows("SELECT count(*) FROM \"a child\"")).isEqualTo("[[1997]]");
  }

  @Test
  void damageIsToldFromAnIndexThatLacksRowsAndFromABrokenView() throws IOException {
    Path stale =
        harness.database(
            "stale.db",
            Harness.numbers(50)
                + "CREATE INDEX i ON t(name); CREATE VIEW v AS SELECT gone FROM t; PRAGMA"
                + " writable_schema = 1; UPDATE sqlite_master SET sql = 'CREATE INDEX i ON"
                + " t(upper(name))' WHERE name = 'i'");
    assertThat(harness.serve("--db", stale).ok("check_health"))
        .containsSubsequence("critical:", "REINDEX", "v cannot be read");
    Path damaged = harness.database(Harness.numbers(5_000));
    byte[] bytes = Files.readAllBytes(damaged);
    Arrays.fill(bytes, 4096 * 5, 4096 * 6, (byte) 7);
    Files.write(damaged, bytes);
    assertThat(harness.serve("--db", damaged).ok("check_health"))
        .contains("critical:", "Restore a backup");
  }

  @Test
  void anOvergrownWalIsFound() {
    Path file = harness.database("PRAGMA journal_mode = WAL; CREATE TABLE t(a)");
    try (var application = Harness.connect(file)) {
      Harness.direct(
          application,
          "PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 0; INSERT INTO t VALUES"
              + " (zeroblob(18000000))");
      assertThat(harness.serve("--db", file).ok("check_health"))
          .contains("The WAL has grown to 17 MB", "wal_checkpoint");
    }
  }

  @Test
  void aPolicyKeepsWhatItProtectsOutOfTheReport() {
    Path file = harness.database(TROUBLED);
    assertThat(
            harness.serve("--db", file, "--hide", "a child", "--hide", "t.name").ok("check_health"))
        .contains("by_id", "access policy")
        .doesNotContain("child", "twice", "VACUUM");
    assertThat(harness.serve("--db", file, "--mask", "a child.t_id").ok("check_health"))
        .contains("masked")
        .doesNotContain("2001", "3 rows", "CREATE INDEX");
  }

  @Test
  void aDeleteIsAdvisedToIndexTheKeysThatReferToItsTable() {
    Path file = harness.database(TROUBLED);
    for (Server server :
        List.of(harness.serve("--db", file), harness.serve("--db", file, "--mask", "t.name"))) {
      assertThat(server.ok("explain_query", "sql", "DELETE FROM t WHERE id = ?"))
          .containsSubsequence("SEARCH t", "Untried", "ON \"a child\" (t_id)");
      assertThat(
              server.ok("explain_query", "sql", "UPDATE \"a child\" SET t_id = 1 WHERE t_id = ?"))
          .containsSubsequence("SCAN a child", "in a trial", "(t_id)");
      assertThat(server.error("explain_query", "sql", "UPDATE t SET nmae = 1"))
          .contains("Did you mean name");
    }
    assertThat(
            harness
                .serve("--db", file, "--hide", "a child")
                .error("explain_query", "sql", "DELETE FROM \"a child\""))
        .contains("no such table");
  }

  @Test
  void aFixDoesWhatTheKeyWouldHaveDone() {
    Path file =
        harness.database(
            """
            CREATE TABLE p(id INTEGER PRIMARY KEY, boss REFERENCES p ON DELETE SET NULL, code); INSERT INTO p VALUES (1, 9, 1), (2, 1, 2);
            CREATE TABLE c(code REFERENCES p(code)); CREATE INDEX p_code_idx ON c(code)\
            """);
    Server server = harness.serve("--db", file);
    String report = server.ok("check_health");
    assertThat(report).contains("2 findings", "in 1 row", "not unique");
    report.lines().filter(line -> line.startsWith("  ")).forEach(sql -> Harness.direct(file, sql));
    assertThat(server.ok("check_health")).contains("no problem found");
    assertThat(server.rows("SELECT boss FROM p")).isEqualTo("[[null],[1]]");
  }
}
