package dev.porthole.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteLexerTest {
  /** Whatever opens, closes or seems to close a string, a name, a comment or a variable. */
  private static final List<String> PIECES =
      List.of(
          ";", ";", "'", "''", "\"", "`", "[", "]", "--", "/*", "*/", "/", "*", "-", "\n", "\r",
          " ", "\\", "a", "x", "é", "\ufeff", "$a(", ":a::", "@a", "(", ")", "?", "1", ",", " END");

  @RegisterExtension final Harness harness = new Harness();

  @Test
  void theLexerAgreesWithSqliteOnWhereAStatementEnds() {
    Random random = new Random(1);
    int compared = 0;
    try (Connection connection = Harness.connect(harness.database("CREATE TABLE t(a, x)"))) {
      for (int round = 0; round < 30_000; round++) {
        boolean trigger = round % 5 == 0;
        String sql =
            (trigger ? "CREATE TEMP TRIGGER g DELETE ON t BEGIN SELECT " : "SELECT ")
                + expression(random)
                + (trigger ? "; END" : "")
                + "; SELECT "
                + expression(random);
        try (Prepared prepared = connection.prepare(sql)) {
          int end = Statement.split(sql, Dialect.SQLITE).getFirst().tokens().getLast().end();
          int semicolon =
              Dialect.SQLITE.tokens(sql).stream()
                  .filter(token -> token.start() >= end)
                  .mapToInt(Token::end)
                  .findFirst()
                  .orElse(sql.length());
          assertThat(sql.substring(semicolon))
              .as("after the first statement of %s", sql)
              .isEqualTo(prepared.tail());
          compared++;
        } catch (SqliteException e) {
          // SQLite names no end for a statement that it rejects.
        }
      }
    }
    assertThat(compared).isGreaterThan(5000);
  }

  private static String expression(Random random) {
    String noise =
        random.ints(random.nextInt(5), 0, PIECES.size()).mapToObj(PIECES::get).collect(joining());
    return List.of("'%s'", "1 \"%s\"", "1 [%s]", "1 `%s`", "1 /*%s*/", "1 --%s\n", "$a(%s)", "1%s")
        .get(random.nextInt(8))
        .replace("%s", noise);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          WITH a AS (SELECT 1) SELECT 1 => READ
          WITH RECURSIVE replace(n) AS (VALUES (1)) VALUES (1) => READ
          WITH a AS (SELECT 1) REPLACE INTO t SELECT 1 => ROW_CHANGE
          EXPLAIN QUERY PLAN dRoP TABLE t => SCHEMA_CHANGE
          PRAGMA main."table_info"(t) => READ
          PRAGMA main.user_version = 1 => CONTROL
          PRAGMA => CONTROL
          EXPLAIN => UNKNOWN
          """)
  void aStatementIsJudgedByItsVerb(String sql, Statement.Kind kind) {
    assertThat(Statement.split(sql, Dialect.SQLITE).getFirst().kind()).isEqualTo(kind);
  }

  @Test
  void aQuotedNameComesBackAsItself() {
    for (String name : List.of("a", "select", "a\"b", "a b; --", "[x]", "1st", "größe")) {
      assertThat(Dialect.SQLITE.tokens(Dialect.SQLITE.spell(name)))
          .singleElement()
          .extracting(Token::name)
          .isEqualTo(name);
    }
  }
}
