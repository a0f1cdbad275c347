package dev.porthole.tools.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Server;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Definition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChartSeriesTest extends Exporting {
  private String chart(String kind, String sql, Object... pairs) {
    return server.ok(
        "chart_query",
        Stream.concat(Stream.of("kind", kind, "sql", sql), Stream.of(pairs)).toArray());
  }

  @Test
  void aMiddleColumnOfTextNamesTheSeries() {
    assertThat(
            chart(
                "stacked_bar",
                "WITH v(m, c, n) AS (VALUES ('2025-02', 'a', 5), ('2025-01', 'b', 1), ('2025-02',"
                    + " 'b', 2)) SELECT * FROM v"))
        .startsWith(
            "Stacked bar chart of 3 rows, m from 2025-01 to 2025-02, n for each c. Total: lowest 1"
                + " (2025-01), highest 7 (2025-02). a: 5. b: lowest 1")
        .contains("no value for 1 of 4 pairs");
    assertThat(chart("bar", "VALUES ('x', '2024', 1), ('y', '2025', 2)"))
        .contains("2024: 1. 2025: 2.");
    assertThat(chart("bar", "VALUES ('x', '1.50', 1), ('y', '2.50', 2)"))
        .contains("column2: lowest 1.50");
  }

  @Test
  void seriesNamesAnyColumn() {
    String sql = "SELECT id % 2 AS shop, id / 2 AS day, id AS n FROM t WHERE id BETWEEN 2 AND 5";
    assertThat(chart("line", sql, "series", "SHOP"))
        .contains("day from 1 to 2", "shop 0: lowest 2", "shop 1: lowest 3");
    assertThat(server.error("chart_query", "kind", "line", "sql", sql, "series", "store"))
        .startsWith("Invalid argument:")
        .contains("shop, day, n");
  }

  @Test
  void otherSaysHowItCombinesItsSeries() {
    assertThat(chart("bar", "SELECT 'x', name, sum(id) AS v FROM t WHERE id <= 10 GROUP BY 2"))
        .contains("other (sum of 3): 6.", "3 smallest");
    for (String average :
        List.of(
            "round(avg(id), 2) AS v",
            "id AS churnRate",
            "max(id) AS v",
            "sum(id) / count(*) AS v")) {
      String sql = "SELECT 'x', name, " + average + " FROM t WHERE id <= 10 GROUP BY 2";
      assertThat(chart("bar", "WITH q AS (" + sql + ") SELECT * FROM q"))
          .contains("other (mean of 3): 2.", "unweighted mean");
      assertThat(chart("stacked_bar", sql)).contains("Total: 55", "A stack adds");
    }
    for (String sum :
        List.of("sum(id) / 1 AS total_min", "55 * sum(id) / sum(sum(id)) OVER () AS pct")) {
      assertThat(chart("bar", "SELECT 'x', name, " + sum + " FROM t WHERE id <= 10 GROUP BY 2"))
          .contains("other (sum of 3): 6.");
    }
  }

  @Test
  void aRepeatedPairIsAddedUpWithANote() {
    assertThat(chart("line", "VALUES (1, 'a', 0.1), (1, 'a', 0.2), (2, 'a', NULL), (NULL, 'a', 9)"))
        .contains("a: 0.3.", "are added up", "not drawn: 1 in column3", "Left out 1 row");
  }

  @Test
  void seriesThatTakeTurnsKeepTheirLines() {
    assertThat(chart("line", "SELECT id, iif(id % 2, 'a', 'b'), id FROM t LIMIT 20"))
        .doesNotContain("Note");
  }

  @Test
  void aScatterLabelsItsPointsOrColoursThem() {
    for (String columns :
        List.of("name, id, id * 2 AS y", "id, id * 2 AS y, name", "id, name, id * 2 AS y")) {
      assertThat(chart("scatter", "SELECT " + columns + " FROM t LIMIT 9"))
          .contains("id from 1 to 9. y: lowest 2 (n1), highest 18 (n9).");
    }
    assertThat(chart("scatter", "SELECT id, id, iif(id % 2, 'odd', 'even') FROM t LIMIT 9"))
        .contains("odd: lowest 1", "even: lowest 2");
    assertThat(chart("scatter", "SELECT id, id, name FROM t LIMIT 500"))
        .contains("no room for the labels");
  }

  @Test
  void aHistogramSetsOutliersApart() {
    assertThat(chart("histogram", "SELECT iif(id = 1, 1e9, nullif(id, 2)) AS v FROM t"))
        .startsWith("Histogram of 4,999 rows, v from 3 to 1000000000")
        .contains("bins of 100", "gathers 1 outlier", "Left out 1 row");
    assertThat(chart("histogram", "SELECT 0.5 AS v"))
        .isEqualTo("Histogram of 1 row, v always 0.5.");
  }

  @Test
  void aChartIsSavedAsItIsShown() throws IOException {
    Answer answer =
        server.call(
            "chart_query",
            "kind",
            "bar",
            "sql",
            "SELECT 'a', ?",
            "params",
            List.of(1),
            "file",
            "a.PNG");
    assertThat(answer.text()).startsWith("Saved to " + out.resolve("a.PNG"));
    assertThat(Base64.getEncoder().encodeToString(Files.readAllBytes(out.resolve("a.PNG"))))
        .isEqualTo(answer.png());
  }

  @Test
  void aChartOverwritesNothingAndStaysInTheFolder() throws IOException {
    harness.file("out/mine.png", "mine");
    Files.createSymbolicLink(out.resolve("up"), harness.folder());
    Files.createSymbolicLink(out.resolve("dangling.png"), harness.folder().resolve("new.png"));
    Map<Path, String> before = harness.fingerprint();
    Function<String, String> save =
        name -> server.error("chart_query", "kind", "bar", "sql", "SELECT 'a', 1", "file", name);
    assertThat(
            Stream.of(
                    "mine.png",
                    "dangling.png",
                    "../a.png",
                    "up/a.png",
                    "~/a.png",
                    harness.folder() + "/a.png")
                .map(save))
        .allMatch(error -> error.startsWith("Blocked:"));
    assertThat(Stream.of("a", "a.csv", ".png", "a\n.png", "no/a.png").map(save))
        .allMatch(error -> error.startsWith("Invalid argument:"));
    assertThat(
            server.error("chart_query", "kind", "bar", "sql", "SELECT 'a', 'b'", "file", "a.png"))
        .contains("not a number");
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void onlyAnExportFolderLetsAChartBeSaved() {
    Server plain = harness.serve("--db", "test.db");
    assertThat(plain.error("chart_query", "kind", "bar", "sql", "SELECT 'a', 1", "file", "a.png"))
        .contains("no argument file");
    assertThat(
            Stream.of(plain, server)
                .map(
                    each ->
                        each.service()
                            .toolbox()
                            .find("chart_query")
                            .orElseThrow()
                            .definition()
                            .effect()))
        .containsExactly(Definition.Effect.READS, Definition.Effect.EXPORTS);
  }

  @Test
  void averagesAreRankedByTheirMean() {
    assertThat(
            chart(
                "line",
                "SELECT id, iif(id > 9, 'often', name), avg(iif(id > 9, 0.5, id)) FROM t WHERE id <"
                    + " 50 GROUP BY 1, 2"))
        .contains("(n2, n1, often)");
  }

  @Test
  void aLabelThatTheFirstSeriesLacksKeepsItsPlace() {
    assertThat(
            chart(
                "line",
                "VALUES ('Jan', 'a', 1), ('Mar', 'a', 1), ('Jan', 'b', 1), ('Feb', 'b', 2), ('Mar',"
                    + " 'b', 1)"))
        .contains("from Jan to Mar", "between Jan and Mar, in a");
  }

  @Test
  void yearsAsNumbersNameSeriesAndLongNamesStayApart() {
    assertThat(chart("stacked_bar", "VALUES ('x', 2024, 1), ('x', 2025, 2)")).contains("Total: 3");
    assertThat(chart("bar", "SELECT 'x', printf('%.85c', 'p') || id, id FROM t LIMIT 2"))
        .contains("p2: 2")
        .doesNotContain("repeats");
  }

  @Test
  void aSeriesWithItsOwnStepIsOneLine() {
    assertThat(
            chart(
                "line",
                "SELECT id, 'daily', 1 FROM t WHERE id <= 50 UNION ALL SELECT id, 'target', 2 FROM"
                    + " t WHERE id <= 50 AND id % 10 = 0"))
        .doesNotContain("break");
  }

  @Test
  void outliersAreSetApartFromMostlyZeros() {
    assertThat(
            chart(
                "histogram",
                "SELECT iif(id = 1, 1234567.891, iif(id < 80, id, 0)) FROM t LIMIT 1000"))
        .contains("gathers 1 outlier, up to 1,234,567.89.");
  }
}
