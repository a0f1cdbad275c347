package dev.porthole.insight.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Deadline;
import dev.porthole.insight.hints.Examined;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SchemaMarksTest {
  private static final String STAFF =
      """
      CREATE TABLE staff(id INTEGER PRIMARY KEY, role TEXT, password TEXT, a, b);
      INSERT INTO staff(role, password) VALUES ('coach', 'hunter2'), ('coach', 'hunter2'), ('coach', 'hunter2');
      """;

  @RegisterExtension final Harness harness = new Harness();

  private Map<String, Map<String, String>> marks(String script) {
    return new Examined(harness.serve("--db", harness.database(script)))
        .database()
        .read(new Deadline(Duration.ofMinutes(5)), Marked::of);
  }

  /** Marks have a time budget, and a repeated call goes on where the last one stopped. */
  private static String schema(Server server) {
    String text = server.ok("inspect_schema");
    for (int tries = 0; tries < 50 && text.contains("not shown for"); tries++) {
      text = server.ok("inspect_schema");
    }
    return text;
  }

  @Test
  void valuesAreShownUnlessTheyAreMaskedSecretOrSwitchedOff() {
    Path file = harness.database(STAFF);
    Server server = harness.serve("--db", file);
    assertThat(schema(server)).contains("role TEXT {'coach'}").doesNotContain("hunter2");
    assertThat(server.ok("inspect_schema", "table_name", "staff")).contains("role TEXT {'coach'}");
    assertThat(schema(harness.serve("--db", file, "--no-hints"))).doesNotContain("coach");
    assertThat(schema(harness.serve("--db", file, "--mask", "staff.role")))
        .doesNotContain("coach", "***");
  }

  @Test
  void marksGiveWayToDefinitions() {
    Path file =
        harness.database(
            STAFF
                + "UPDATE staff SET a = printf('%.40c', 'a'), b = printf('%.40c', 'b');"
                + "CREATE TABLE wide("
                + "x".repeat(900)
                + ");");
    String plain = harness.serve("--db", file, "--no-hints").ok("inspect_schema");
    assertThat(
            harness
                .serve("--db", file, "--max-output-chars", plain.length() + 10)
                .ok("inspect_schema"))
        .isEqualTo(plain);
  }

  @Test
  void aSampledListSaysThatItMayBeIncomplete() {
    assertThat(
            marks(Harness.numbers(30_000) + "ALTER TABLE t ADD state TEXT DEFAULT 'paid';")
                .get("t"))
        .containsEntry("state", "{'paid', …}");
  }

  @Test
  void earlyUnixTimesAreNotTakenForApplesWhereLaterOnesFollow() {
    String script =
        Harness.numbers(100)
            + "ALTER TABLE t ADD made_at; UPDATE t SET made_at = 650000000 + id * 10000000;";
    assertThat(marks(script).get("t")).containsEntry("made_at", "! Unix seconds from 1970");
  }

  @Test
  void anInitialNamesATableAndValuesDecideBetweenRivals() {
    String script =
        """
        CREATE TABLE notes(id INTEGER PRIMARY KEY); CREATE TABLE notetypes(id INTEGER PRIMARY KEY);
        CREATE TABLE decks(id INTEGER PRIMARY KEY); CREATE TABLE drafts(id INTEGER PRIMARY KEY);
        CREATE TABLE cards(id INTEGER PRIMARY KEY, nid INTEGER, did INTEGER);
        INSERT INTO notes VALUES (501), (502); INSERT INTO notetypes VALUES (7);
        INSERT INTO decks VALUES (1); INSERT INTO drafts VALUES (1); INSERT INTO cards VALUES (1, 501, 1), (2, 502, 1);
        """;
    assertThat(marks(script).get("cards"))
        .containsEntry("nid", "-> notes.id (undeclared)")
        .containsEntry("did", "-> decks.id or drafts.id (undeclared)");
  }
}
