package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.insight.Messy;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProfileTest {
  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String script, Object... options) {
    return harness.serve(
        Stream.concat(
                Stream.of("--db", harness.database(script), "--timeout", 120), Stream.of(options))
            .toArray());
  }

  private static String profile(Server server, String table, String... columns) {
    return server.ok("profile_table", "table_name", table, "columns", List.of(columns));
  }

  /** The profile of one column that holds these values. */
  private String column(String definition, String... values) {
    return profile(
        serve(
            "CREATE TABLE t("
                + definition
                + "); INSERT INTO t VALUES ("
                + String.join("), (", values)
                + ");"),
        "t");
  }

  @Test
  void everyHazardIsShownWithItsEvidence() {
    Server server = serve(Messy.SCRIPT);
    assertThat(profile(server, "visit"))
        .contains(
            "visit (1,000 rows). Every row was read.",
            "23 NULL",
            "! Joins patient.id (undeclared), with orphans in 9 rows, such as 9999",
            "! Variants by case or spacing: 'done' / 'DONE' / ' done'. Use lower(trim(state))",
            "! Text among numbers in 20 rows, such as '€1,450.00': arithmetic reads it as 0",
            "DD/MM/YYYY (189",
            "! Unix milliseconds, 2024-01-01 to 2024-12-13: use datetime(seen_ms / 1000,"
                + " 'unixepoch')",
            "! Mixed date formats: Unix milliseconds (700",
            "use datetime(created, 'unixepoch')",
            "Joined from receipt.visit_id (undeclared)");
    assertThat(profile(server, "patient"))
        .contains(
            "! Numbers stored as text",
            "! Dates written with DD.MM.YYYY",
            "JSON keys: lang, mail, mail.weekly",
            "! Malformed JSON in 1 row",
            "'norway\\t'");
    assertThat(profile(server, "dose"))
        .contains(
            "! Refers to visit.id, with orphans in 1 row, such as 5000",
            "Refers to drug.drug_id, no orphans");
  }

  @Test
  void cleanColumnsHaveNoHazard() {
    Server server = serve(Messy.SCRIPT);
    assertThat(
            profile(server, "visit", "id", "ended", "synced", "minutes", "room")
                + profile(server, "patient", "email", "zip", "stage")
                + profile(server, "drug")
                + profile(server, "Odd Names", "gdp"))
        .doesNotContain("!", "Joins", "May join");
  }

  @Test
  void numbersAreTimesOnlyWhereThatIsEvident() {
    assertThat(
            column(
                "phone INTEGER",
                "2125551234",
                "2125551235",
                "2025550001",
                "2015550002",
                "2035550003"))
        .doesNotContain("Unix");
  }

  @Test
  void aRangeIsExactBeyondWhatADoubleHolds() {
    assertThat(
            profile(
                serve(
                    Harness.numbers(50) + "UPDATE t SET id = id + 9007199254740992 WHERE id > 0;"),
                "t",
                "id"))
        .contains("9007199254740993 to 9007199254741042");
  }

  @Test
  void offsetsFromUtcThatDifferAreAHazard() {
    assertThat(column("at", "'2024-01-01T10:00:00Z'", "'2024-01-01T09:00:00-06:00'"))
        .contains("! Mixed time zones (+00:00, -06:00)");
  }

  @Test
  void standInsForNullAreNamed() {
    assertThat(column("note TEXT", "'a'", "''", "'N/A'", "NULL"))
        .contains("1 NULL", "! '', 'N/A' in 2 rows, which IS NULL does not find");
  }

  @Test
  void joinsAreInferredFromNamesOrValuesAndMustHoldInTheData() {
    String profile =
        profile(
            serve(
                """
                CREATE TABLE companies(id INTEGER PRIMARY KEY); CREATE TABLE Customers(CustomerID TEXT PRIMARY KEY);
                CREATE TABLE staff(id INTEGER PRIMARY KEY); CREATE TABLE region(id INTEGER PRIMARY KEY);
                CREATE TABLE sale(id INTEGER PRIMARY KEY, company_id, cust_ref, parent_id, seller, region_id, quantity);
                WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 40)
                INSERT INTO sale SELECT i, 1 + i % 20, 'C' || i, nullif(i - 1, 0), 900 + i, 700 + i, 1 + i % 20 FROM s;
                INSERT INTO companies SELECT DISTINCT company_id FROM sale; INSERT INTO Customers SELECT cust_ref FROM sale;
                INSERT INTO staff SELECT seller FROM sale; INSERT INTO region VALUES (1);
                """),
            "sale");
    assertThat(profile)
        .contains(
            "Joins companies.id",
            "Joins Customers.CustomerID",
            "Joins sale.id",
            "May join staff.id")
        .doesNotContain("region.id");
    assertThat(profile.substring(profile.indexOf("quantity"))).doesNotContain("oin");
  }

  @Test
  void aCompoundReferenceIsCheckedAsAWhole() {
    assertThat(
            profile(
                serve(
                    """
                    CREATE TABLE p(a, b, PRIMARY KEY (a, b)); CREATE TABLE c(x, y, FOREIGN KEY (x, y) REFERENCES p);
                    INSERT INTO p VALUES (1, 2), (2, 1); INSERT INTO c VALUES (1, 2), (1, 1), (1, NULL);
                    """),
                "c"))
        .contains("! Refers to p.a, p.b, with orphans in 1 row");
  }

  @Test
  void aLargeTableIsSampledToItsEndAndSaysSo() {
    Server server =
        serve(
            Harness.numbers(60_000)
                + """
                CREATE TABLE wide AS SELECT id, iif(id > 59000, 'PAID', 'paid') AS state, 1 AS a, 2 AS b, 3 AS c, 4 AS d, 5 AS e, 6 AS f FROM t;
                CREATE TABLE keyed(id PRIMARY KEY, state, a, b, c, d, e, f) WITHOUT ROWID; INSERT INTO keyed SELECT * FROM wide;
                """);
    for (String table : List.of("wide", "keyed")) {
      assertThat(profile(server, table))
          .contains("Figures are from a sample of", "'paid' / 'PAID'", "%)");
    }
    assertThat(profile(server, "wide", "state")).contains("Every row was read.", "'PAID' (1,000)");
  }

  @Test
  void tenColumnsOfLongMessyTextStayShort() {
    String columns =
        IntStream.range(0, 10)
            .mapToObj(
                i ->
                    "iif(id % 3, upper(hex(id % 9) || 'x'), hex(id % 9) || 'x ') || '"
                        + "long ".repeat(30)
                        + "' || (id % 2) AS column_"
                        + i)
            .collect(joining(", "));
    assertThat(
            profile(
                serve(Harness.numbers(200) + "CREATE TABLE long AS SELECT " + columns + " FROM t;"),
                "long"))
        .contains("column_9")
        .hasSizeLessThan(2500);
  }

  @Test
  void columnsThatDoNotFitAreCountedAndCanBeNamed() {
    Server server = serve(Messy.SCRIPT, "--max-output-chars", 600);
    assertThat(profile(server, "visit"))
        .hasSizeLessThanOrEqualTo(600)
        .contains("more columns, from", "Name them in columns.");
    assertThat(server.ok("profile_table", "table_name", "VISIT", "columns", "\"Fee\", minutes"))
        .contains("fee REAL", "minutes")
        .doesNotContain("state");
  }

  @Test
  void aMaskedColumnShowsOnlyItsNullsAndJoinsNothing() {
    Server server =
        serve(
            Messy.SCRIPT,
            "--mask",
            "visit.state",
            "--mask",
            "visit.patient_id=hash",
            "--mask",
            "drug.drug_id",
            "--hide",
            "visit.fee");
    assertThat(profile(server, "visit"))
        .contains("23 NULL; masked", "DD/MM/YYYY")
        .doesNotContain("done", "patient.id", "fee", "***");
    assertThat(profile(server, "dose", "drug_id")).doesNotContain("orphans");
  }

  @Test
  void aViewOverAMaskedColumnSaysSo() {
    Server server =
        serve(
            "CREATE TABLE pay(amount); INSERT INTO pay VALUES (5); CREATE VIEW totals AS SELECT"
                + " sum(amount) AS s FROM pay;",
            "--mask",
            "pay.amount");
    assertThat(profile(server, "totals")).contains("\nNote: ", "pay.amount");
  }

  @Test
  void anUnknownColumnGetsNearNames() {
    assertThat(
            serve(Messy.SCRIPT)
                .error("profile_table", "table_name", "visit", "columns", List.of("stat")))
        .startsWith("Not found:")
        .contains("Did you mean state?");
  }

  @Test
  void awkwardAndEmptyTablesAreProfiled() {
    Server server = serve(Harness.AWKWARD);
    for (String table : Harness.AWKWARD_TABLES) {
      assertThat(profile(server, table))
          .containsAnyOf("Every row was read.", "Nothing to profile.");
    }
    assertThat(profile(server, "select")).contains("'a|b\\n'", "BLOBs of 0 to 2 bytes", "Infinity");
  }

  @Test
  void valuesThatFitTwoKeysAreSentToNeither() {
    String script =
        """
        CREATE TABLE icons(id INTEGER PRIMARY KEY); CREATE TABLE bookmarks(title, fk);
        INSERT INTO icons VALUES (1), (2), (3), (4), (5); INSERT INTO bookmarks SELECT 'b', id FROM icons;
        """;
    Path file = harness.database(script);
    Server server = harness.serve("--db", file, "--timeout", 120);
    assertThat(profile(server, "bookmarks")).contains("May join icons.id");
    Harness.direct(file, Harness.numbers(100));
    assertThat(profile(server, "bookmarks")).doesNotContain("join");
  }

  @Test
  void applesEpochIsAFactInACoreDataTableAndAGuessElsewhere() {
    Server server =
        serve(
            """
            CREATE TABLE ZNOTE(Z_PK INTEGER PRIMARY KEY, Z_ENT, ZCREATED TIMESTAMP); INSERT INTO ZNOTE VALUES (1, 1, 757468800);
            CREATE TABLE visit(visit_time, birth_date); INSERT INTO visit VALUES (757468800, 757468800);
            """);
    assertThat(profile(server, "ZNOTE"))
        .contains("! Seconds from 2001 (Apple), 2025-01-02")
        .doesNotContain("1994");
    assertThat(profile(server, "visit", "visit_time"))
        .contains(
            "! May be seconds from 2001 (Apple), 2025-01-02",
            "As Unix times, they start on 1994-01-02");
    assertThat(profile(server, "visit", "birth_date")).contains("! Unix seconds, 1994-01-02");
  }
}
