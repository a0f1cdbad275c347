package dev.porthole.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsedColumnsTest {
  private static final List<Table> TABLES =
      List.of(table("t", "a", "b", "c"), table("u", "a", "d"));

  private static Table table(String name, String... columns) {
    return new Table(
        name,
        name,
        Table.Kind.TABLE,
        "",
        Stream.of(columns)
            .map(column -> new Column(column, "", false, "", List.of(), "", false))
            .toList(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        "",
        "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT B FROM S.T                                       | {t=[b]}
          SELECT count(*) FROM s.t                                | {t=[a]}
          SELECT b * c, extract(year FROM b) FROM s."t" AS x      | {t=[b, c]}
          SELECT x.b FROM s.t x JOIN s.u USING (a)                | {t=[a, b], u=[a]}
          SELECT b FROM s.t WHERE b IS DISTINCT FROM 1            | {t=[b]}
          SELECT d, t FROM main.t, u                              | {u=[d]}
          SELECT * FROM s.t                                       | {t=[a, b, c]}
          SELECT x.* FROM s.t x                                   | {t=[a, b, c]}
          SELECT DISTINCT ON (b) * FROM s.t                       | {t=[a, b, c]}
          SELECT b FROM s.t NATURAL JOIN s.u                      | {t=[a, b, c], u=[a, d]}
          SELECT count(*) FROM (FROM s.t UNION FROM s.t)          | {t=[a, b, c]}
          SELECT count(DISTINCT x) FROM s.t x                     | {t=[a, b, c]}
          SELECT to_json(t) FROM s.t                              | {t=[a, b, c]}
          SELECT q FROM s.t x(p, q)                               | {t=[a, b, c]}
          SELECT max(COLUMNS('b.*')) FROM s.t                     | {t=[a, b, c]}
          SELECT #2 FROM s.t                                      | {t=[a, b, c]}
          SUMMARIZE s.t                                           | {t=[a, b, c]}
          SELECT (1, 2) IN s.u                                    | {u=[a, d]}
          """)
  void onlyWhatAQueryMayReadIsCopied(String sql, String used) {
    assertThat(new UsedColumns(sql, Dialect.DUCKDB).of("s", TABLES)).hasToString(used);
  }
}
