package dev.porthole.tools.insight;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sql.Names;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String script, Object... options) {
    return harness.serve(
        Stream.concat(Stream.of("--db", harness.database(script)), Stream.of(options)).toArray());
  }

  private static String search(Server server, String text) {
    return server.ok("search", "text", text);
  }

  @Test
  void namesComeFirstAndThenEachStoredSpelling() {
    Server server =
        serve(
            """
            CREATE TABLE ord(st TEXT, paid_at DATETIME, memo);
            INSERT INTO ord VALUES ('paid', NULL, 'unpaid'), ('paid', NULL, NULL), ('PAID', NULL, 7), ('paid ', NULL, x'70616964'), ('new', NULL, '');
            """);
    assertThat(search(server, "Paid"))
        .isEqualTo(
            """
            Names and descriptions:
            - ord.paid_at (DATETIME)
            Values:
            - ord.memo, 2 rows: 'paid' in a BLOB, 'unpaid'
            - ord.st, 4 rows: 'paid' (2), 'PAID' (1), 'paid ' (1)
            Searched the values of 1 table.\
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "sao paulo, São Paulo", "SÃO, Sao", "são, Sa\u0303o", "sa\u0303o, SÃO", "strasse, Straße",
        "STRAẞE, strasse",
    "lodz, Łódź", "istanbul, İSTANBUL", "οδος, ΟΔΌΣ", "москва, МОСКВА", "nguyen, Nguyễn", "東京, 東京都",
    "koln 5, Köln 50", "שלום, שָׁלוֹם", "😀, a😀b"
  })
  void caseAndAccentsAreIgnored(String text, String stored) {
    Server server =
        serve("CREATE TABLE t(v TEXT); INSERT INTO t VALUES ('ünrelated'), ('" + stored + "')");
    assertThat(search(server, text)).contains("t.v, 1 row: '" + stored + "'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%",
        "_",
        "a_c",
        "!",
        "\\",
        "[a-z]",
        "*",
        "?1",
        "'",
        "\"",
        "' OR 1 --",
        ".*",
        "$1",
        "%s"
      })
  void theTextIsTakenLiterally(String text) {
    Server server =
        serve(
            "CREATE TABLE t(v TEXT); INSERT INTO t VALUES ('abc'), ('äbc'), ("
                + Names.literal("<" + text + ">")
                + ")");
    assertThat(search(server, text))
        .contains(
            "Names and descriptions: no match.", "t.v, 1 row: " + Names.literal("<" + text + ">"));
  }

  @Test
  void aNumberMatchesAsAWholeAndTextByAnyPart() {
    Server server =
        serve(
            "CREATE TABLE t(i INT, r REAL, s TEXT, any); INSERT INTO t VALUES (42, 42, 'x420', 42),"
                + " (420, 4.2, '7', 7)");
    assertThat(search(server, "42"))
        .contains(
            "t.i, 1 row: 42\n", "t.r, 1 row: 42.0\n", "t.s, 1 row: 'x420'", "t.any, 1 row: 42\n");
    assertThat(search(server, "007")).contains("Values: no match.", "only as a whole");
  }

  @Test
  void textIsFoundInAColumnOfAnyTypeCollationOrEncoding() {
    Server server =
        serve(
            """
            PRAGMA encoding = 'UTF-16le';
            CREATE TABLE t(r REAL, b BLOB, c TEXT COLLATE NOCASE);
            INSERT INTO t VALUES ('$1,299 café', 'CAFE', 'a' || char(0) || 'cafe'), (x'', x'00', x'');
            """);
    assertThat(search(server, "cafe"))
        .contains("t.r, 1 row", "t.b, 1 row", "t.c, 1 row: 'a\\u0000cafe'");
  }

  @Test
  void aLongValueIsShownAroundItsMatch() {
    String script =
        "CREATE TABLE t(v); INSERT INTO t VALUES ('%s NEEDLE\n%s')"
            .formatted("ß😀".repeat(500), "😀".repeat(500));
    String answer = search(serve(script), "needle");
    assertThat(answer).containsPattern("'…[ß😀]+ NEEDLE\\\\n😀+…'").hasSizeLessThan(250);
  }

  @Test
  void anExactMatchIsShownAmongThousandsOfOthers() {
    Server server = serve(Harness.numbers(3000) + "INSERT INTO t(name) VALUES ('N')");
    assertThat(search(server, "n")).contains("t.name, 3,001 rows: 'N', 'n1', 'n2', and others");
  }

  @Test
  void descriptionsAndNamesWithoutSpacesAreFound() {
    harness.database("CREATE TABLE t(\nPostalCode TEXT, -- Where parcels go.\npostal_code_2, amt)");
    harness.file("p.toml", "[databases.a]\npath = 'test.db'\ndescriptions.'t.amt' = 'In euros.'");
    Server server = harness.serve("--config", "p.toml");
    assertThat(search(server, "postal code"))
        .contains("t.PostalCode (TEXT): Where parcels go.", "t.postal_code_2");
    assertThat(search(server, "parcels")).contains("t.PostalCode").doesNotContain("t.amt");
    assertThat(search(server, "EUROS")).contains("t.amt: In euros.");
    assertThat(search(server, "t.amt")).contains("- t.amt");
  }

  @Test
  void everyKindOfTableIsSearchedAndAViewOnlyByName() {
    Server server = serve(Harness.AWKWARD);
    assertThat(search(server, "SANGER"))
        .contains("select.q\"uote, 1 row: 'sänger'", "of 5 tables.");
    assertThat(search(server, "world")).contains("full text.body").doesNotContain("_content");
    assertThat(search(server, "9007199254740993")).contains("Bob's.b");
    assertThat(search(server, "it's")).doesNotContain("order.from");
    assertThat(server.ok("search", "text", "it's", "table_name", "ORDER"))
        .contains("order.from")
        .doesNotContain("select.from");
    assertThat(server.error("search", "text", "a", "table_name", "selct")).startsWith("Not found:");
  }

  @Test
  void aLargeOrWideTableIsSharedOutAndLosesNoColumn() {
    String columns = IntStream.range(0, 1500).mapToObj(i -> "c" + i).collect(joining(", "));
    Server server =
        serve(
            Harness.numbers(60_000)
                + "CREATE TABLE wide("
                + columns
                + "); INSERT INTO wide(c0, c777, c1499) VALUES (59999, 59999, '59999')",
            "--timeout",
            120);
    assertThat(search(server, "59999"))
        .contains("t.id, 1 row", "t.name, 1 row", "wide.c0,", "wide.c777,", "wide.c1499,");
  }

  @Test
  void aTableThatFailsIsNamedAndTheRestAreSearched() {
    Server server =
        serve(
            """
            CREATE TABLE bad(j); INSERT INTO bad VALUES ('{'); ALTER TABLE bad ADD k AS (json_extract(j, '$.a'));
            CREATE TABLE good(v); INSERT INTO good VALUES ('found');
            """);
    assertThat(search(server, "found"))
        .contains("good.v", "1 of 2 tables", "Note: Could not read bad (malformed JSON");
  }

  @Test
  void whatTimeCutShortIsSaidAndItsMatchesAreKept() {
    Server server =
        serve(
            "CREATE VIEW endless AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)"
                + " SELECT 'x' AS v FROM c",
            "--timeout",
            4);
    assertThat(search(server, "x"))
        .contains("endless.v, at least ", "Note: Time ran out", "the end of endless");
  }

  @Test
  void manyMatchesGiveWayToTheBudgetAndAreCounted() {
    String script =
        IntStream.range(0, 60)
            .mapToObj(
                i -> "CREATE TABLE hay%d(v); INSERT INTO hay%1$d VALUES ('hay');".formatted(i))
            .collect(joining());
    String answer = search(serve("BEGIN;" + script + "COMMIT", "--max-output-chars", 600), "hay");
    assertThat(answer)
        .hasSizeLessThanOrEqualTo(600)
        .containsPattern("and \\d\\d more")
        .endsWith("60 tables.");
  }

  @Test
  void whatAPolicyProtectsIsNotFound() {
    Server server =
        serve(
            "CREATE TABLE u(name, email, salary); INSERT INTO u VALUES ('zed', 'zed@x', 'zed')",
            "--mask",
            "u.email",
            "--hide",
            "u.salary");
    assertThat(search(server, "zed"))
        .contains("u.name, 1 row", "masked columns are not searched")
        .doesNotContain("u.email", "salary");
    assertThat(search(server, "***")).contains("Values: no match.");
  }

  @Test
  void aViewOverAMaskedColumnSaysSo() {
    Server server =
        serve(
            "CREATE TABLE u(phone); INSERT INTO u VALUES ('555'); CREATE VIEW reach AS SELECT phone"
                + " AS tel FROM u",
            "--mask",
            "u.phone");
    assertThat(server.ok("search", "text", "555", "table_name", "reach"))
        .contains("Values: no match.")
        .containsPattern("Note: .*u.phone");
  }

  @Test
  void textThatCannotBeLookedForIsRefused() {
    Server server = serve("CREATE TABLE t(v)");
    for (String text : List.of("", "\u0301", "a\0", "a".repeat(1001))) {
      assertThat(server.error("search", "text", text)).startsWith("Invalid argument: text");
    }
  }
}
