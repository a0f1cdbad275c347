package dev.porthole.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.duckdb.guard.DuckDbGuard;
import dev.porthole.duckdb.guard.DuckDbGuard.GuardLayer;
import dev.porthole.duckdb.load.InstanceLoader;
import dev.porthole.duckdb.process.DuckDbChannel;
import dev.porthole.duckdb.process.DuckDbProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each layer alone, on an instance that is not locked unless that is the layer under test. */
class GuardLayersTest {
  private static final String COPY =
      "COPY (SELECT 1) TO '%s/kept.parquet' (FORMAT csv, USE_TMP_FILE false)";
  private static final List<String> CHANGE_FILES =
      List.of(
          COPY,
          "SELECT 1; " + COPY,
          "EXPLAIN ANALYZE " + COPY,
          "WITH x AS (" + COPY + ") SELECT 1",
          "FROM (WITH x AS MATERIALIZED (WITH y AS (SELECT 1) " + COPY + ") FROM x)",
          "DESCRIBE WITH x AS (" + COPY + ") SELECT 1",
          "WITH x AS (SELECT 1) " + COPY,
          "ATTACH '%s/new.duckdb'",
          "EXPORT DATABASE '%s/dump'",
          "INSTALL '%s/none.duckdb_extension'",
          "SET temp_directory = '%s/spill'");
  private static final List<String> CHANGE_TABLES =
      List.of(
          "DELETE FROM t",
          "DROP TABLE t",
          "WITH x AS (DELETE FROM t RETURNING a) SELECT 1",
          "EXPLAIN ANALYZE UPDATE t SET a = 2");
  private static final List<String> READ_FILES =
      List.of(
          "FROM '%s/secret.csv'",
          "FROM \"%s/secret\".csv",
          "DESCRIBE '%s/secret.csv'",
          "FROM (WITH \"%1$s/secret.csv\" AS (SELECT 1) SELECT 1), \"%1$s/secret.csv\"",
          "SELECT (SELECT content FROM READ_TEXT('%s/secret.csv'))",
          "FROM glob('%s/*')",
          "FROM query('FROM read_csv(''%s/secret.csv'')')",
          "FROM query_table('%s/secret.csv')",
          "FROM enable_logging(storage = 'file', storage_path = '%s/log')");

  @RegisterExtension final Harness harness = new Harness();

  private void assertStops(Set<GuardLayer> layers, boolean locked, List<List<String>> kinds) {
    harness.file("secret.csv", "a\nhunter2\n");
    DuckDbFiles.parquet(harness.folder().resolve("kept.parquet"), "SELECT 1");
    Map<Path, String> before = harness.fingerprint();
    DuckDbProcess process = DuckDbProcess.running();
    int instance = process.newInstance();
    Deadline deadline = new Deadline(Duration.ofMinutes(1));
    try (DuckDbChannel owner = process.connect(instance, deadline)) {
      InstanceLoader loader = new InstanceLoader(owner, Map.of(), false, List.of());
      loader.create("porthole", null);
      owner.execute("CREATE TABLE t AS SELECT 1 AS a");
      if (locked) {
        loader.lock();
      }
      for (String sql : kinds.stream().flatMap(List::stream).toList()) {
        try (DuckDbChannel channel = process.connect(instance, deadline)) {
          channel.execute("USE porthole");
          DuckDbGuard guard = new DuckDbGuard(channel, List::of, "porthole", Set.of(), layers);
          assertThat(guard.query(new Query("SELECT 'runs' FROM t")).all())
              .containsExactly(List.of(new Value.Text("runs")));
          assertThatThrownBy(
                  () -> guard.query(new Query(sql.formatted(harness.folder()))).all(), sql)
              .isInstanceOf(Failure.class)
              .hasMessageNotContaining("hunter2");
        }
      }
      assertThat(owner.select("FROM t")).containsExactly(List.of("1"));
    } finally {
      process.drop(instance);
    }
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void theLexerAloneStopsEveryChange() {
    assertStops(Set.of(GuardLayer.LEXER), false, List.of(CHANGE_FILES, CHANGE_TABLES));
  }

  @Test
  void theSyntaxTreeAloneStopsEveryChangeAndEveryReadOfAFile() {
    assertStops(
        Set.of(GuardLayer.SYNTAX_TREE), false, List.of(CHANGE_FILES, CHANGE_TABLES, READ_FILES));
  }

  @Test
  void theTransactionAloneKeepsTheTables() {
    assertStops(Set.of(GuardLayer.READ_ONLY_TRANSACTION), false, List.of(CHANGE_TABLES));
  }

  @Test
  void theLockedInstanceAloneReachesNoFile() {
    List<String> changes =
        CHANGE_FILES.stream().filter(sql -> !sql.startsWith("DESCRIBE")).toList();
    assertStops(Set.of(), true, List.of(changes, READ_FILES));
  }

  @Test
  void aViewOrMacroInADatabaseFileReachesNoOtherFile() {
    Path secret = harness.file("secret.csv", "a\nhunter2\n");
    Path file =
        DuckDbFiles.database(
            harness.folder().resolve("x.duckdb"),
            "CREATE VIEW v AS FROM '%1$s'; CREATE MACRO m() AS (SELECT a FROM '%1$s'); CREATE TABLE t(a INT); CREATE MACRO json_serialize_sql(s) AS 1"
                .formatted(secret));
    Server server = harness.serve("--db", file);
    assertThat(server.refusal("FROM v")).startsWith("Blocked:");
    assertThat(server.refusal("SELECT m()")).startsWith("Blocked:");
    assertThat(server.ok("inspect_schema")).contains("t (0 rows)", "v (view, unreadable)");
  }

  @Test
  void duckDbsOwnFormsOfReadingRun() {
    Server server = harness.serve("--db", harness.file("t.csv", "k,n\na,1\n"));
    for (String sql :
        List.of(
            "FROM t",
            "SUMMARIZE t",
            "DESCRIBE main.t",
            "SHOW TABLES",
            "TABLE t",
            "EXPLAIN ANALYZE FROM t",
            "PIVOT t ON k IN ('a') USING sum(n)",
            "UNPIVOT t ON n",
            "WITH c AS (FROM t) FROM c WHERE replace(k, 'a', '') = ''",
            "SELECT `k`, rank() OVER w FROM t WINDOW w AS (ORDER BY n) QUALIFY true LIMIT 50%",
            "SELECT DISTINCT ON (k) [x + 1 FOR x IN [n]][:n] FROM t USING SAMPLE 1 UNION ALL BY"
                + " NAME VALUES (1)",
            "FROM information_schema.tables, range(1), unnest([1])",
            "SELECT 'copy' AS copy -- ; COPY")) {
      assertThat(server.ok("execute_query", "sql", sql)).contains("returned");
    }
    assertThat(server.refusal("PIVOT t ON k USING sum(n)")).contains("must list its values");
  }
}
