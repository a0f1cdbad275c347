package dev.porthole.sqlite.guard;

import static java.util.stream.Collectors.joining;

import dev.porthole.sql.Names;
import dev.porthole.sqlite.advice.Mistake;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * SQLite reads a double-quoted name that matches no column as text. Many real queries and old views
 * rely on that, and it also hides every misspelt name, so a read gets the rule and a note.
 */
final class DoubleQuotedStrings {
  private static final int MAX_NAMED = 5;

  private DoubleQuotedStrings() {}

  static Prepared compile(
      GuardedConnection connection, String sql, Mistake mistake, List<String> notes) {
    try {
      return connection.prepare(sql, false);
    } catch (SqliteException e) {
      String first = Mistake.missingColumn(e).orElseThrow(() -> e);
      List<String> names = namesReadAsText(connection, sql, first);
      Prepared statement = connection.prepare(sql, true);
      notes.add(note(names, sql, mistake));
      return statement;
    }
  }

  /** SQLite names one at a time, so each is turned into a string to find the next. */
  private static List<String> namesReadAsText(
      GuardedConnection connection, String sql, String first) {
    List<String> names = new ArrayList<>(List.of(first));
    String text = sql;
    while (names.size() < MAX_NAMED && text.contains(Names.quote(names.getLast()))) {
      text = text.replace(Names.quote(names.getLast()), Names.literal(names.getLast()));
      try (Prepared _ = connection.prepare(text, false)) {
        break;
      } catch (SqliteException e) {
        Optional<String> next =
            Mistake.missingColumn(e).filter(name -> sql.contains(Names.quote(name)));
        if (next.isEmpty()) {
          break;
        }
        names.add(next.get());
      }
    }
    return names;
  }

  private static String note(List<String> names, String sql, Mistake mistake) {
    String listed =
        names.stream().map(name -> Names.quote(Wording.start(name, 60))).collect(joining(", "));
    if (!sql.contains(Names.quote(names.getFirst()))) {
      return "A view's " + listed + " names no column and was read as text.";
    }
    String near = names.stream().map(mistake::nearColumns).distinct().collect(joining());
    return listed
        + (names.size() == 1 ? " names no column and was" : " name no column and were")
        + " read as text."
        + (near.isEmpty() ? " Write text in single quotes." : near);
  }
}
