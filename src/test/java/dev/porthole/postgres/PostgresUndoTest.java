package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class PostgresUndoTest {
  private static final String TABLE =
      "CREATE TABLE t(id int PRIMARY KEY, n int UNIQUE, note text); INSERT INTO t VALUES (1, 1),"
          + " (2, 2), (3, 3);";
  private static final String TRIGGER =
      "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';";

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();
  private Server server;

  private void serve(String script) {
    server =
        harness.serve(
            "--db",
            postgres.database(script),
            "--allow-schema-changes",
            "--no-hints",
            "--timeout",
            60);
  }

  private String write(String sql) {
    JsonNode answer = server.json("execute", "sql", sql);
    assertThat(answer.toString()).as(sql).contains("change_id");
    return answer.get("change_id").asString();
  }

  private void assertUndone(String table, String... statements) {
    Supplier<String> contents =
        () -> postgres.direct("SELECT ROW(x.*)::text FROM " + table + " x ORDER BY 1");
    String before = contents.get();
    for (String sql : statements) {
      String id = write(sql);
      assertThat(contents.get()).as(sql).isNotEqualTo(before);
      server.ok("undo", "change_id", id);
      assertThat(contents.get()).as(sql).isEqualTo(before);
    }
  }

  @Test
  void everyTypeAndAwkwardNameComesBackExactly() {
    String table = "\"a.b\".\"%s \"\"t\"";
    serve(
        """
        CREATE SCHEMA "a.b"; CREATE TYPE mood AS ENUM ('a', 'b'); CREATE TYPE pair AS (a text, b int[]);
        CREATE TABLE @(id int GENERATED ALWAYS AS IDENTITY, "$1" timestamptz, gone int, t text, r json, before jsonb, after bytea,
          n numeric, f float4, span interval, m mood[], p pair, shape point, pad char(4), cash money,
          twice int GENERATED ALWAYS AS (id * 2) STORED, PRIMARY KEY (id, "$1") INCLUDE (t));
        ALTER TABLE @ DROP gone;
        INSERT INTO @("$1", t, r, before, after, n, f, span, m, p, shape, pad, cash) VALUES
          ('2025-03-30 01:30:00.123456+00', E'a"\\\\\\n,(', '{"b": 1,  "b": 2}', 'null', '\\x00ff', 1.500, '-0', '1 mon -3 s', '{a,NULL}', ('', '[2:3]={1,2}'), '(0.1,1e300)', 'a', 1.5),
          ('infinity', '', NULL, NULL, '', 'NaN', 'NaN', NULL, '{}', (NULL, NULL), NULL, '', NULL)
        """
            .replace("@", table));
    assertUndone(
        table,
        "DELETE FROM " + table,
        "UPDATE "
            + table
            + " t SET n = 1.5, r = '{}', p.a = 'x', m[1] = 'b', (shape, f) = (NULL, 0)",
        "UPDATE " + table + " SET \"$1\" = now()",
        "INSERT INTO " + table + "(\"$1\") VALUES (now()) RETURNING id");
  }

  @Test
  void keysAndUniqueValuesThatMovedComeBack() {
    serve(
        TABLE
            + "CREATE TABLE tree(id int PRIMARY KEY, up int REFERENCES tree); INSERT INTO tree"
            + " VALUES (1, NULL), (2, 1), (3, 2)");
    assertUndone("t", "UPDATE t SET n = n - 1");
    // Such a shift needs the rows in their order.
    postgres.direct("CLUSTER t USING t_pkey");
    assertUndone(
        "t",
        "UPDATE t SET id = id - 1",
        "UPDATE t SET id = 9 WHERE id = 2",
        "INSERT INTO t VALUES (7, 1), (8, 8) ON CONFLICT (n) DO UPDATE SET id = excluded.id");
    assertUndone(
        "tree",
        "DELETE FROM tree",
        "UPDATE tree SET id = 9, up = 1 WHERE id = 3",
        "INSERT INTO tree VALUES (5, 6), (6, 5)");
  }

  @Test
  void aPartitionedTableAndOneWhoseTriggersDoNotFireAreUndone() {
    serve(
        TABLE
            + TRIGGER
            + """
            CREATE TRIGGER touch BEFORE UPDATE OF n ON t FOR EACH ROW EXECUTE FUNCTION f();
            CREATE TABLE p(id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
            CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (10); CREATE TABLE p2 PARTITION OF p DEFAULT;
            INSERT INTO p VALUES (1, 1), (11, 11)
            """);
    assertUndone("t", "DELETE FROM t", "UPDATE t SET note = 'x'");
    assertUndone(
        "p",
        "DELETE FROM p",
        "UPDATE p SET n = 0",
        "UPDATE p1 SET n = 0",
        "INSERT INTO p VALUES (2), (12)");
  }

  @Test
  void aPreviewSaysWhatCannotBeUndone() {
    serve(
        TABLE
            + TRIGGER
            + """
            CREATE TABLE child(id int PRIMARY KEY, t int REFERENCES t ON DELETE CASCADE); INSERT INTO child VALUES (1, 1);
            CREATE TABLE heap AS SELECT 1 n; CREATE VIEW v AS TABLE t; CREATE TABLE path(id int[] PRIMARY KEY);
            CREATE TABLE logged(id int PRIMARY KEY); CREATE TRIGGER gone AFTER DELETE ON logged EXECUTE FUNCTION f();
            CREATE TABLE kept(id int PRIMARY KEY); REVOKE DELETE ON kept FROM app;
            CREATE TABLE base(id int PRIMARY KEY); CREATE TABLE heir() INHERITS (base);
            CREATE FUNCTION side() RETURNS int LANGUAGE sql AS 'INSERT INTO heap VALUES (2) RETURNING 9'
            """);
    Map.of(
            "DELETE FROM t",
            "cascade",
            "DELETE FROM heap",
            "no primary key",
            "INSERT INTO path VALUES ('{1}')",
            "an array or JSON",
            "UPDATE v SET note = 'x'",
            "not an ordinary table",
            "INSERT INTO logged VALUES (1)",
            "trigger gone",
            "INSERT INTO kept VALUES (1)",
            "INSERT and DELETE",
            "INSERT INTO base VALUES (1)",
            "inheritance",
            "INSERT INTO t VALUES (side())",
            "function",
            "WITH x AS (DELETE FROM heap) UPDATE t SET note = 'x'",
            "WITH",
            "MERGE INTO t USING heap ON id = heap.n WHEN MATCHED THEN UPDATE SET note = 'x'",
            "only the rows of INSERT")
        .forEach(
            (sql, reason) ->
                assertThat(server.ok("execute", "sql", sql, "dry_run", true))
                    .as(sql)
                    .containsPattern("This cannot be undone: [^\"]*" + reason));
    assertThat(server.ok("execute", "sql", "DELETE FROM t WHERE id = 2", "dry_run", true))
        .doesNotContain("undone");
    assertThat(server.ok("execute", "sql", "DELETE FROM t"))
        .contains("\"saved\":true", "cannot be undone")
        .doesNotContain("change_id");
  }

  @Test
  void rowsTooLargeToKeepAreStillChanged() {
    serve(
        "CREATE TABLE t(id int PRIMARY KEY, body text); INSERT INTO t SELECT i, CASE WHEN i = 60"
            + " THEN repeat('x', 51000000) END FROM generate_series(1, 60) i");
    assertThat(server.ok("execute", "sql", "UPDATE t SET body = 'y'"))
        .contains("\"total_rows\":60", "64 MB")
        .doesNotContain("change_id");
  }

  @Test
  void aLaterTriggerColumnOrRestoreStopsIt() {
    serve(TABLE + TRIGGER);
    for (List<String> later :
        List.of(
            List.of(
                "CREATE TRIGGER late BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()",
                "trigger late",
                "DROP TRIGGER late ON t"),
            List.of("ALTER TABLE t ADD more int", "definition", "SELECT"),
            List.of(
                "CREATE TABLE u AS TABLE t; TRUNCATE t; INSERT INTO t TABLE u",
                "restored",
                "DROP TABLE u"),
            List.of(
                "CREATE TABLE u(LIKE t INCLUDING ALL); DROP TABLE t; ALTER TABLE u RENAME TO t",
                "restored",
                "SELECT"))) {
      postgres.direct("INSERT INTO t VALUES (9)");
      String id = write("DELETE FROM t WHERE id = 9");
      postgres.direct(later.get(0));
      assertThat(server.error("undo", "change_id", id))
          .startsWith("Blocked:")
          .contains(later.get(1));
      postgres.direct(later.get(2));
    }
  }

  @Test
  void aDatabaseThatWasMadeAgainOrAnotherRoleCannotUndo() {
    serve(TABLE);
    String id = write("DELETE FROM t");
    Server other =
        harness.serve("--db", postgres.url("boss"), "--allow-writes", "--allow-privileged-role");
    assertThat(other.error("undo", "change_id", id)).startsWith("Not found:");
    String name = postgres.name();
    for (String sql :
        List.of(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '@'",
            "CREATE DATABASE @_copy TEMPLATE @ OWNER app",
            "DROP DATABASE @",
            "ALTER DATABASE @_copy RENAME TO @")) {
      PostgresServer.shared().sql("boss", "postgres", sql.replace("@", name));
    }
    assertThat(server.error("undo", "change_id", id))
        .startsWith("Blocked:")
        .contains("not the database that it was made in");
  }

  @Test
  void settingsThatHaveChangedSinceChangeNoValue() {
    serve(
        """
        CREATE SCHEMA other; CREATE TYPE other.mood AS ENUM ('a');
        CREATE TABLE t(id int PRIMARY KEY, span interval, m other.mood, list text[], f float8);
        INSERT INTO t VALUES (1, '-1 days -3:00', 'a', '{NULL}', 0.1::float8 + 0.2)
        """);
    String set = "ALTER DATABASE " + postgres.name() + " SET ";
    String before = postgres.direct("TABLE t");
    postgres.direct(
        set
            + "IntervalStyle = sql_standard;"
            + set
            + "search_path = public, other;"
            + set
            + "extra_float_digits = 0");
    server = harness.serve("--db", postgres.url("app"), "--allow-writes");
    String id = write("DELETE FROM t");
    postgres.direct(set.replace(" SET ", " RESET ALL;") + set + "array_nulls = off");

    harness.serve("--db", postgres.url("app"), "--allow-writes").ok("undo", "change_id", id);

    assertThat(postgres.direct("TABLE t")).isEqualTo(before);
  }

  @Test
  void aRowThatAnOpenTransactionRefersToIsRecorded() throws SQLException {
    serve(TABLE + "CREATE TABLE child(t int REFERENCES t)");
    try (Connection application = postgres.connect()) {
      application.setAutoCommit(false);
      application.createStatement().execute("INSERT INTO child VALUES (2)");
      assertUndone("t", "UPDATE t SET note = 'x'");
    }
  }

  @Test
  void aChangeWhoseUndoAConstraintWouldRefuseSaysSoBeforehand() {
    serve(
        TABLE
            + """
            CREATE TABLE stock(id int PRIMARY KEY, n int); INSERT INTO stock VALUES (1, -1), (2, 2);
            ALTER TABLE stock ADD CHECK (n >= 0) NOT VALID;
            CREATE TABLE child(n int REFERENCES t(n)); INSERT INTO child VALUES (1)
            """);
    for (String sql : List.of("UPDATE stock SET n = 0", "UPDATE t SET id = id + 10")) {
      assertThat(server.ok("execute", "sql", sql, "dry_run", true)).contains("its undo would fail");
      assertThat(server.ok("execute", "sql", sql))
          .contains("\"saved\":true")
          .doesNotContain("change_id");
    }
    assertUndone("stock", "UPDATE stock SET n = 5");
    assertUndone("t", "UPDATE t SET id = 1 WHERE n = 1");
  }

  @Test
  void shiftedRangesAndManyShiftedUniqueValuesComeBack() {
    serve(
        """
        CREATE TABLE slot(id int PRIMARY KEY, span int4range, EXCLUDE USING gist (span WITH &&));
        INSERT INTO slot SELECT i, int4range(i, i + 1) FROM generate_series(1, 5) i;
        CREATE TABLE t(id int PRIMARY KEY, n int UNIQUE); INSERT INTO t SELECT i, i FROM generate_series(1, 900) i
        """);
    assertUndone("slot", "UPDATE slot SET span = int4range(id - 1, id)");
    assertUndone("t", "UPDATE t SET n = n - 1");
  }

  @Test
  void namesInAnArrayOrAFromListAreNotTakenAsSet() {
    serve(
        "CREATE TABLE t(id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n int, tags int[], odd"
            + " bool); INSERT INTO t(n) VALUES (1)");
    assertUndone(
        "t",
        "UPDATE t SET tags = ARRAY[n, id], odd = n IS DISTINCT FROM 2, n = 7",
        "UPDATE t SET n = x.n FROM (SELECT) u, (VALUES (1, 5)) x(id, n) WHERE x.id = t.id");
  }

  @Test
  void afterARewriteOnlyAChangeThatLeftRowsIsUndone() {
    serve(
        TABLE
            + "CREATE TABLE p(id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE p1"
            + " PARTITION OF p DEFAULT; INSERT INTO p VALUES (1)");
    String updated = write("UPDATE t SET note = 'x'");
    String deleted = write("DELETE FROM p");
    postgres.direct("CLUSTER t USING t_pkey; TRUNCATE p");

    server.ok("undo", "change_id", updated);
    assertThat(server.error("undo", "change_id", deleted)).contains("emptied");
  }
}
