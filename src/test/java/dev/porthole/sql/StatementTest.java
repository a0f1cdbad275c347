package dev.porthole.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          EXPLAIN (SELECT 1) => READ
          EXPLAIN ((SELECT 1) UNION (SELECT 2)) => READ
          EXPLAIN (FORMAT JSON, ANALYZE) (VALUES (1)) => READ
          EXPLAIN (ANALYZE) DELETE FROM t => ROW_CHANGE
          EXPLAIN ("analyze") DELETE FROM t => ROW_CHANGE
          """)
  void parenthesesAfterExplainHoldOptionsOrTheQuery(String sql, Statement.Kind kind) {
    assertThat(Statement.split(sql, Dialect.POSTGRES).getFirst().kind()).isEqualTo(kind);
  }
}
