package dev.porthole.tools.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.schema.RowCount;
import dev.porthole.render.schema.TableText;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaToolTest {
  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String script, Object... options) {
    Path file = harness.database("BEGIN;" + script + ";COMMIT");
    return harness.serve(Stream.concat(Stream.of("--db", file), Stream.of(options)).toArray());
  }

  private static String each(int count, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).collect(joining());
  }

  private static String letters(int number) {
    return "" + (char) ('p' + number / 26) + (char) ('a' + number % 26);
  }

  @Test
  void theOverviewHoldsTheFactsOfTheDdl() {
    Server server =
        serve(
            """
            CREATE VIEW all_lines AS SELECT amount FROM line;
            CREATE TABLE head(b TEXT, a INT, PRIMARY KEY (a, b)) WITHOUT ROWID;
            CREATE TABLE line( -- What was paid.
              id INTEGER PRIMARY KEY AUTOINCREMENT,
              -- in cents
              amount INTEGER NOT NULL DEFAULT 77 CHECK (amount > 0),
              code TEXT UNIQUE COLLATE NOCASE, -- as printed
              twice AS (amount * 2),
              parent REFERENCES LINE ON DELETE CASCADE,
              x, y, FOREIGN KEY (x, y) REFERENCES head);
            CREATE INDEX big ON line(amount DESC, lower(code)) WHERE amount > 9;
            CREATE TRIGGER audit AFTER DELETE ON line BEGIN SELECT 1; END;
            INSERT INTO line DEFAULT VALUES
            """);
    assertThat(server.ok("inspect_schema"))
        .isEqualTo(
            "SQLite "
                + Harness.SQLITE.version()
                + """
                , database test: 2 tables, 1 view.

                head (0 rows)
                  b TEXT NOT NULL, a INT NOT NULL
                  PK (a, b), WITHOUT ROWID
                line (1 row): What was paid.
                  id INTEGER PK AUTOINCREMENT, amount INTEGER NOT NULL DEFAULT 77 CHECK (amount > 0) /* in cents */, \
                code TEXT UNIQUE COLLATE NOCASE /* as printed */, twice AS (amount * 2), parent -> line.id ON DELETE CASCADE, x, y
                  (x, y) -> (head.a, head.b)
                  indexes: big(amount DESC, lower(code)) WHERE amount > 9
                  triggers: audit
                all_lines (view, 1 row)
                  amount INTEGER\
                """);
    assertThat(server.ok("list_tables"))
        .contains("line (1 row): What was paid.")
        .doesNotContain("amount");
    assertThat(server.ok("inspect_schema", "table_name", "HEAD"))
        .contains("referred to by: line.(x, y)");
    assertThat(server.ok("inspect_schema", "table_name", "line"))
        .contains("CREATE TABLE line(", "CREATE INDEX big", "CREATE TRIGGER audit", "| 1 | 77 |");
  }

  @Test
  void onlyShadowTablesAreLeftOut() {
    Server server =
        serve(
            """
            CREATE TABLE sqliteusers(a); CREATE TABLE docs_content(body); CREATE TABLE docs_notes(a);
            CREATE VIRTUAL TABLE docs USING fts5(body, content = docs_content);
            CREATE VIRTUAL TABLE box USING rtree(id, x0, x1); ANALYZE
            """);
    assertThat(server.ok("list_tables").lines().skip(2).map(line -> line.split(" ", -1)[0]))
        .containsExactly("box", "docs", "docs_content", "docs_notes", "sqliteusers");
  }

  @Test
  void aBrokenOrSlowViewIsMarkedAndTheRestWorks() {
    Server server =
        serve(
            "CREATE TABLE t(a); CREATE VIEW broken AS SELECT * FROM gone; CREATE VIEW slow AS "
                + Harness.ENDLESS);
    assertThat(server.ok("inspect_schema"))
        .contains(
            "t (0 rows)",
            "broken (view, unreadable: no such table",
            "slow (view, too slow to count)");
    assertThat(server.ok("inspect_schema", "table_name", "slow"))
        .contains("CREATE VIEW slow", "No sample");
  }

  @Test
  void aTableIsFoundHoweverItIsSpelt() {
    Server server = serve("CREATE TABLE \"Order Details\"(a); CREATE TABLE orders(b)");
    for (String name : List.of("order details", "[Order Details]", "main.\"Order Details\"")) {
      assertThat(server.ok("describe_table", "table", name))
          .contains("CREATE TABLE \"Order Details\"");
    }
    assertThat(server.ok("inspect_schema", "table_name", "ORDER*")).startsWith("2 of 2");
    assertThat(server.error("describe_table", "tableName", "ordres"))
        .startsWith("Not found:")
        .contains("Did you mean orders?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          4500 => pb_note TEXT NOT NULL, => DEFAULT
          3200 => pb_note, => TEXT
          2200 => id PK, up -> pa.id => _note
          900 => pb (0 rows) => PK
          400 => pa, pb, pc => rows
          150 => more do not fit => qn
          """)
  void aLargeSchemaShedsDetailInStepsAndSaysHowToSeeTheRest(int budget, String kept, String shed) {
    Server server =
        serve(
            each(
                40,
                n ->
                    "CREATE TABLE %1$s(id INTEGER PRIMARY KEY, %1$s_note TEXT NOT NULL DEFAULT 'nothing has been noted yet', %1$s_created_on_day TEXT, up REFERENCES pa);"
                        .formatted(letters(n))),
            "--max-output-chars",
            budget + 50);
    assertThat(server.ok("inspect_schema"))
        .hasSizeLessThanOrEqualTo(budget + 50)
        .contains(kept, "table_name")
        .doesNotContain(shed);
  }

  @Test
  void tablesOfOneShapeAreFolded() {
    Server server =
        serve(
            each(120, n -> "CREATE TABLE log_" + n + "(at TEXT, message TEXT);")
                + "CREATE TABLE users(name)",
            "--max-output-chars",
            2000);
    assertThat(server.ok("inspect_schema"))
        .contains(
            "log_0 … log_119 (120 tables)\n  at TEXT, message TEXT",
            "users (0 rows)\n  name",
            "folded");
  }

  @Test
  void oneVeryWideTableDoesNotCostTheOthersTheirColumns() {
    Server server =
        serve(
            "CREATE TABLE small(a TEXT DEFAULT 1); CREATE TABLE wide(id"
                + each(1899, n -> ", column_number_" + n)
                + ")");
    assertThat(server.ok("inspect_schema"))
        .contains("a TEXT DEFAULT 1", "… and 1,800 more", "table_name");
    assertThat(server.ok("inspect_schema", "table_name", "wide"))
        .hasSizeLessThanOrEqualTo(24_000)
        .contains("pragma_table_xinfo");
  }

  @Test
  void manyTriggersAreCounted() {
    Server server =
        serve(
            "CREATE TABLE t(a);"
                + each(4, n -> "CREATE TRIGGER g" + n + " DELETE ON t BEGIN SELECT 1; END;"));
    assertThat(server.ok("inspect_schema")).endsWith("triggers: 4");
    assertThat(server.ok("inspect_schema", "table_name", "t")).contains("CREATE TRIGGER g3");
  }

  @Test
  void anEstimateIsMarkedAndRounded() {
    assertThat(TableText.rows(new RowCount(3_456_789, RowCount.Accuracy.ESTIMATE)))
        .isEqualTo("~3,460,000 rows, estimated");
  }
}
