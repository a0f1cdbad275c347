package dev.porthole.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
  @RegisterExtension final Harness harness = new Harness();
  private final Server server = harness.serve("--db", ":memory:");

  private String cell(String expression) {
    String row =
        server.ok("execute_query", "sql", "SELECT " + expression + " AS v").split("\n", -1)[2];
    return row.substring(2, row.length() - 2);
  }

  private List<String> csv(String sql) {
    return server.call("execute_query", "sql", sql, "format", "csv").texts();
  }

  @Test
  void markdownIsATableAndACount() {
    assertThat(server.ok("execute_query", "sql", "SELECT 1 AS \"a|b\", NULL AS c"))
        .startsWith("| a\\|b | c |\n|---|---|\n| 1 | NULL |\n\n")
        .matches("(?s).*\n_1 row\\(s\\) returned \\(\\d+\\.\\d ms\\)\\._");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          -9223372036854775807 - 1 => -9223372036854775808
          0.1 + 0.2 => 0.30000000000000004
          100.0 => 100.0
          1234567890123.45 => 1234567890123.45
          0.000001 => 0.000001
          0.0000001 => 1e-7
          1e20 => 100000000000000000000.0
          1e22 => 1e22
          -1e999 => -Infinity
          '' => ''
          'NULL' => 'NULL'
          'paid ' => 'paid '
          ' paid' => ' paid'
          'a|b' || char(13, 10) || '\\' => a\\|b\\r\\n\\\\
          x'' => <BLOB 0 bytes>
          x'00ff' => <BLOB 2 bytes: 00ff>
          x'1f8b08' => <BLOB 3 bytes, gzip: 1f8b08>
          zeroblob(33) => <BLOB 33 bytes>
          """)
  void aCellShowsExactlyWhatIsStored(String expression, String expected) {
    assertThat(cell(expression)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          9007199254740991, -9007199254740991 => 9007199254740991,-9007199254740991
          9007199254740992, -9007199254740992 => "9007199254740992","-9007199254740992"
          1e999, -1e999, 0.5, NULL => "Infinity","-Infinity",0.5,null
          '1.10', 'null', '[1]' => "1.10","null","[1]"
          'みかん', 'a' || char(0) || 'b' => "みかん","a\\u0000b"
          x'00ff10' => {"bytes":3,"hex":"00ff10"}
          1 AS id, 2 AS id => 1,2
          """)
  void jsonKeepsEveryTypeAndDigit(String expressions, String expected) {
    assertThat(server.rows("SELECT " + expressions)).isEqualTo("[[" + expected + "]]");
  }

  @Test
  void everyRealReadsBackAsItself() {
    new SplittableRandom(1)
        .longs(5000)
        .mapToDouble(Double::longBitsToDouble)
        .filter(Double::isFinite)
        .forEach(real -> assertThat(Double.parseDouble(Cells.real(real))).isEqualTo(real));
  }

  @Test
  void longTextIsCutOnACodePointAndSaysHowToReadOn() {
    String sql = "SELECT replace(hex(zeroblob(9000)), '00', '🍊')";
    assertThat(server.query(sql).at("/rows/0/0").asString())
        .isEqualTo("🍊".repeat(300) + "… (9000 chars)");
    assertThat(server.notes(sql)).singleElement().asString().contains("substr(column, 301)");
  }

  @Test
  void aLongBlobShowsItsFirstBytes() {
    assertThat(server.rows("SELECT zeroblob(1000000)"))
        .isEqualTo("[[{\"bytes\":1000000,\"hex\":\"" + "00".repeat(32) + "\"}]]");
  }

  @Test
  void onlyInvalidUtf8GetsANote() {
    assertThat(server.rows("SELECT CAST(x'61ff62' AS TEXT)")).isEqualTo("[[\"a\ufffdb\"]]");
    assertThat(server.notes("SELECT CAST(x'61e3' AS TEXT)"))
        .singleElement()
        .asString()
        .contains("UTF-8");
    assertThat(server.notes("SELECT char(65533)")).isEmpty();
  }

  @Test
  void csvKeepsEachValueInItsColumn() {
    assertThat(
            csv(
                "SELECT NULL a, '' b, 'x' || char(10) c, 'p,\"q' d, NULL e UNION ALL SELECT 1,"
                    + " NULL, NULL, char(13), 2.5"))
        .containsExactly("a,b,c,d,e\r\n,\"\",\"x\n\",\"p,\"\"q\",\r\n1,,,\"\r\",2.5\r\n");
  }

  @Test
  void aCsvRowOfOneNullIsNoBlankLine() {
    assertThat(csv("SELECT NULL AS a")).containsExactly("a\r\n\"\"\r\n");
  }

  @Test
  void csvRemarksComeInABlockOfTheirOwn() {
    List<String> blocks = csv(Harness.ENDLESS.replace("count(*)", "n"));
    assertThat(blocks.getFirst().lines()).hasSize(51);
    assertThat(blocks.getLast()).contains("more", "offset=50");
  }

  @Test
  void valuesAreBoundWithTheirTypes() {
    List<?> values =
        asList(
            "'; DROP TABLE t; --", Long.MAX_VALUE, new BigDecimal("2.50"), true, null, List.of(1));
    assertThat(
            server.rows(
                "SELECT ?, ? - 9223372036854775806, ?, ?, ?, json_array_length(?)",
                "params",
                values))
        .isEqualTo("[[\"'; DROP TABLE t; --\",1,2.5,1,null,1]]");
  }

  @Test
  void placeholdersMayBeNamedOrNumbered() {
    assertThat(server.rows("SELECT '10:30', :a, @b, :a", "params", Map.of("a", 1, "@b", 2)))
        .isEqualTo("[[\"10:30\",1,2,1]]");
    assertThat(server.rows("SELECT $2, $1", "params", List.of(1, 2))).isEqualTo("[[2,1]]");
    assertThat(server.rows("SELECT ?2, ?1", "params", "[1, 2]")).isEqualTo("[[2,1]]");
  }

  @Test
  void aPlaceholderWithoutAValueIsNeverTakenForNull() {
    assertThat(server.refusal("SELECT ?, ?", "params", List.of(1)))
        .startsWith("Invalid argument: params");
    assertThat(server.refusal("SELECT 1", "params", List.of(1)))
        .startsWith("Invalid argument: params");
    assertThat(server.refusal("SELECT :a, :b", "params", Map.of("a", 1))).contains(":b");
  }

  @Test
  void controlCharactersShowAndTextInABlobIsNamed() {
    assertThat(Cells.markdown(new Value.Text("a\u001fb\tc\0\\t\u0085")))
        .isEqualTo("a\\u001fb\\tc\\u0000\\\\t\\u0085");
    assertThat(Cells.markdown(new Value.Blob("note".getBytes(UTF_8), 4)))
        .isEqualTo("<BLOB 4 bytes, text: 6e6f7465>");
    assertThat(Cells.markdown(new Value.Blob("no\0te".getBytes(UTF_8), 5))).doesNotContain("text");
  }
}
