package dev.porthole.postgres.guard;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.postgres.PostgresFixture;
import dev.porthole.postgres.wire.Address;
import dev.porthole.postgres.wire.Pool;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each layer that keeps a database unchanged, with the others out of the way. */
class ReadOnlyLayersTest {
  private static final String SETUP =
      """
      CREATE TABLE t(id serial); INSERT INTO t VALUES (1);
      CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM t'\
      """;
  @RegisterExtension final Harness harness = new Harness();

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();

  private Pool pool() {
    return new Pool(new Address(postgres.database(SETUP), Map.of()));
  }

  private static Deadline patient() {
    return new Deadline(Duration.ofMinutes(1));
  }

  private static void assertFails(Failure.Kind kind, String sql, Runnable work) {
    assertThatThrownBy(work::run)
        .as(sql)
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.kind()).as(e.text()).isEqualTo(kind));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT E'\\''; COMMIT; --'",
        "SELECT E'a'\n'\\''; COMMIT; --'",
        "SELECT 1 AS a$$; COMMIT; --$$",
        "EXPLAIN ANALYZE DELETE FROM t",
        "EXPLAIN (ANALYZE) CREATE TABLE u AS SELECT 1",
        "EXPLAIN ANALYZE SELECT 1 INTO u",
        "(SELECT 1 INTO u)",
        "WITH x AS MATERIALIZED (DELETE FROM t RETURNING 1) TABLE x",
        "SET ROLE boss",
        "DO $$BEGIN END$$",
        "COPY t TO STDOUT",
        "CALL p()",
        "NOTIFY a",
        "LOCK t",
        "TRUNCATE t",
        "SELECT U&\"set\\005fconfig\"('a.b', 'c', false)",
        "SELECT rolpassword FROM pg_catalog.\"pg_authid\""
      })
  void theLexerAloneRefuses(String sql) {
    assertFails(Failure.Kind.BLOCKED, sql, () -> Screen.reading(new Query(sql)));
  }

  @Test
  void halfASurrogatePairIsRefusedSinceTheServerWouldSeeAnOperator() {
    assertFails(
        Failure.Kind.INVALID_ARGUMENT,
        "",
        () -> Screen.reading(new Query("SELECT a \ud800set_config()")));
  }

  @Test
  void theLexerEndsStringsAndCommentsWhereTheServerDoes() {
    List<String> pieces =
        List.of(
            "'",
            "'",
            "''",
            "E'",
            "\\",
            "\\'",
            "$$",
            "$a$",
            "\"",
            "--",
            "/*",
            "*/",
            "\n",
            "\r",
            " ",
            "a",
            "e",
            "1",
            ",",
            "||",
            " AS ",
            ";SELECT ",
            ";SELECT 1");
    Random random = new Random(7);
    int accepted = 0;
    int split = 0;
    try (Pool pool = pool();
        Transaction transaction = Transaction.reading(pool, patient())) {
      for (int i = 0; i < 4_000; i++) {
        String sql =
            "SELECT "
                + random.ints(2 + i % 6, 0, pieces.size()).mapToObj(pieces::get).collect(joining());
        int statements = Statement.split(sql, Dialect.POSTGRES).size();
        try {
          transaction.select(sql);
          assertThat(statements).as(sql).isEqualTo(1);
          accepted++;
        } catch (Failure e) {
          if (e.reason().contains("multiple commands")) {
            assertThat(statements).as(sql).isGreaterThan(1);
            split++;
          }
        }
      }
    }
    assertThat(List.of(accepted, split)).allMatch(count -> count > 50);
  }

  @Test
  void theServerAloneRefusesASecondStatement() {
    try (Pool pool = pool();
        Transaction transaction = Transaction.reading(pool, patient())) {
      assertThatThrownBy(() -> transaction.select("COMMIT; DELETE FROM t"))
          .hasMessageContaining("multiple commands");
    }
    assertThat(postgres.direct("SELECT count(*) FROM t")).isEqualTo("1");
  }

  @Test
  void theTransactionAloneRefusesChanges() {
    try (Pool pool = pool();
        Transaction transaction = Transaction.reading(pool, patient())) {
      for (String sql :
          List.of(
              "DELETE FROM t",
              "SELECT wipe()",
              "SELECT nextval('t_id_seq')",
              "CREATE TEMP TABLE u()",
              "SELECT * FROM t FOR UPDATE")) {
        assertFails(Failure.Kind.BLOCKED, sql, () -> transaction.select(sql));
      }
      assertFails(
          Failure.Kind.SQL_ERROR, "", () -> transaction.select("SET TRANSACTION READ WRITE"));
    }
  }

  @Test
  void aTightSliceNeverFailsTheStatementAfterIt() {
    try (Pool pool = pool();
        Transaction transaction = Transaction.reading(pool, patient())) {
      for (int micros = 0; micros < 3_000; micros += 20) {
        Optional<Value> _ =
            transaction.within(
                Duration.ofNanos(micros * 1000L),
                () -> transaction.value("SELECT count(*) FROM t"));
        assertThat(transaction.value("SELECT 1")).isEqualTo(new Value.Int(1));
      }
    }
  }

  @Test
  void theRollbackAloneUndoesAChange() {
    try (Pool pool = pool();
        Transaction transaction = Transaction.writing(pool, patient())) {
      transaction.select("DELETE FROM t");
    }
    assertThat(postgres.direct("SELECT count(*) FROM t")).isEqualTo("1");
  }

  @Test
  void theResetAloneKeepsStateFromTheNextCall() {
    try (Pool pool = pool()) {
      Value backend;
      try (Transaction transaction = Transaction.reading(pool, patient())) {
        backend =
            transaction.value(
                "SELECT pg_backend_pid(), pg_advisory_lock(1), set_config('search_path', 'nowhere',"
                    + " false)");
        transaction.select("PREPARE kept AS SELECT 1");
      }
      assertThat(postgres.direct("SELECT pg_try_advisory_lock(1)")).isEqualTo("t");
      try (Transaction transaction = Transaction.reading(pool, patient())) {
        assertThat(
                transaction.select(
                    "SELECT pg_backend_pid(), count(*) FROM pg_prepared_statements, t"))
            .containsExactly(List.of(backend, new Value.Int(0)));
      }
    }
  }

  @Test
  void theFunctionCheckAloneRefusesEverySpelling() {
    try (Pool pool = pool();
        Transaction transaction = Transaction.reading(pool, patient())) {
      for (String call :
          List.of(
              "pg_terminate_backend(0)",
              "PG_CATALOG . Pg_Cancel_Backend /**/ (0)",
              "\"pg_logical_emit_message\"(false, 'a', 'b')",
              "(0).pg_terminate_backend",
              "n.pg_cancel_backend FROM abs(0) n",
              "a[1 :pg_advisory_lock(1)]",
              "lo_create(0)",
              "lo_get(1)",
              "dblink_exec('')",
              "set_config('a.b', 'c', true)",
              "query_to_xml('', true, true, '')",
              "ts_stat('')",
              "table_to_xml('t', true, true, '')",
              "pg_notify('a', 'b')",
              "pg_read_file('a')",
              "txid_current()",
              "setseed(0)",
              "pg_stat_reset()",
              "pg_switch_wal()",
              "nextval('t_id_seq')",
              "brin_summarize_new_values('t')")) {
        Statement statement = new Query("SELECT " + call).single(Dialect.POSTGRES);
        assertFails(
            Failure.Kind.BLOCKED, call, () -> new Functions(transaction, false).check(statement));
      }
    }
  }

  @Test
  void theFunctionCheckRefusesOnlyWhatANameCouldCall() {
    postgres.asSuperuser(
        """
        CREATE SCHEMA cron; GRANT USAGE ON SCHEMA cron TO app;
        CREATE FUNCTION cron.unschedule(int) RETURNS boolean LANGUAGE internal AS 'pg_cancel_backend';
        CREATE FUNCTION schedule(text, text, boolean) RETURNS text LANGUAGE internal AS 'set_config_by_name';
        CREATE FUNCTION locf(float8) RETURNS float8 LANGUAGE internal AS 'dsqrt'\
        """);
    Server server =
        harness.serve("--db", postgres.database("CREATE TABLE o(schedule int, unschedule int)"));
    server.ok(
        "execute_query",
        "sql",
        "SELECT o.schedule, o.unschedule, locf(4), pg_notification_queue_usage() FROM o");
    for (String sql :
        List.of(
            "SELECT cron.unschedule(0)",
            "SELECT crÖn.unschedule(0)",
            "SELECT " + postgres.name() + ".\"cron\" . unschedule(0)",
            "SELECT schedule('a.b', 'c', true)",
            "SELECT (0).pg_cancel_backend",
            "SELECT g.pg_terminate_backend FROM generate_series(0, 0) g")) {
      assertThat(server.refusal(sql)).as(sql).startsWith("Blocked:").contains("() is not allowed");
    }
  }
}
