package dev.porthole.tools.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.sql.Names;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportFormatsTest extends Exporting {
  private String sheet(String file) throws IOException {
    return part(out.resolve(file), "worksheets/sheet1");
  }

  @Test
  void digitsThatASpreadsheetWouldLoseGetANote() {
    String sql =
        "SELECT '007' zip, 1234567890123456789 id, 0.1 + 0.2 r, '0.5' a, 0 b, 123456789012345 c,"
            + " 1e-7 d";
    assertThat(export(sql, "a.csv"))
        .contains("leading zeros: 1 value in zip.", "over 15 digits: 1 value in id.");
    assertThat(export(sql, "a.xlsx")).contains("rounds 1 value in r.");
    assertThat(server.ok("export_query", "sql", sql, "file", "raw.csv", "raw", true))
        .doesNotContain("Note");
  }

  @Test
  void aCsvKeepsValuesWholeAndApart() throws IOException {
    String answer =
        export(
            "SELECT NULL a, '' b, 'x,\"y\"' c, 'p' || char(13) || 'q' d, -5 e, 0.1 f, zeroblob(40)"
                + " g, CAST(x'61ff' AS TEXT) h, hex(zeroblob(400)) i",
            "a.csv");
    assertThat(read("a.csv"))
        .endsWith(
            "\r\n,\"\",\"x,\"\"y\"\"\",\"p\rq\",-5,0.1,"
                + "0".repeat(80)
                + ",a\ufffd,"
                + "0".repeat(800)
                + "\r\n");
    assertThat(answer).contains("Note: BLOBs are written in hex.", "not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-1+2", "@SUM(A1)", "\tx", "\r=1", "  =1", "＝1"})
  void aFormulaInACsvIsDefusedUnlessRaw(String text) throws IOException {
    String sql = "SELECT " + Names.literal(text) + " AS " + Names.quote(text);
    assertThat(export(sql, "a.csv")).contains("2 texts", "raw=true");
    assertThat(read("a.csv").replace("\"", "")).isEqualTo("\ufeff'%s\r\n'%s\r\n", text, text);
    assertThat(server.ok("export_query", "sql", sql, "file", "raw.csv", "raw", true))
        .doesNotContain("Note");
    assertThat(read("raw.csv").replace("\"", "")).isEqualTo("%s\r\n%s\r\n", text, text);
  }

  @Test
  void jsonLinesHoldOneWholeObjectEach() throws IOException {
    export(
        "SELECT '=1' || char(10) a, 9007199254740993 a, NULL n, 1e999 r, 2.5 f, zeroblob(33) b FROM"
            + " t LIMIT 2",
        "a.jsonl");
    String line =
        "{\"a\":\"=1\\n"
            + "\",\"a_2\":\"9007199254740993\",\"n\":null,\"r\":\"Infinity\",\"f\":2.5,\"b\":{\"bytes\":33,\"hex\":\""
            + "0".repeat(66)
            + "\"}}\n";
    assertThat(read("a.jsonl")).isEqualTo(line + line);
  }

  @Test
  void aWorkbookKeepsTextAsTextAndEveryDigit() throws IOException {
    String answer =
        export(
            "SELECT '=1+1', '007', ' a ', char(1) || '_x0041_', 999999999999999, -1000000000000001,"
                + " 1e999, 0.5",
            "a.xlsx");
    assertThat(sheet("a.xlsx"))
        .contains(
            "<t>=1+1</t>",
            "<t>007</t>",
            "<t xml:space=\"preserve\"> a </t>",
            ">_x0001__x005F_x0041_</t>",
            "<v>999999999999999</v>",
            "<t>-1000000000000001</t>",
            "<t>Infinity</t>",
            "<v>0.5</v>")
        .doesNotContain("<f>");
    assertThat(answer).contains("as text (2)");
  }

  @Test
  void aWorkbookThatIsWrittenInPartsHasEachRowOnce() throws IOException {
    export(COUNTING + "SELECT i, hex(zeroblob(500)) FROM s LIMIT 1000", "a.xlsx");
    assertThat(
            Pattern.compile("<row r=\"(\\d+)\"")
                .matcher(sheet("a.xlsx"))
                .results()
                .map(row -> Integer.valueOf(row.group(1))))
        .containsExactlyElementsOf(IntStream.rangeClosed(1, 1001).boxed().toList());
  }

  @Test
  void whatAWorkbookCannotHoldIsRefusedWithTheAlternative() {
    for (String sql :
        List.of("SELECT hex(zeroblob(16384))", COUNTING + "SELECT NULL FROM s LIMIT 1048576")) {
      assertThat(server.error("export_query", "sql", sql, "file", "a.xlsx"))
          .startsWith("Too large:")
          .contains(".csv");
    }
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void anEmptyResultStillHasItsHeading() throws IOException {
    Stream.of("a.csv", "a.jsonl", "a.xlsx")
        .forEach(
            file ->
                assertThat(export("SELECT id FROM t WHERE 0", file)).startsWith("Wrote 0 rows"));
    assertThat(read("a.csv")).isEqualTo("\ufeffid\r\n");
    assertThat(read("a.jsonl")).isEmpty();
    assertThat(sheet("a.xlsx")).contains("<t>id</t>");
  }
}
