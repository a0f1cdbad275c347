package dev.porthole.insight.hints;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Query;
import dev.porthole.sql.Dialect;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteSelectionTest {
  @Test
  void anArrayIsOneValueAndNoConditionChoosesEveryRow() {
    assertThat(
            WriteSelection.ofAnyRows(
                new Query("UPDATE t SET a = ARRAY[1, b], c = 2 RETURNING a"), Dialect.POSTGRES))
        .hasValueSatisfying(
            query ->
                assertThat(query.sql().strip()).isEqualTo("SELECT a, ARRAY[1, b], c, 2 FROM t"));
  }

  @RegisterExtension final Harness harness = new Harness();

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          DELETE FROM t WHERE a = 1 RETURNING * => SELECT 1 FROM t WHERE a = 1
          DELETE FROM t AS x USING u WHERE u.a = x.a => SELECT 1 FROM t AS x, u WHERE u.a = x.a
          UPDATE OR IGNORE t SET a = ?, b = b IS DISTINCT FROM 1 WHERE c = ? => SELECT a, ?, b, b IS DISTINCT FROM 1 FROM t WHERE c = ?
          UPDATE t SET (a, b) = (1, 2), c = DEFAULT FROM u WHERE d => SELECT 1, 2, c, NULL FROM t, u WHERE d
          WITH w AS (SELECT 1 a) DELETE FROM t WHERE a IN w => WITH w AS (SELECT 1 a) SELECT 1 FROM t WHERE a IN w
          INSERT INTO t (a) SELECT a FROM u WHERE b ON CONFLICT DO NOTHING => SELECT a FROM u WHERE b
          INSERT INTO t VALUES ((SELECT 1)) => none
          UPDATE t SET a = (SELECT 1 WHERE b) => none
          DROP TABLE t => none
          """)
  void aWriteBecomesTheSelectOfItsRows(String write, String select) {
    assertThat(
            WriteSelection.of(new Query(write), Dialect.SQLITE)
                .map(query -> query.sql().strip())
                .orElse("none"))
        .isEqualTo(select);
  }

  @Test
  void aWriteGetsTheNotesOfTheRowsAsTheyWereBeforeIt() {
    Path file =
        harness.database(
            "CREATE TABLE o(status); INSERT INTO o VALUES ('paid'), ('PAID'), ('open')");
    String sql = "DELETE FROM o WHERE status <> ?";
    List<String> paid = List.of("paid");
    Server quiet = harness.serve("--db", file, "--allow-writes", "--no-hints");
    assertThat(quiet.json("execute", "sql", sql, "params", paid, "dry_run", true).has("notes"))
        .isFalse();
    Server server = harness.serve("--db", file, "--allow-writes", "--timeout", 120);
    for (boolean preview : List.of(true, false)) {
      assertThat(server.ok("execute", "sql", sql, "params", paid, "dry_run", preview))
          .contains("o.status holds 'PAID' (1 row)");
    }
    assertThat(server.rows("SELECT count(*) FROM o")).isEqualTo("[[1]]");
  }
}
