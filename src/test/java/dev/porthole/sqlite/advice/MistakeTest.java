package dev.porthole.sqlite.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakeTest {
  @RegisterExtension final Harness harness = new Harness();
  private final Server server =
      harness.serve(
          "--db",
          harness.database(
              """
              CREATE TABLE invoice(id, total, issued); CREATE TABLE "order lines"(id, quantity);
              CREATE VIEW broken AS SELECT vanished FROM invoice
              """));

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT totl FROM invoice => Did you mean total?
          SELECT age FROM invoice => Columns: id, total, issued
          SELECT rank(1) WITHIN GROUP (ORDER BY id) FROM invoice => Check the SQL there
          SELECT * FROM invoices => Did you mean invoice?
          SELECT * FROM order_lines => Did you mean "order lines"?
          SELECT quantity FROM invoice => is in "order lines"
          SELECT x.total FROM invoice i => check the alias
          SELECT id FROM invoice, "order lines" => It is in invoice, "order lines"
          SELECT * FROM invoice WHERE total = Bach => single quotes
          SELECT * FROM invoice WHERE total = ‘a’ => curly quotes
          SELECT\u00a01 => non-breaking
          SELECT 'open => not closed
          SELECT 1 WHERE 1 = 'it\\'s' => 'it''s'
          SELECT * FROM information_schema.tables => inspect_schema
          SELECT * FROM other.things => attach
          SELECT date_trunc('month', issued) FROM invoice => strftime
          SELECT extract(year FROM issued) FROM invoice => strftime
          SELECT datediff(day, issued, issued) FROM invoice => julianday
          SELECT date('now') - INTERVAL '1 day' => '-1 month'
          SELECT * FROM invoice WHERE total ILIKE 'a' => write LIKE
          SELECT TOP 5 * FROM invoice => LIMIT
          SELECT total::int FROM invoice => CAST(x AS type)
          SELECT DISTINCT ON (id) id FROM invoice => row_number()
          SELECT id FROM invoice GROUP BY ALL => in place of ALL
          SELECT count(DISTINCT id, total) FROM invoice => SELECT DISTINCT a, b
          SELECT group_concat(DISTINCT id, ';') FROM invoice => subquery
          SELECT 1 LIMIT 1 UNION SELECT 2 => SELECT * FROM (...)
          SELECT count(*) FROM invoice WHERE count(*) > 1 => HAVING
          SELECT * FROM dual => no FROM
          SELECT cuont(*) FROM invoice => Did you mean count?
          SELECT 'a' REGEXP '(?=a)' => look-around
          SHOW TABLES => inspect_schema
          SELCT 1 => Did you mean SELECT?
          """)
  void anErrorSuggestsTheFix(String sql, String advice) {
    assertThat(server.refusal(sql)).startsWith("SQL error:").contains(advice);
  }

  @Test
  void aNewerFunctionRunsOrGetsItsOlderForm() {
    boolean has = Harness.SQLITE.versionNumber() >= 3_044_000;
    assertThat(server.call("execute_query", "sql", "SELECT concat('a', 'b')").text())
        .contains(has ? "| ab |" : "a || b");
    assertThat(server.call("execute_query", "sql", "SELECT string_agg('a', ',')").text())
        .contains(has ? "| a |" : "group_concat");
  }

  @Test
  void thePositionCountsCharactersOfTheTextAsSent() {
    assertThat(server.refusal("-- größe\nSELECT '🍊', totl FROM invoice"))
        .contains("(line 2, column 13)");
  }

  @Test
  void aFaultInsideAViewHasNoPositionInTheQuery() {
    assertThat(server.refusal("SELECT *, 'some padding for the offset' FROM broken"))
        .contains("vanished")
        .doesNotContain("line");
  }
}
