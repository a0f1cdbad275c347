package dev.porthole.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTableTest {
  private static final String CLEAN =
      "city,zip,day,amount\nZürich,08001,2025-01-31,1234.50\nKöln €,50667,2025-02-03,7.25\n";
  private static final String HEADER = "city VARCHAR, zip VARCHAR, day DATE, amount DECIMAL(18,2)";
  private static final String ROWS =
      "[[Zürich, 08001, 2025-01-31, 1234.50], [Köln €, 50667, 2025-02-03, 7.25]]";

  @TempDir Path folder;

  private Loaded read(String text, String... options) throws IOException {
    return read(text.getBytes(UTF_8), options);
  }

  private Loaded read(byte[] bytes, String... options) throws IOException {
    Map<String, String> keys = options.length == 0 ? Map.of() : Map.of(options[0], options[1]);
    return new Loaded(
        new CsvTable(Files.write(folder.resolve("t.csv"), bytes), ReadOptions.of(keys)));
  }

  static Stream<Arguments> savedAs() {
    return Stream.of(
        Arguments.of(CLEAN, ""),
        Arguments.of("```csv\n" + CLEAN + "```\n", "below the table"),
        Arguments.of(CLEAN.replace("amount\n", "amount\n,,,EUR\n"), "the units in row 2"),
        Arguments.of("\ufeff" + CLEAN.replace("\n", "\r\n"), ""),
        Arguments.of(CLEAN.replace("\n", "\r").strip(), ""),
        Arguments.of(CLEAN.replace(",", "\t"), "separator tab"),
        Arguments.of(CLEAN.replace(",", " | ").replace(" |", "|"), "separator '| '"),
        Arguments.of(CLEAN.replace(",", ", "), "separator ', '"),
        Arguments.of("sep=;\n" + CLEAN.replace(",", ";"), "separator ';'"),
        Arguments.of(CLEAN.replaceAll("[^,\n]+", "\"$0\""), ""),
        Arguments.of(CLEAN.replaceAll("[^,\n]+", "'$0'"), "single quotes"),
        Arguments.of(CLEAN.replaceAll("(?m)^(.+)$", ",$1,,"), ""),
        Arguments.of(CLEAN.replace("\n", "\n\n,,,\n"), ""),
        Arguments.of("Sales for 2025,,,\n,,,\n" + CLEAN, "skipped row 1 ('Sales for 2025') above"),
        Arguments.of("Account,4711\nFrom,2025-01-01\n\n" + CLEAN, "skipped rows 1-2"),
        Arguments.of("# made by a, b, c, d, e\n# twice\n" + CLEAN, "skipped rows 1-2"),
        Arguments.of(CLEAN + "\nPrinted by the office\n", "skipped row 5"),
        Arguments.of(CLEAN + "Total,,,1241.75\nSource: the till,,,\n", "skipped rows 4-5"),
        Arguments.of(CLEAN.replace("\nKöln", "\ncity,zip,day,amount\nKöln"), "repeat in row 3"),
        Arguments.of(
            "city;zip;day;amount\nZürich;08001;31.01.2025;1.234,50\nKöln €;50667;03.02.2025;7,25\n",
            "separator ';'"),
        Arguments.of(
            """
            city,zip,day,amount
            Zürich,08001,1/31/2025,"$1,234.50"
            Köln €,50667,2/3/2025,$7.25
            """,
            ""),
        Arguments.of(
            """
            city,zip,day,amount
            Zürich,08001,31-Jan-25,1'234.50
            Köln €,50667,"Feb 3rd, 2025", 7.25
            """,
            ""));
  }

  @ParameterizedTest
  @MethodSource("savedAs")
  void howeverItWasSavedItIsTheSameTable(String text, String note) throws IOException {
    Loaded table = read(text);
    assertThat(table.header()).isEqualTo(HEADER);
    assertThat(table.rows).hasToString(ROWS);
    assertThat(table.notes).contains(note);
    assertThat(table.notes.isEmpty()).isEqualTo(note.isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16", "x-UTF-16LE-BOM"})
  void anotherEncodingIsFoundAndNamed(String encoding) throws IOException {
    Loaded table = read(CLEAN.getBytes(Charset.forName(encoding)));
    assertThat(table.rows).hasToString(ROWS);
    assertThat(table.notes).startsWith("encoding ");
  }

  @Test
  void anEncodingShowsEvenAfterMegabytesOfAscii() throws IOException {
    Loaded table =
        read(
            ("a\n" + "plain text\n".repeat(100_000) + "Köln\n")
                .getBytes(Charset.forName("windows-1252")));
    assertThat(table.rows.getLast()).containsExactly("Köln");
  }

  @Test
  void bytesThatFitNoEncodingAreMarked() throws IOException {
    assertThat(read(new byte[] {'a', '\n', 'x', (byte) 0xff}, "encoding", "UTF-8").notes)
        .contains("not UTF-8");
    assertThatThrownBy(() -> read(CLEAN.getBytes(Charset.forName("UTF-16LE"))))
        .hasMessageContaining("set encoding");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1 ~ -2                                | BIGINT        | 1 ~ -2 |
          1 ~ 1.75                              | DECIMAL(18,2) | 1 ~ 1.75 |
          123 ~ 00123                           | VARCHAR       | 123 ~ 00123 | zeros
          1 ~ 9223372036854775808               | VARCHAR       | 1 ~ 9223372036854775808 | every digit
          1 ~ 1E5                               | VARCHAR       | 1 ~ 1E5 | code
          +4930123 ~ +4940123                   | VARCHAR       | +4930123 ~ +4940123 | code
          1.5e-7 ~ 2                            | DOUBLE        | 0.00000015 ~ 2 |
          0.1 ~ 0.30000000000000004             | DOUBLE        | 0.1 ~ 0.30000000000000004 |
          0.1 ~ 0.12345678901234567890123       | DECIMAL(38,23) | 0.1 ~ 0.12345678901234567890123 |
          (1,200.50) ~ 3                        | DECIMAL(18,2) | -1200.50 ~ 3 | thousands
          12% ~ 7.5 %                           | DECIMAL(18,1) | 12 ~ 7.5 | in %
          $1 ~ €2                               | VARCHAR       | $1 ~ €2 | '€2' is not a number
          1 ~ NA                                | VARCHAR       | 1 ~ NA | 'NA' is not a number
          1.234 ~ 5.678                         | VARCHAR       | 1.234 ~ 5.678 | ambiguous
          1.234 ~ 5,6                           | DECIMAL(18,1) | 1234 ~ 5.6 | decimal comma
          F ~ T                                 | VARCHAR       | F ~ T |
          TRUE ~ false                          | BOOLEAN       | TRUE ~ false |
          01/02/2025 ~ 03/04/2025               | VARCHAR       | 01/02/2025 ~ 03/04/2025 | ambiguous
          01-02-24 ~ 25-03-24                   | VARCHAR       | 01-02-24 ~ 25-03-24 | ambiguous
          01/02/2025 ~ 13/04/2025               | DATE          | 2025-02-01 ~ 2025-04-13 | day first
          13/02/2025 ~ 02/13/2025               | VARCHAR       | 13/02/2025 ~ 02/13/2025 | is not a date
          2025-02-28 ~ 2025-02-30               | VARCHAR       | 2025-02-28 ~ 2025-02-30 | is not a date
          1.2.10 ~ 1.3.11                       | VARCHAR       | 1.2.10 ~ 1.3.11 |
          2025/1/2 ~ 1/13/2025 12:05 AM         | TIMESTAMP     | 2025-01-02 ~ 2025-01-13 00:05:00 | month first
          2025-01-02T03:04:05Z ~ 2025-01-02     | VARCHAR       | 2025-01-02T03:04:05Z ~ 2025-01-02 | zones
          9:30:00 ~ 1:05 pm                     | TIME          | 09:30:00 ~ 13:05:00 |
          """)
  void aColumnGetsATypeOnlyIfEveryValueFits(String values, String type, String typed, String note)
      throws IOException {
    Loaded table = read("k;v\nx;" + values.replace(" ~ ", "\nx;"));
    assertThat(table.columns.getLast().type()).isEqualTo(type);
    assertThat(table.rows.stream().map(List::getLast)).containsExactly(typed.split(" ~ ", -1));
    assertThat(table.columns.getLast().note())
        .matches(note == null ? "" : ".*" + Pattern.quote(note) + ".*");
  }

  @Test
  void aLastRowThatChangesATypeHasTheFileReadAgain() throws IOException {
    String rows = "n,day\n" + "1,01/02/2025\n".repeat(30_000);
    assertThat(read(rows).starts).isEqualTo(1);
    Loaded table = read(rows + "1.75,01/13/2025\n");
    assertThat(table.starts).isEqualTo(2);
    assertThat(table.header()).isEqualTo("n DECIMAL(18,2), day DATE");
    assertThat(table.rows).hasSize(30_001).first().hasToString("[1, 2025-01-02]");
  }

  @Test
  void oneColumnSettlesAnotherAndTheOwnerSettlesAny() throws IOException {
    assertThat(read("a;b\n1.234;2,5\n").rows).hasToString("[[1234, 2.5]]");
    assertThat(read("a,b\n1/2/2025,1/13/2025\n").rows).hasToString("[[2025-01-02, 2025-01-13]]");
    assertThat(read("a;b\n1.234;x\n", "decimal_mark", ",").rows).hasToString("[[1234, x]]");
    assertThat(read("a\n1/2/2025\n", "date_format", "dd/MM/yyyy").rows)
        .hasToString("[[2025-02-01]]");
    assertThat(read("a\n20250201\n", "date_format", "yyyyMMdd").rows).hasToString("[[2025-02-01]]");
    assertThat(read("a,b\nc,d\n", "header_row", "0").rows).hasToString("[[a, b], [c, d]]");
    assertThat(read("a,b\nc,d\ne,f\n", "header_row", "2").header())
        .isEqualTo("c VARCHAR, d VARCHAR");
    assertThat(read("a~b,c\n1~2,3\n", "separator", "~").columns)
        .extracting(DataColumn::name)
        .containsExactly("a", "b,c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,x/2,y                           | column1,column2       | 2
          ,name/0,x/1,y                     | column1,name          | 2
          land,2024,2025/a,1.5,2/b,3,4      | land,2024,2025        | 2
          a,A,,a_2/1,2,3,4                  | a,A_3,column3,a_2     | 1
          ,Old,,New,/k,x,y,x,y/a,1,2,3,4    | k,Old x,Old y,New x,New y | 1
          '# id,name/1,x/2,y'               | '# id,name'           | 2
          amount/1,5/22,25                  | amount                | 2
          firm,sales/Shell,5/Eni,4/Total,7  | firm,sales            | 3
          name,city/Ann,Oslo/Bob            | name,city             | 2
          a,b/1,x/#2/3,y,extra/4,z          | a,b,column3           | 4
          n/1/2/unknown                     | n                     | 3
          a,b                               | a,b                   | 0
          """)
  void theHeaderIsFoundAndNoDataIsTakenForARemark(String lines, String names, int rows)
      throws IOException {
    Loaded table = read(lines.replace('/', '\n'));
    assertThat(table.columns).extracting(DataColumn::name).containsExactly(names.split(",", -1));
    assertThat(table.rows).hasSize(rows);
  }

  @Test
  void quotesAreKeptHoweverTheyWereEscaped() throws IOException {
    for (String field : List.of("\"a \"\"b\"\", c\"", "\"a \\\"b\\\", c\"")) {
      assertThat(read("k,v\n1," + field + "\n2,\"x\ny\"\n").rows)
          .hasToString("[[1, a \"b\", c], [2, x\ny]]");
    }
    Loaded late =
        read("k,v\n" + "1,\"x, y\"\n".repeat(10_000) + "2,\"a 5\" disk, new\"\n3,\"so \"new\"\"\n");
    assertThat(late.rows).endsWith(List.of("2", "a 5\" disk, new"), List.of("3", "so \"new\""));
    assertThat(late.notes).contains("stray quotes");
  }

  @Test
  void aQuoteThatNeverClosesSwallowsNoRows() throws IOException {
    assertThat(read("k,v\n1,\"open\n2,x\n3,y\n").rows).hasSize(3);
    assertThatThrownBy(() -> read("k,v\n" + "1,\"x, y\"\n".repeat(10_000) + "2,\"open\n3,x\n"))
        .hasMessageContaining("after line 10001");
  }

  @Test
  void tooManyColumnsAreRefused() {
    assertThatThrownBy(() -> read("a,".repeat(2_001))).hasMessageContaining("2,000 columns");
  }

  @Test
  void aGzippedFileThatUnpacksPastTheLimitIsRefused() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write("1\n".repeat(1 << 23).getBytes(UTF_8));
    }
    Path file = folder.resolve("t.csv.gz");
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < 129; i++) {
        member.writeTo(out);
      }
    }
    assertThatThrownBy(() -> new CsvTable(file, ReadOptions.NONE)).hasMessageContaining("2 GB");
  }

  @Test
  void anEmptyRowOfASingleColumnIsReported() throws IOException {
    assertThat(read("n\n1\n\"\"\n2\n").notes).isEqualTo("skipped the empty rows above row 4");
  }
}
