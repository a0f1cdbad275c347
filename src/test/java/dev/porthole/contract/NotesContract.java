package dev.porthole.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Server;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.insight.Messy;
import dev.porthole.insight.hints.Examined;
import dev.porthole.insight.profile.Marked;
import dev.porthole.insight.profile.Profile;
import dev.porthole.sql.Trait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The corpus of misleading and sound queries. A line that ends in {@code -- TRAIT} is for dialects
 * with that trait, and one that ends in a name such as {@code -- SQLite} is in that product's own
 * SQL. One that ends in {@code -- not MySQL} is in SQL that all but that product take.
 */
interface NotesContract extends EngineFixture {
  @Test
  @Tag("slow")
  default void misleadingQueriesGetANoteWithEvidenceAndSoundOnesGetNone() {
    Examined messy = new Examined(serve(messy() + Messy.club(dialect())));
    List<String> wrong = new ArrayList<>();
    String evidence = "";
    List<String> sound = new ArrayList<>(Messy.lines("sound.txt"));
    for (String line : Messy.lines("misleading.txt")) {
      if (line.startsWith("~ ")) {
        sound.add(line.substring(2));
      } else if (line.startsWith("[")) {
        evidence = line.substring(1, line.length() - 1);
      } else if (applies(line)) {
        String notes = notesOrError(messy, sql(line));
        if (!notes.contains(evidence) || notes.contains("porthole") || notes.startsWith("!")) {
          wrong.add(line + "\n  => " + notes + "\n");
        }
      }
    }
    for (String line : sound) {
      String notes = applies(line) ? notesOrError(messy, sql(line)) : "";
      if (!notes.isEmpty()) {
        wrong.add(line + "\n  => " + notes + "\n");
      }
    }
    assertThat(wrong).isEmpty();
  }

  private boolean applies(String line) {
    String needs = line.contains(" -- ") ? line.substring(line.lastIndexOf(" -- ") + 4) : "";
    return needs.matches("[A-Z_]+")
        ? has(Trait.valueOf(needs))
        : needs.isEmpty() || needs.startsWith("not ") != needs.endsWith(dialect().product());
  }

  private static String notesOrError(Examined messy, String sql) {
    try {
      List<String> rejected = new ArrayList<>();
      String notes = String.join(" ", messy.notes(new Query(sql), _ -> {}, rejected::add));
      return rejected.isEmpty() ? notes : "!Invalid probes: " + rejected;
    } catch (Failure e) {
      return "!" + e.text();
    }
  }

  @Test
  default void noQueryOfAProfileIsInvalid() {
    List<String> rejected = new ArrayList<>();
    Deadline deadline = new Deadline(Duration.ofMinutes(5));
    List<Profile> profiles =
        inSession(
            serve(messy()),
            session ->
                session.tables().stream()
                    .map(
                        table ->
                            new Profile(
                                Examined.observed(session, _ -> {}, rejected::add),
                                table,
                                session.count(List.of(table)).getFirst(),
                                table.columns(),
                                deadline))
                    .toList());
    assertThat(profiles).isNotEmpty();
    assertThat(rejected).isEmpty();
  }

  @Test
  default void aValueIsBoundAndNeverWrittenIntoAProbe() {
    String value = "it's \\ done";
    Server server =
        serve("CREATE TABLE t(state TEXT); INSERT INTO t VALUES ('open'), ('IT''S \\ DONE')");
    List<String> rejected = new ArrayList<>();
    List<Query> sent = new ArrayList<>();
    Query query =
        new Query(
            "SELECT state FROM t WHERE state = " + dialect().placeholder(1), new Value.Text(value));
    assertThat(new Examined(server).notes(query, sent::add, rejected::add))
        .anyMatch(note -> note.contains("DONE"));
    assertThat(sent)
        .hasSizeGreaterThan(1)
        .noneMatch(probe -> probe.sql().toLowerCase(Locale.ROOT).contains("done"));
    assertThat(rejected).isEmpty();
  }

  @Test
  default void theSchemaShowsFewValuesHazardsAndUndeclaredJoins() {
    List<String> rejected = new ArrayList<>();
    Map<String, Map<String, String>> marks =
        inSession(
            serve(messy() + Messy.club(dialect())),
            session -> Marked.of(Examined.observed(session, _ -> {}, rejected::add)));
    assertThat(rejected).isEmpty();
    assertThat(marks.get("member"))
        .containsOnly(
            Map.entry("team_code", "{' AA', ' BB', ' CC'} ! some padded with spaces"),
            Map.entry("sex", "{'F', 'M'}"),
            Map.entry("paid", "{0, 1}"),
            Map.entry("role", "{'coach', 'player'}"));
    assertThat(marks.get("badge")).containsEntry("member_id", "-> member.id (undeclared)");
    assertThat(marks.get("patient"))
        .containsEntry("height", "! numbers as text")
        .containsEntry("born", "! DD.MM.YYYY")
        .doesNotContainKeys("zip", "email");
    assertThat(marks.get("visit")).containsEntry("seen_ms", "! Unix milliseconds from 1970");
    assertThat(marks.get("znote")).containsEntry("zcreated", "! seconds from 2001 (Apple)");
    assertThat(marks.get("page_view"))
        .containsEntry("seen_time", "! microseconds from 1601 (Chrome)")
        .containsEntry("safari_time", "! may be seconds from 2001 (Apple)");
  }

  @Test
  default void searchFindsTextAndUuidsInBlobs() {
    Server server = serve(Messy.club(dialect()));
    assertThat(server.ok("search", "text", "WAREHOUSE"))
        .contains("doc.body, 1 row: 'kept in the warehouse' in a BLOB");
    assertThat(server.ok("search", "text", "123E4567-E89B-12D3-A456-426614174000"))
        .contains("doc.uuid, 1 row");
    // The same UUID as .NET stores it.
    assertThat(server.ok("search", "text", "67453e12-9be8-d312-a456-426614174000"))
        .contains("doc.uuid, 1 row");
  }
}
