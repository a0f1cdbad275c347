package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresHealthTest {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  private Server monitor(Object... options) {
    String url = postgres.url(postgres.role("IN ROLE pg_monitor, pg_read_all_data"));
    return harness.serve(Stream.concat(Stream.of("--db", url), Stream.of(options)).toArray());
  }

  private static String pid(Connection connection) throws SQLException {
    try (ResultSet row = connection.createStatement().executeQuery("SELECT pg_backend_pid()")) {
      row.next();
      return "pid " + row.getInt(1);
    }
  }

  @Test
  void eachFindingGoesAwayWithItsOwnFix() {
    postgres.direct(
        """
        CREATE TABLE parent(id serial PRIMARY KEY, a int, b text UNIQUE); INSERT INTO parent(a) VALUES (1), (1);
        CREATE INDEX once ON parent(a, lower(b)); CREATE INDEX twice ON parent(a,   lower(b)); CREATE INDEX again ON parent(b);
        CREATE INDEX other_order ON parent(a DESC, b); CREATE INDEX some_rows ON parent(b) WHERE a > 0; CREATE INDEX patterns ON parent(b text_pattern_ops);
        CREATE SEQUENCE wide; CREATE TABLE "Child"(id int DEFAULT nextval('wide'), parent int REFERENCES parent, pad text);
        INSERT INTO "Child"(parent, pad) SELECT 1, repeat('x', 200) || i FROM generate_series(1, 24000) i;
        CREATE INDEX idle ON "Child"(pad); SELECT setval('parent_id_seq', 2100000000), setval('wide', 1700000000);
        CREATE SEQUENCE down INCREMENT -1 MINVALUE 1 MAXVALUE 1000; SELECT setval('down', 9);
        CREATE SEQUENCE round MAXVALUE 9 CYCLE; SELECT setval('round', 9);
        CREATE TABLE churn AS SELECT i, repeat('x', 200) pad FROM generate_series(1, 24000) i; DELETE FROM churn WHERE i < 23900\
        """);
    assertThatThrownBy(
            () -> postgres.direct("CREATE UNIQUE INDEX CONCURRENTLY broken ON parent(a)"))
        .hasMessageContaining("unique");
    postgres.direct("DELETE FROM parent WHERE id = 2");
    postgres.await("23899", "SELECT n_dead_tup FROM pg_stat_user_tables WHERE relname = 'churn'");
    Server server = monitor();

    String report = server.ok("check_health");
    assertThat(report)
        .containsSubsequence(
            "critical: The sequence parent_id_seq",
            "warning: The sequence wide is at 1,700,000,000 of 2,147,483,647",
            "advice:")
        .contains(
            "twice on parent repeats once",
            "again on parent repeats parent_b_key",
            "broken on parent is invalid",
            "idle on \"Child\"",
            "\"Child\" (parent) has no index",
            "churn has about 23,899 dead rows",
            "ANALYZE \"Child\"")
        .doesNotContain("other_order", "some_rows", "patterns", "round");
    fix(report);
    report = server.ok("check_health");
    assertThat(report).contains("1 finding", "VACUUM FULL churn");
    fix(report);
    assertThat(server.ok("check_health")).contains("no problem found");
  }

  private void fix(String report) {
    report.lines().filter(line -> line.startsWith("  ")).forEach(postgres::direct);
  }

  @Test
  void theSessionAtTheHeadOfAQueueIsNamedAndItsStringsAreNot() throws Exception {
    postgres.direct(
        "CREATE TABLE t(id int PRIMARY KEY); INSERT INTO t VALUES (1); CREATE VIEW v AS TABLE t");
    postgres.asSuperuser(
        "CREATE EXTENSION pg_stat_statements; SELECT pg_sleep(0.15) AS costly_report");
    Server server = monitor("--timeout", 2);
    server.call("list_tables");
    try (Connection holder = postgres.connect();
        Connection migration = postgres.connect()) {
      String head = pid(holder);
      String queued = pid(migration);
      holder.setAutoCommit(false);
      holder.createStatement().execute("SELECT 'a secret' FROM t");
      Thread waiting =
          Thread.startVirtualThread(
              () ->
                  assertThatCode(
                          () -> migration.createStatement().execute("ALTER TABLE t ADD b int"))
                      .doesNotThrowAnyException());
      postgres.await("1", "SELECT count(*) FROM pg_locks WHERE NOT granted");

      assertThat(server.refusal("TABLE v"))
          .startsWith("Unavailable:")
          .containsSubsequence("It waited for " + queued, "which waits for " + head);
      assertThat(harness.serve("--db", postgres.url(postgres.name() + "_role")).ok("check_health"))
          .containsSubsequence(
              "critical: " + head,
              "idle in transaction",
              "blocks 1 session",
              queued,
              "ALTER TABLE t",
              "pg_terminate_backend",
              "costly_report")
          .doesNotContain("a secret", "Not fully");
      holder.rollback();
      waiting.join();
    }
  }

  @Test
  void aWriteNamesWhoHoldsItsRow() throws SQLException {
    String url =
        postgres.database("CREATE TABLE t(id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
    try (Connection holder = postgres.connect();
        Connection reader = postgres.connect()) {
      reader.setAutoCommit(false);
      reader.createStatement().execute("UPDATE t SET id = id WHERE id = 2");
      holder.setAutoCommit(false);
      holder.createStatement().execute("UPDATE t SET id = id WHERE id = 1");
      assertThat(
              harness
                  .serve("--db", url, "--allow-writes")
                  .error("execute", "sql", "DELETE FROM t WHERE id = 1", "dry_run", true))
          .contains("It waited for " + pid(holder));
    }
  }

  @Test
  void whatTheRoleCannotSeeIsSaid() {
    postgres.direct("CREATE TABLE t(id serial); CREATE INDEX a ON t(id); CREATE INDEX b ON t(id)");
    assertThat(harness.serve("--db", postgres.url(postgres.role(""))).ok("check_health"))
        .contains(
            "pg_monitor",
            "needs the extension pg_stat_statements",
            "t_id_seq",
            "not granted to this role: 1 table");
  }
}
