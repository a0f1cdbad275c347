package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.joining;

import dev.porthole.sql.Names;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.write.rows.Layout;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Temporary triggers that report each row of a table as it changes. They live in the connection,
 * not in the file, and SQLite runs them before the table's own.
 *
 * <p>The pre-update hook would do this job, but many builds of SQLite lack it.
 *
 * @param function the SQL function that hears the events, each with its number first
 */
record RecordingTriggers(GuardedConnection connection, Layout layout, String function) {
  /** What a trigger reports. A key follows; for an update, the old one and the new. */
  enum Event {
    WILL_UPDATE,
    WILL_DELETE,
    MAY_BE_REPLACED,
    INSERTED,
    UPDATED,
    DELETED
  }

  /** A trigger names its event by its place in this list. */
  static final List<Event> EVENTS = List.of(Event.values());

  /**
   * Creates them, with a look-up for each condition under which REPLACE deletes a row. Gives their
   * quoted names.
   */
  List<String> create(List<String> conflicts) {
    String another =
        " AND (%s) IS NOT (%s)"
            .formatted(layout.list("", layout.key()), layout.list("OLD.", layout.key()));
    return List.of(
        create("BEFORE INSERT", lookUps(conflicts, "")),
        create(
            "BEFORE UPDATE",
            report(Event.WILL_UPDATE, "OLD.", "NEW.") + ";" + lookUps(conflicts, another)),
        create("BEFORE DELETE", report(Event.WILL_DELETE, "OLD.") + ";"),
        create("AFTER INSERT", report(Event.INSERTED, "NEW.") + ";"),
        create("AFTER UPDATE", report(Event.UPDATED, "OLD.", "NEW.") + ";"),
        create("AFTER DELETE", report(Event.DELETED, "OLD.") + ";"));
  }

  private String create(String when, String body) {
    String name = Names.quote(function + " " + when);
    if (!body.isEmpty()) {
      connection.runTrusted(
          "CREATE TEMP TRIGGER %s %s ON %s BEGIN %s END"
              .formatted(name, when, layout.sqlName(), body));
    }
    return name;
  }

  private String report(Event event, String... prefixes) {
    return Stream.of(prefixes)
        .filter(_ -> !layout.key().isEmpty())
        .map(prefix -> ", " + layout.list(prefix, layout.key()))
        .collect(joining("", "SELECT " + function + "(" + EVENTS.indexOf(event), ")"));
  }

  private String lookUps(List<String> conflicts, String further) {
    // A table called "new" or "old" would hide the trigger's own.
    String alias = Set.of("new", "old").contains(Names.fold(layout.name())) ? " AS stored" : "";
    return conflicts.stream()
        .map(
            conflict ->
                report(Event.MAY_BE_REPLACED, "")
                    + " FROM %s WHERE %s;".formatted(layout.sqlName() + alias, conflict + further))
        .collect(joining());
  }
}
