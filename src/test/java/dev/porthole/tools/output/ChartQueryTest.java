package dev.porthole.tools.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.tools.call.Answer;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChartQueryTest {
  private static final int FIRST_COLOUR = 0xff0072b2;

  @RegisterExtension final Harness harness = new Harness();
  private Server server;

  @BeforeEach
  void serve() {
    server = harness.serve("--db", harness.database(Harness.numbers(300)), "--timeout", 120);
  }

  private String chart(String kind, String sql) {
    return server.ok("chart_query", "sql", sql, "kind", kind);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bar", "stacked_bar", "line", "scatter", "PIE"})
  void eachKindDrawsItsData(String kind) throws IOException {
    Answer answer =
        server.call(
            "chart_query",
            "sql",
            "SELECT name, id FROM t LIMIT 3",
            "kind",
            kind,
            "title",
            "<b>{0}\n%s");
    BufferedImage image =
        ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(answer.png())));
    assertThat(image.getRGB(0, 0, 960, 540, null, 0, 960)).contains(FIRST_COLOUR);
    assertThat(answer.text())
        .contains("3 rows", "lowest 1 (n1", "highest 3 (n3")
        .doesNotContain("\n");
  }

  @Test
  void theTextGivesTheRangeAndExactExtremes() {
    assertThat(
            chart(
                "line",
                "WITH v(day, a, b) AS (VALUES ('2025-03-01', 9007199254740993, 1), ('2025-01-01',"
                    + " '2.50', 1), ('2025-02-01', 2.5, 1)) SELECT * FROM v"))
        .isEqualTo(
            "Line chart of 3 rows, day from 2025-01-01 to 2025-03-01. a: lowest 2.50 (2025-01-01"
                + " and 1 more), highest 9007199254740993 (2025-03-01). b: always 1.");
  }

  @Test
  void whatIsLeftOutOrMergedIsReported() {
    assertThat(chart("bar", "SELECT name, id FROM t"))
        .contains("Note: Only the first 50 of 300 rows");
    assertThat(chart("pie", "SELECT name, id FROM t"))
        .contains("Note: The 293 smallest of 300 rows share one slice");
    assertThat(chart("line", "SELECT a.id * 300 + b.id, 1, 1, 1, 1, 1, 1, 1, 1 FROM t a, t b"))
        .contains("first 6,250 rows are drawn; more exist");
    assertThat(chart("line", "VALUES (1, 1), (NULL, 2), (3, NULL), (4, 1e999)"))
        .contains("Left out 1 row", "not drawn: 2 in column2");
    assertThat(chart("bar", "VALUES ('a', 1), ('a', 2)")).contains("repeats", "GROUP BY");
    assertThat(chart("line", "VALUES ('2025-01-01', 1), ('01/02/2025', 2)"))
        .contains("not to scale: '01/02/2025' is not an ISO date");
    assertThat(chart("bar", "VALUES (char(1114109), 1)")).contains("no font for them");
  }

  @Test
  void aPieOfPartOfTheRowsIsRefused() {
    assertThat(server.error("chart_query", "kind", "pie", "sql", "SELECT a.name, 1 FROM t a, t b"))
        .startsWith("Too large:")
        .contains("GROUP BY");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          bar   | SELECT 1                         | 1 column
          line  | SELECT 1,1,1,1,1,1,1,1,1,1       | 1 to 8 columns
          pie   | SELECT 'a', 1, 2                 | needs two
          bar   | SELECT 'a', '$1,299' AS amt      | amt holds '$1,299'
          histogram | SELECT 'a'                   | use GROUP BY
          histogram | SELECT 1, 2                  | already made
          histogram | SELECT NULL                  | only NULL
          histogram | SELECT 1 WHERE 0             | no rows
          bar   | SELECT 'a', x'00'                | not a number
          line  | SELECT 1, 2, 'paid'              | a series' name
          line  | SELECT 1, 2 WHERE 0              | no rows
          line  | SELECT 1, NULL                   | only NULL
          pie   | VALUES ('a', 2), ('b', -1)       | kind=bar
          pie   | SELECT 'a', 0                    | only zeros
          donut | SELECT 'a', 1                    | stacked_bar, line, scatter
          ""    | SELECT 'a', 1                    | stacked_bar, line, scatter
          """)
  void rowsThatCannotBeDrawnAreRefusedWithTheReason(String kind, String sql, String reason) {
    assertThat(server.error("chart_query", "kind", kind, "sql", sql))
        .startsWith("Invalid argument:")
        .contains(reason);
  }

  @Test
  void aChartOnlyReads() {
    assertThat(
            server.error("chart_query", "kind", "bar", "sql", "DELETE FROM t RETURNING name, id"))
        .startsWith("Blocked:");
  }

  @Test
  void theViewGetsNoMoreRowsOrTextThanAPageWould() {
    Answer answer =
        harness
            .serve("--db", "test.db", "--max-rows", 1, "--max-cell-chars", 20, "--timeout", 120)
            .call("chart_query", "kind", "line", "sql", "SELECT hex(zeroblob(15)) AS x, id FROM t");
    assertThat(answer.viewData().get("dev.porthole/table"))
        .isEqualTo(
            Map.of(
                "columns",
                List.of("x", "id"),
                "rows",
                List.of(List.of("0".repeat(20) + "… (30 chars)", "1")),
                "more",
                true));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aMachineWithNoFontsIsToldWhatToInstall() throws Exception {
    harness
        .variables()
        .put("FONTCONFIG_FILE", harness.file("fonts.conf", "<fontconfig/>").toString());
    // Java keeps a list of the fonts that it last saw in the home folder.
    harness.variables().put("JAVA_TOOL_OPTIONS", "-Duser.home=" + harness.folder());
    Process process =
        harness
            .process(
                "call",
                "chart_query",
                "sql=SELECT 'a', 1",
                "kind=bar",
                "--db",
                "test.db",
                "--timeout",
                120)
            .start();
    assertThat(process.inputReader(UTF_8).readAllAsString())
        .startsWith("Unavailable:")
        .contains("fonts-dejavu-core");
    assertThat(process.waitFor()).isEqualTo(1);
  }
}
