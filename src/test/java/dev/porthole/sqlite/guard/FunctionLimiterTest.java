package dev.porthole.sqlite.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sqlite.ffi.Connection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionLimiterTest {
  private static final String LARGE =
      """
      CREATE TABLE t(a, b);
      INSERT INTO t VALUES (printf('%.*c', 2000000, 'a'), printf('%.*c', 40000, 'a') || 'b');
      CREATE VIEW v AS WITH w AS (SELECT instr(a, b) AS i FROM t) SELECT i FROM w;
      """;

  @RegisterExtension final Harness harness = new Harness();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT instr(a, b) FROM t",
        "SELECT \"INSTR\"(CAST(a AS BLOB), CAST(b AS BLOB)) FROM t",
        "SELECT replace(a, b, '') FROM t",
        "SELECT ltrim(a, b) FROM t",
        "SELECT rtrim(a, 'x' || b) FROM t",
        "SELECT trim(a, 'x' COLLATE nocase || b) FROM t",
        "SELECT a LIKE '%' || b FROM t",
        "SELECT a NOT LIKE lower('%' || b) ESCAPE '!' FROM t",
        "SELECT glob('*' || b, a) FROM t",
        "SELECT json_patch(json_quote(a), json_quote(b)) FROM t",
        "SELECT ltrim(hex(zeroblob(20000000)), 'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbb0')",
        "SELECT * FROM v"
      })
  void aCallThatCouldNotBeStoppedIsRefused(String sql) {
    assertThat(harness.serve("--db", harness.database(LARGE), "--timeout", 60).refusal(sql))
        .startsWith("Too large:")
        .contains("substr()");
  }

  @Test
  void soIsOneWithABoundValueOrInAWrite() {
    Server server =
        harness.serve("--db", harness.database(LARGE), "--allow-writes", "--timeout", 60);
    List<String> params = List.of("%" + "a".repeat(5000) + "b");
    assertThat(server.refusal("SELECT a LIKE ? FROM t", "params", params)).startsWith("Too large:");
    assertThat(server.error("execute", "sql", "DELETE FROM t WHERE a LIKE ?", "params", params))
        .startsWith("Too large:");
  }

  @Test
  void aLargeSearchThatIsQuickStillRuns() {
    assertThat(
            harness
                .serve("--db", harness.database(LARGE))
                .rows(
                    "SELECT instr(a || 'c' || b, 'c' || b), length(replace(a, substr(b, 1, 40000),"
                        + " 'x')), a LIKE substr(b, 1, 120) || '%' FROM t"))
        .isEqualTo("[[2000001,50,1]]");
    assertThat(
            harness
                .serve("--db", "test.db")
                .rows(
                    "SELECT b LIKE b, a LIKE '%x' || b || '%', length(trim('x' || a || 'x', b))"
                        + " FROM t"))
        .isEqualTo("[[1,0,2000002]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16le"})
  void aBoundedFunctionGivesWhatTheBuiltInGives(String encoding) {
    Path file =
        harness.database(
            "PRAGMA encoding = '"
                + encoding
                + "'; CREATE TABLE s(x); INSERT INTO s VALUES (NULL), (''), ('a'), ('Äpfel a%'),"
                + " ('%A_'), (12), (1.5), (x'6100'), (x''), ('a' || char(0) || 'b')");
    String sql =
        """
        SELECT count(*), group_concat(quote(instr(a.x, b.x)) || hex(replace(a.x, b.x, 'é')) || typeof(replace(a.x, b.x, 1))
          || hex(trim(a.x, b.x)) || hex(ltrim(a.x, b.x)) || quote(a.x LIKE b.x) || quote(a.x LIKE b.x ESCAPE 'a')
          || quote(a.x GLOB b.x) || quote(a.x GLOB hex(zeroblob(60))) || json_array(json_patch('{"a":1}', json_object('b', hex(b.x))))) FROM s AS a, s AS b\
        """;
    assertThat(
            harness
                .serve("--db", file, "--max-cell-chars", 20_000)
                .query(sql)
                .get("rows")
                .get(0)
                .get(1)
                .asString())
        .isEqualTo(Harness.direct(file, sql).getFirst().get(1).asText());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          like; a LIKE 'x%' AND b NOT LIKE '%' || ? || '%' ORDER BY 1; true
          like; lower(a) LIKE lower('%X%') ESCAPE '!'; true
          replace; replace(replace(f(a, b), '$', ''), ',', c); true
          trim; trim(a) || trim(a, ' ' || char(9, 10)); true
          like; a LIKE 'x' || b; false
          like; a LIKE 't'.b; false
          like; a LIKE '{}' ->> '$' || b; false
          like; a LIKE lower('x' + b); false
          like; like('x', a); false
          like; a LIKE ? || ?; false
          instr; instr(instr(a, b), 'x'); false
          """)
  void onlyShortConstantsLeaveAFunctionUnbounded(String function, String sql, boolean isShort) {
    assertThat(
            new ConstantArgumentCheck(sql, 10)
                .inEveryCallOf(QuadraticFunction.named(function).orElseThrow()))
        .isEqualTo(isShort);
  }

  @Test
  void anAbortEndsAChainOfCallsWithinOneRow() {
    try (Connection connection = Harness.connect(harness.file("test.db", ""))) {
      List<String> calls = new ArrayList<>();
      connection
          .hooks()
          .createFunction(
              "stop",
              1,
              values -> {
                calls.add(values.getFirst().text());
                connection.abort();
                return 100L;
              });
      assertThatThrownBy(
              () -> Harness.direct(connection, "SELECT stop(hex(zeroblob(stop('first'))))"))
          .hasMessage("interrupted");
      assertThat(calls).containsExactly("first");
    }
  }
}
