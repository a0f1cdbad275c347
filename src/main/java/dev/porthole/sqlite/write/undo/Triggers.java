package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.catalog.Tokens;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Temporary triggers that report each row of a table as it changes. They live in the connection,
 * not in the file, and SQLite runs them before the table's own.
 *
 * <p>The pre-update hook would do this job, but many builds of SQLite lack it.
 */
final class Triggers {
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

  private final GuardedConnection connection;
  private final Layout layout;
  private final String function;
  private boolean findsEveryConflict = true;

  /** For a table whose events go to this SQL function, each with its number first. */
  Triggers(GuardedConnection connection, Layout layout, String function) {
    this.connection = connection;
    this.layout = layout;
    this.function = function;
  }

  /**
   * Creates them.
   *
   * @param replaces whether REPLACE may delete rows. That fires no trigger, so the rows that are in
   *     the way are looked up beforehand.
   */
  void create(Catalog catalog, boolean replaces) {
    List<String> conflicts = replaces && !layout.key().isEmpty() ? conflicts(catalog) : List.of();
    findsEveryConflict &= !replaces || !conflicts.isEmpty();
    String another =
        " AND ("
            + layout.list("", layout.key())
            + ") IS NOT ("
            + layout.list("OLD.", layout.key())
            + ")";
    create("BEFORE INSERT", lookUps(conflicts, ""));
    create(
        "BEFORE UPDATE",
        report(Event.WILL_UPDATE, "OLD.", "NEW.") + ";" + lookUps(conflicts, another));
    create("BEFORE DELETE", report(Event.WILL_DELETE, "OLD.") + ";");
    create("AFTER INSERT", report(Event.INSERTED, "NEW.") + ";");
    create("AFTER UPDATE", report(Event.UPDATED, "OLD.", "NEW.") + ";");
    create("AFTER DELETE", report(Event.DELETED, "OLD.") + ";");
  }

  /** False where a unique key depends on something that a BEFORE trigger may not see yet. */
  boolean findsEveryConflict() {
    return findsEveryConflict;
  }

  private void create(String when, String body) {
    if (!body.isEmpty()) {
      connection.runTrusted(
          "CREATE TEMP TRIGGER "
              + Names.quote(function + " " + when)
              + " "
              + when
              + " ON "
              + layout.sqlName()
              + " BEGIN "
              + body
              + " END");
    }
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
                    + " FROM "
                    + layout.sqlName()
                    + alias
                    + " WHERE "
                    + conflict
                    + further
                    + ";")
        .collect(joining());
  }

  /** For each unique key, the condition that a stored row has the new row's value. */
  private List<String> conflicts(Catalog catalog) {
    List<List<Value>> columns = Layout.pragma(connection, "table_xinfo", layout.name());
    List<String> conflicts = new ArrayList<>();
    conflicts.add(
        "(" + layout.list("", layout.key()) + ") = (" + layout.list("NEW.", layout.key()) + ")");
    for (List<Value> index : Layout.pragma(connection, "index_list", layout.name())) {
      if (index.get(2).asLong() != 0) {
        String name = index.get(1).asText();
        String sql =
            catalog.entries().stream()
                .filter(entry -> entry.type().equals("index") && entry.name().equals(name))
                .map(Entry::sql)
                .collect(joining());
        conflicts.add(conflict(name, sql, columns));
      }
    }
    return conflicts;
  }

  private String conflict(String index, String sql, List<List<Value>> columns) {
    List<Token> tokens = Dialect.SQLITE.tokens(sql);
    StringJoiner condition = new StringJoiner(" AND ");
    for (List<Value> part : Layout.keyParts(connection, index)) {
      int position = (int) part.get(1).asLong();
      String collate = " COLLATE " + Names.quote(part.get(4).asText());
      if (position >= 0) {
        String column = Names.quote(part.get(2).asText());
        condition.add(column + collate + " = NEW." + column);
        // REPLACE turns a NULL into the default after the trigger has run.
        boolean defaults =
            columns.get(position).get(3).asLong() != 0
                && !(columns.get(position).get(4) instanceof Value.Null);
        findsEveryConflict &= !defaults && !layout.generated().contains(position);
      } else {
        List<Token> term = Tokens.items(tokens).get((int) part.get(0).asLong());
        boolean ordered = term.getLast().is("asc") || term.getLast().is("desc");
        String expression =
            sql.substring(term.getFirst().start(), term.get(term.size() - (ordered ? 2 : 1)).end());
        condition.add(
            "("
                + expression
                + ")"
                + collate
                + " = (SELECT "
                + expression
                + " FROM "
                + newRow()
                + ")");
        findsEveryConflict = false;
      }
    }
    tokens.stream()
        .filter(token -> token.is("where"))
        .findFirst()
        .ifPresent(
            where -> condition.add("(" + sql.substring(where.end(), tokens.getLast().end()) + ")"));
    return condition.toString();
  }

  private String newRow() {
    return layout.columns().stream()
        .map(Names::quote)
        .map(column -> "NEW." + column + " AS " + column)
        .collect(joining(", ", "(SELECT ", ")"));
  }
}
