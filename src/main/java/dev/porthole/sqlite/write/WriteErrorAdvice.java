package dev.porthole.sqlite.write;

import static java.util.stream.Collectors.toSet;

import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.NameAdvice;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.advice.Mistake;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Explains SQLite's complaint about a write: the mistakes that only writes make, then the rest. */
record WriteErrorAdvice(Statement statement, Supplier<List<Table>> tables) {
  private static final String BROKEN_KEY = "FOREIGN KEY constraint failed";

  static final String MISMATCHED_KEY = "foreign key mismatch";

  private static final Pattern NO_COLUMN =
      Pattern.compile("no such column: (?:\"(.*)\" - should this be .*|(.*))", Pattern.DOTALL);
  private static final Pattern NOT_IN_TABLE =
      Pattern.compile("table (?:main\\.)?(.*) has no column named (.*)", Pattern.DOTALL);
  private static final int MAX_KEYS = 6;

  static Optional<String> missingColumn(SqliteException error) {
    Matcher match = NO_COLUMN.matcher(error.reason());
    return match.matches()
        ? Optional.of(match.group(match.group(1) == null ? 2 : 1))
        : Optional.empty();
  }

  /** The table, column or function that does not exist, without what qualifies it. */
  static Optional<String> missingName(SqliteException error) {
    Matcher match = NOT_IN_TABLE.matcher(error.reason());
    return missingColumn(error)
        .or(() -> match.matches() ? Optional.of(match.group(2)) : Optional.empty())
        .or(
            () ->
                Optional.of(error.reason())
                    .filter(reason -> reason.matches("(?s)no such [a-z ]+: .*"))
                    .map(reason -> reason.split(": ", 2)[1]))
        .map(name -> name.substring(name.lastIndexOf('.') + 1));
  }

  String explain(SqliteException error) {
    String reason = Wording.start(error.reason(), 300);
    Matcher notInTable = NOT_IN_TABLE.matcher(reason);
    if (notInTable.matches()) {
      return reason + "." + columnsOf(notInTable.group(1), notInTable.group(2));
    }
    if (reason.equals(BROKEN_KEY)) {
      return brokenKey();
    }
    if (reason.startsWith(MISMATCHED_KEY)) {
      return reason
          + ". The schema declares a foreign key to columns that are missing or not unique. The"
          + " owner must mend that key, or add a UNIQUE index on them.";
    }
    if (reason.endsWith("because it is a view")) {
      return reason + ". Write to its tables, which inspect_schema shows.";
    }
    Optional<String> other =
        reason.endsWith("syntax error")
            ? WriteSyntaxHints.advice(statement)
            : missingName(error).flatMap(this::referringTo);
    if (other.isPresent()) {
      return reason + ". " + other.get();
    }
    if (reason.startsWith("UNIQUE constraint failed")) {
      return reason + ". Another row has that value: update it, or add ON CONFLICT.";
    }
    if (reason.equals("datatype mismatch")) {
      return reason + ". An INTEGER PRIMARY KEY takes only whole numbers.";
    }
    if (error.code() == SqliteException.CONSTRAINT) {
      return reason
          + (reason.endsWith(".") ? "" : ".")
          + " See the table's rules and triggers with inspect_schema.";
    }
    boolean quoted =
        missingColumn(error)
            .filter(name -> statement.text().contains(Names.quote(name)))
            .isPresent();
    return new Mistake(statement.source(), tables).explain(error)
        + (quoted ? " Text goes in single quotes." : "");
  }

  /** A table that the statement does not name can be missed by a foreign key. */
  private Optional<String> referringTo(String parent) {
    Set<String> named = named();
    if (named.contains(Names.fold(parent))) {
      return Optional.empty();
    }
    String advice = " refers to it. The owner must create that table or mend the key.";
    return tables.get().stream()
        .filter(table -> named.contains(Names.fold(table.name())))
        .filter(
            table -> table.foreignKeys().stream().anyMatch(key -> Names.same(key.table(), parent)))
        .findFirst()
        .map(table -> "A foreign key of " + table.name() + advice);
  }

  private Set<String> named() {
    return statement.tokens().stream().map(token -> Names.fold(token.name())).collect(toSet());
  }

  /** SQLite does not say which key failed, so this lists those of the tables that are named. */
  String brokenKey() {
    Set<String> named = named();
    List<String> keys = new ArrayList<>();
    for (Table table : tables.get()) {
      for (ForeignKey key : table.foreignKeys()) {
        boolean asChild =
            named.contains(Names.fold(table.name()))
                && !Set.of("delete", "drop").contains(statement.verb());
        boolean asParent =
            named.contains(Names.fold(key.table())) && !statement.verb().equals("insert");
        if (asChild || asParent) {
          keys.add(table.name() + "(" + String.join(", ", key.columns()) + ") -> " + key.table());
        }
      }
    }
    return BROKEN_KEY
        + ": a row would refer to one that does not exist. Insert parents first, and delete"
        + " children first."
        + (keys.isEmpty() || keys.size() > MAX_KEYS
            ? ""
            : " Check " + String.join(", ", keys) + ".");
  }

  private String columnsOf(String table, String wrong) {
    NameAdvice names =
        new NameAdvice(Dialect.SQLITE, tables, found -> Names.same(found.name(), table));
    String near = NearNames.suggestion(wrong, names.columns());
    return near.isEmpty() ? names.listColumns() : near;
  }
}
