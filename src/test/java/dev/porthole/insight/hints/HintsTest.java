package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.insight.Messy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HintsTest {
  private static final String DONE = "SELECT count(*) FROM visit WHERE state = 'done'";

  @RegisterExtension final Harness harness = new Harness();

  private Examined examine(String script) {
    return new Examined(harness.serve("--db", harness.database(script)));
  }

  @Test
  void boundValuesCountAsWrittenOnes() {
    Examined messy = examine(Messy.SCRIPT);
    Value done = new Value.Text("done");
    Value number = new Value.Int(-5);
    assertThat(
            messy.notes(
                "SELECT 1 FROM visit WHERE id >? AND state=? LIMIT ?",
                number,
                done,
                new Value.Int(1)))
        .singleElement()
        .asString()
        .contains("'DONE'");
    assertThat(messy.notes("SELECT 1 FROM visit WHERE state = ?2 AND id > ?1", number, done))
        .hasSize(1);
    assertThat(messy.notes("SELECT 1 FROM visit WHERE state = $2 AND id > $1", number, done))
        .hasSize(1);
    assertThat(
            messy.notes(
                "SELECT 1 FROM visit WHERE id > :a AND minutes > :a AND state = :b", number, done))
        .hasSize(1);
    assertThat(
            messy.notes(
                new Query("SELECT 1 FROM visit WHERE state = :s", List.of(), Map.of("s", done))))
        .hasSize(1);
    assertThat(
            messy.notes("SELECT 1 FROM visit WHERE id < ? AND state = ?", new Value.Int(300), done))
        .isEmpty();
  }

  @Test
  void textFromAQueryOrARowStaysTextOnOneLine() {
    Examined odd =
        examine(
            "CREATE TABLE porthole_0_(rlike); INSERT INTO porthole_0_ VALUES ('It''s porthole_1_"
                + " RLIKE --' || char(10));");
    assertThat(
            odd.notes(
                "SELECT * FROM porthole_0_ WHERE rlike = ?",
                new Value.Text("it's porthole_1_ RLIKE --")))
        .singleElement()
        .asString()
        .startsWith("porthole_0_.rlike holds 'It''s porthole_1_ RLIKE --\\n' (1 row)");
  }

  @Test
  void thereAreThreeNotesAtMostAndOneForEachColumn() {
    assertThat(
            examine(Messy.SCRIPT)
                .notes(
                    "SELECT sum(fee), avg(fee), avg(payload), max(booked), date(seen_ms) FROM visit"
                        + " WHERE state = 'done' AND booked > '2024-01-01'"))
        .hasSize(3)
        .filteredOn(note -> note.contains("visit.booked"))
        .hasSize(1);
  }

  @Test
  void aConditionThatEmptiesTheResultHidesNoOtherHazard() {
    assertThat(
            examine(Messy.SCRIPT)
                .notes(
                    "SELECT count(*) FROM visit WHERE state = 'done' AND date(seen_ms, 'unixepoch')"
                        + " > '2024-01-01'"))
        .hasSize(2);
  }

  @Test
  void theFixThatANoteGivesDrawsNoNote() {
    Examined messy = examine(Messy.SCRIPT);
    for (String sql :
        List.of(
            "SELECT sum(fee) FROM visit",
            "SELECT avg(payload) FROM visit",
            "SELECT max(born) FROM patient",
            "SELECT date(booked) FROM visit")) {
      String fix = messy.notes(sql).getFirst().replaceFirst(".*\\. Use (.*)\\.$", "$1");
      assertThat(messy.notes(sql.replaceFirst("\\(\\w+\\)", "(" + fix + ")"))).as(fix).isEmpty();
    }
  }

  @Test
  void protectedColumnsGiveNoEvidenceAndTheRestStillDo() {
    Examined masked =
        new Examined(
            harness.serve(
                "--db",
                harness.database(Messy.SCRIPT),
                "--mask",
                "visit.state",
                "--mask",
                "patient.email=hash",
                "--hide",
                "visit.booked"));
    for (String sql :
        List.of(
            DONE,
            "SELECT count(*) FROM tidy_visits WHERE state = 'Done'",
            "SELECT count(DISTINCT state) FROM visit",
            "SELECT id FROM patient WHERE email = 'P17@example.org'",
            "SELECT id FROM visit WHERE state = 'closed'",
            "SELECT id FROM visit ORDER BY state LIMIT 1",
            "SELECT state, count(*) FROM visit GROUP BY room",
            "SELECT v.id FROM visit v JOIN patient p ON p.email = v.state")) {
      assertThat(masked.notes(sql)).as(sql).isEmpty();
    }
    assertThat(masked.notes("SELECT sum(fee) FROM visit v JOIN dose d ON d.visit_id = v.id"))
        .hasSize(2);
  }

  @Test
  void amountsStoredAsTextMisleadAndAreCountedOnlyIfAllWereSeen() {
    Examined prices =
        examine(Harness.numbers(500) + "UPDATE t SET name = '$' || id || '.50' WHERE id > 0;");
    for (String sql :
        List.of(
            "SELECT sum(name) FROM t",
            "SELECT max(name) FROM t",
            "SELECT 1 FROM t WHERE name > 100")) {
      assertThat(prices.notes(sql))
          .singleElement()
          .asString()
          .contains("replace(name, '$', '')")
          .doesNotContain("rows)");
    }
    assertThat(prices.notes("SELECT sum(name) FROM t WHERE id <= 20").getFirst())
        .contains("(20 rows)");
  }

  @Test
  void notesFollowTheDataWhenItChanges() {
    Path file = harness.database(Messy.SCRIPT);
    Examined messy = new Examined(harness.serve("--db", file));
    assertThat(messy.notes(DONE)).hasSize(1);
    Harness.direct(file, "UPDATE visit SET state = lower(trim(state))");
    assertThat(messy.notes(DONE)).isEmpty();
  }

  @Test
  void aLargeTableIsSampledToItsNewestRowsAndLookedUpByIndex() {
    Examined large =
        examine(
            Harness.numbers(120_000)
                + """
                ALTER TABLE t ADD state DEFAULT 'paid'; UPDATE t SET state = 'Paid' WHERE id > 119990;
                CREATE INDEX by_name ON t(name);
                """);
    assertThat(large.notes("SELECT count(*) FROM t WHERE state = 'paid'"))
        .singleElement()
        .asString()
        .startsWith("t.state holds 'Paid', which");
    assertThat(large.notes("SELECT count(*) FROM t WHERE state = 'paid' AND id < 5000")).isEmpty();
    assertThat(large.notes("SELECT id FROM t WHERE name = 'N54321'"))
        .singleElement()
        .asString()
        .contains("'n54321'");
  }

  @Test
  void aLargeTableThatGivesNothingIsExplainedAndARareValueIsNotDenied() {
    Examined large =
        examine(
            Harness.numbers(80_000)
                + "ALTER TABLE t ADD state DEFAULT 'paid'; UPDATE t SET state = 'void' WHERE id ="
                + " 40001;");
    assertThat(large.notes("SELECT id FROM t WHERE state = 'open'"))
        .singleElement()
        .asString()
        .startsWith("t.state is never 'open'")
        .contains("'paid'")
        .doesNotContain("only");
    assertThat(large.notes("SELECT id FROM t WHERE state = 'void'")).isEmpty();
  }

  @Test
  void aShortTimeLimitDoesNotCostAQueryItsNotes() {
    Database database = examine(Messy.SCRIPT).database();
    Query query = new Query(DONE);
    List<List<Value>> rows = List.of(List.of(new Value.Int(534)));
    List<String> notes =
        database.read(
            new Deadline(Examined.AMPLE),
            session ->
                new Hints(Examined.AMPLE)
                    .notes(session, query, rows, new Deadline(Duration.ofMillis(290))));
    assertThat(notes).singleElement().asString().containsAnyOf("'DONE'", "too little time");
  }

  @Test
  void whatCannotBeExaminedSaysSoAndIsNoError() {
    Examined messy = examine(Messy.SCRIPT);
    String doubling =
        IntStream.range(1, 7)
            .mapToObj(
                i ->
                    ", c"
                        + i
                        + " AS (SELECT a.state FROM c"
                        + (i - 1)
                        + " a, c"
                        + (i - 1)
                        + " b LIMIT 1)")
            .collect(joining());
    for (String sql :
        List.of(
            "SELECT CAST(id AS unsigned big int) FROM visit WHERE state = 'done'",
            "SELECT 1 FROM visit WHERE id IN (" + "1, ".repeat(6000) + "1) AND state = 'done'",
            "WITH c0 AS (SELECT state FROM visit WHERE room <> '"
                + "x".repeat(9000)
                + "' LIMIT 0)"
                + doubling
                + " SELECT * FROM c6 WHERE state = 'done'")) {
      assertThat(messy.notes(sql)).singleElement().asString().contains("was not checked");
    }
    assertThat(messy.notes("PRAGMA table_info(visit)")).isEmpty();
    assertThat(messy.notes("VALUES (1)")).isEmpty();
  }

  @Test
  void withNoTimeTheAnswerSaysSoAndTheSessionStillWorks() {
    Database database = examine(Messy.SCRIPT).database();
    Deadline call = new Deadline(Examined.AMPLE);
    List<List<Value>> rows =
        database.read(
            call,
            session -> {
              assertThat(new Hints(Duration.ZERO).notes(session, new Query(DONE), List.of(), call))
                  .singleElement()
                  .asString()
                  .contains("too little time");
              return session.query(new Query(DONE)).all();
            });
    assertThat(rows).isEqualTo(List.of(List.of(new Value.Int(534))));
  }

  @Test
  void theToolShowsNotesUnlessTheyAreSwitchedOffAndTheRowsAreTheSame() {
    Path file = harness.database(Messy.SCRIPT);
    Server hinted = harness.serve("--db", file);
    Server plain = harness.serve("--db", file, "--no-hints");
    assertThat(hinted.ok("execute_query", "sql", DONE)).contains("\nNote: visit.state holds");
    assertThat(plain.notes(DONE)).isEmpty();
    assertThat(hinted.rows(DONE)).isEqualTo(plain.rows(DONE));
  }
}
