package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.render.Json;
import dev.porthole.tools.Runner;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class WritesTest {
  private static final String TABLE =
      "CREATE TABLE t(id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 10), (2, 20);";

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String script) {
    return harness.serve(
        "--db", postgres.database(script), "--allow-schema-changes", "--timeout", 60);
  }

  private static JsonNode preview(Server server, String sql) {
    return server.json("execute", "sql", sql, "dry_run", true);
  }

  @Test
  void triggersAndWithQueriesAreCountedEachTimeAfresh() {
    Server server =
        serve(
            TABLE
                + """
                CREATE TABLE log(a text);
                CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO log VALUES (''x''); RETURN NULL; END';
                CREATE CONSTRAINT TRIGGER noted AFTER UPDATE ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()\
                """);
    for (int i = 0; i < 2; i++) {
      assertThat(preview(server, "UPDATE t SET n = 0").toString())
          .contains("\"affected_rows\":2,\"total_rows\":4");
    }
    assertThat(
            preview(
                    server,
                    "WITH gone AS (DELETE FROM t RETURNING n) INSERT INTO log SELECT sum(n) FROM"
                        + " gone")
                .get("total_rows")
                .asInt())
        .isEqualTo(3);
  }

  @Test
  void aDeferredConstraintFailsThePreviewToo() {
    Server server = serve(TABLE + "CREATE TABLE child(parent int REFERENCES t INITIALLY DEFERRED)");
    assertThat(server.error("execute", "sql", "INSERT INTO child VALUES (9)", "dry_run", true))
        .startsWith("SQL error:")
        .contains("(parent)=(9)");
  }

  @Test
  void everyFormOfTargetShowsItsEarlierRow() {
    Server server = serve(TABLE);
    for (String sql :
        List.of(
            "UPDATE ONLY public.t AS \"x y\" SET n = 11 WHERE id = 1 -- end",
            "WITH update AS (SELECT 1 AS id) UPDATE t * x SET (n) = ROW (x.id + 10) FROM update u"
                + " WHERE u.id = x.id RETURNING u.id;",
            "INSERT INTO t AS x VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET n = x.n +"
                + " excluded.n")) {
      assertThat(preview(server, sql).get("changes"))
          .as(sql)
          .hasToString(
              "[{\"table\":\"t\",\"op\":\"update\",\"before\":{\"id\":1,\"n\":10},\"after\":{\"id\":1,\"n\":11}}]");
    }
  }

  @Test
  void anEarlierRowThatIsNotCertainIsLeftOutWithANote() {
    JsonNode answer = preview(serve(TABLE), "UPDATE t SET n = 0, id = id - 1");
    assertThat(answer.get("changes").findValues("before")).hasSize(2).allMatch(JsonNode::isNull);
    assertThat(answer.get("notes").toString()).contains("before is null");
  }

  @Test
  void aRowThatAnotherSessionChangedMeanwhileShowsNoStaleValues() throws SQLException {
    Server server = serve(TABLE);
    try (Connection other = postgres.connect()) {
      other.setAutoCommit(false);
      other.createStatement().execute("UPDATE t SET n = 50 WHERE id = 1");
      Runner.Running running =
          server.start("execute", "sql", "UPDATE t SET n = n + 1 WHERE id = 1");
      postgres.await("1", "SELECT count(*) FROM pg_locks WHERE NOT granted");
      other.commit();
      JsonNode answer = Json.MAPPER.readTree(running.answer().join().text());
      assertThat(answer.at("/changes/0/before")).hasToString("{\"id\":1,\"n\":50}");
      server.ok("undo", "change_id", answer.get("change_id").asString());
      assertThat(postgres.direct("SELECT n FROM t WHERE id = 1")).isEqualTo("50");
    }
  }

  @Test
  void listingRowsNeverChangesWhichRowsAreWritten() {
    Server server =
        serve(
            TABLE
                + """
                ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
                CREATE POLICY sees ON t FOR SELECT USING (id = 1); CREATE POLICY sets ON t FOR UPDATE USING (true)\
                """);
    assertThat(server.ok("execute", "sql", "UPDATE t SET n = 0"))
        .contains("\"affected_rows\":2", "cannot be listed");
  }

  @Test
  void aDropCountsWhatCascadeReaches() {
    Server server =
        serve(
            "CREATE SCHEMA s; CREATE TABLE s.a AS SELECT generate_series(1, 7) n; CREATE TABLE s.b"
                + " AS SELECT 1 n");
    assertThat(preview(server, "DROP SCHEMA s CASCADE").get("total_rows").asInt()).isEqualTo(8);
    assertThat(preview(server, "ALTER TABLE s.a ALTER n DROP NOT NULL").get("total_rows").asInt())
        .isZero();
  }

  @Test
  void aConversionThatRewritesAColumnCountsEveryRow() {
    Server server = serve(TABLE + "CREATE TABLE u AS SELECT 'a'::varchar(5) v");
    assertThat(preview(server, "ALTER TABLE t ALTER n TYPE int USING 0").toString())
        .contains("\"affected_rows\":2,\"total_rows\":2");
    assertThat(preview(server, "ALTER TABLE u ALTER v TYPE text").get("total_rows").asInt())
        .isZero();
  }

  @Test
  void aFailedWriteEndsInWholeSentencesAndSaysThatNothingWasSaved() {
    Server server = serve(TABLE + "CREATE VIEW v AS TABLE t");
    assertThat(server.error("execute", "sql", "DROP TABLE t"))
        .contains("depends on table t. Use")
        .endsWith(". Nothing was saved.");
  }

  @Test
  void aWriteStaysWithinTheDataAndItsSchema() {
    Server server = serve(TABLE + "CREATE SEQUENCE s");
    for (String sql :
        List.of(
            "ALTER ROLE app PASSWORD 'x'",
            "CREATE EXTENSION hstore",
            "DROP OWNED BY app",
            "TRUNCATE t",
            "CREATE OR REPLACE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 1'",
            "CREATE TEMP TABLE u()",
            "CREATE TABLE pg_temp.u()",
            "CREATE SCHEMA z GRANT ALL ON t TO PUBLIC",
            "UPDATE t SET n = setval('s', 5)",
            "CREATE VIEW v AS SELECT pg_cancel_backend(0)",
            "UPDATE pg_settings SET setting = 'a' WHERE name = 'search_path'")) {
      assertThat(server.error("execute", "sql", sql)).as(sql).startsWith("Blocked:");
    }
    assertThat(server.ok("execute", "sql", "UPDATE t SET n = nextval('s')"))
        .contains("\"saved\":true");
  }

  @Test
  void jsonArraysFillArrayAndJsonColumns() {
    Server server =
        serve(
            "CREATE TYPE mood AS ENUM ('a', 'b'); CREATE TABLE t(moods mood[], grid numeric[], doc"
                + " jsonb, day date)");
    server.ok(
        "insert_record",
        "table_name",
        "t",
        "data",
        Map.of(
            "moods",
            List.of("b"),
            "grid",
            List.of(List.of(new BigDecimal("0.10")), List.of(2)),
            "doc",
            List.of(1),
            "day",
            "2025-01-31"));
    assertThat(postgres.direct("TABLE t")).isEqualTo("{b}|{{0.10},{2}}|[1]|2025-01-31");
  }

  @Test
  void aReadingStepCannotWriteOrLeaveASetting() {
    Server server =
        serve(
            TABLE
                + """
                CREATE SEQUENCE s; CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING 1';
                CREATE FUNCTION away() RETURNS text LANGUAGE sql AS $$SELECT set_config('search_path', 'pg_catalog', true)$$
                """);
    for (String sql :
        List.of(
            "SELECT wipe()",
            "SELECT nextval('s')",
            "WITH x AS (DELETE FROM t) SELECT 1",
            "SELECT 1 INTO u",
            "TABLE t FOR UPDATE",
            "TABLE pg_authid")) {
      assertThat(server.error("execute", "statements", List.of("UPDATE t SET n = 0", sql)))
          .as(sql)
          .startsWith("Blocked: step 2:");
    }
    assertThat(server.error("execute", "statements", List.of("SELECT 1", "DROP ROLE app")))
        .startsWith("Blocked: step 2:");
    server.ok("execute", "statements", List.of("SELECT away()", "DELETE FROM t WHERE id = 1"));
    assertThat(postgres.direct("TABLE t")).isEqualTo("2|20");
  }

  @Test
  void aPreviewReportsItsLocksAndDoesNotQueueForOne() throws SQLException {
    Server server = serve(TABLE + "CREATE TABLE u AS SELECT 1 n");
    List<String> script = List.of("UPDATE t SET n = 0", "DROP TABLE u", "CREATE TABLE fresh()");
    assertThat(server.ok("execute", "statements", script, "dry_run", true))
        .containsPattern("held locks for up to [\\d,]+ ms")
        .contains(
            "ms: ACCESS EXCLUSIVE on u (blocks reads and writes); ROW EXCLUSIVE on t (blocks writes"
                + " to the same rows).");
    try (Connection other = postgres.connect()) {
      other.setAutoCommit(false);
      other.createStatement().execute("TABLE t");
      assertThat(server.error("execute", "sql", "ALTER TABLE t ADD more int", "dry_run", true))
          .startsWith("Unavailable:")
          .contains("A preview waits 500 ms at most");
    }
  }

  @Test
  void aCommentIsASchemaChange() {
    Server server = serve(TABLE);
    String sql = "COMMENT ON COLUMN t.n IS 'In cents.'";
    assertThat(
            harness
                .serve("--db", postgres.url("app"), "--allow-writes")
                .error("execute", "sql", sql))
        .contains("--allow-schema-changes");
    assertThat(server.refusal(sql)).startsWith("Blocked:");
    assertThat(server.error("execute", "sql", "COMMENT ON ROLE app IS 'x'")).startsWith("Blocked:");
    server.ok("execute", "statements", List.of(sql, "COMMENT ON TABLE t IS 'Totals.'"));
    assertThat(server.ok("inspect_schema")).contains("In cents.", "Totals.");
  }

  @Test
  void aPreviewNamesTheRowsThatItRefersToAndSaysSoWhenItFailsLate() {
    Server server = serve(TABLE + "CREATE TABLE child(t int REFERENCES t)");
    assertThat(server.ok("execute", "sql", "INSERT INTO child VALUES (1)", "dry_run", true))
        .contains("ROW SHARE on t");
    assertThat(
            server.error(
                "execute",
                "statements",
                List.of("DROP TABLE child", "SELECT pg_sleep(0.6)", "SELECT 1 / 0"),
                "dry_run",
                true))
        .contains("step 3", "held its locks");
  }
}
