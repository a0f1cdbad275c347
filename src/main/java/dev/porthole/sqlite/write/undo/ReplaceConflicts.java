package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.catalog.Tokens;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.write.rows.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * REPLACE fires no trigger for the rows that it deletes, so this says how to find them beforehand.
 */
final class ReplaceConflicts {
  /**
   * How to find one table's.
   *
   * @param conditions for each unique key, that a stored row has the value of a trigger's NEW row
   * @param complete false where the row that is stored may differ from what a BEFORE trigger sees
   */
  record ConflictLookup(List<String> conditions, boolean complete) {}

  private final GuardedConnection connection;
  private final Catalog catalog;
  private final boolean replaces;
  private final boolean random;

  /** REPLACE can come from the statement, a table's conflict clause or a trigger. */
  ReplaceConflicts(
      GuardedConnection connection, Catalog catalog, Statement statement, List<Entry> written) {
    this.connection = connection;
    this.catalog = catalog;
    List<Token> tokens = new ArrayList<>(statement.tokens());
    for (Entry entry : written) {
      tokens.addAll(tokens(entry));
      catalog.attachedTo(entry, "trigger").forEach(trigger -> tokens.addAll(tokens(trigger)));
    }
    replaces =
        IntStream.range(0, tokens.size() - 1)
            .anyMatch(i -> tokens.get(i).is("replace") && !tokens.get(i + 1).is("("));
    // SQLite works a new rowid out twice: for BEFORE triggers, and again for the row.
    random = tokens.stream().anyMatch(token -> Names.fold(token.name()).startsWith("random"));
  }

  boolean mayReplace() {
    return replaces;
  }

  ConflictLookup of(Entry table, Layout layout) {
    if (!replaces || layout.key().isEmpty()) {
      return new ConflictLookup(List.of(), !replaces);
    }
    List<String> conditions = new ArrayList<>();
    conditions.add(
        "(" + layout.list("", layout.key()) + ") = (" + layout.list("NEW.", layout.key()) + ")");
    boolean complete =
        !random
            && catalog.attachedTo(table, "trigger").stream()
                .noneMatch(ReplaceConflicts::writesBefore);
    List<List<Value>> columns = connection.pragma("table_xinfo", layout.name());
    for (List<Value> index : connection.pragma("index_list", layout.name())) {
      if (index.get(2).asLong() != 0) {
        String name = index.get(1).asText();
        String sql =
            catalog.attachedTo(table, "index").stream()
                .filter(entry -> entry.name().equals(name))
                .map(Entry::sql)
                .collect(joining());
        List<List<Value>> parts = Layout.keyParts(connection, name);
        conditions.add(condition(layout, sql, parts));
        complete &=
            parts.stream()
                .map(part -> (int) part.get(1).asLong())
                .allMatch(position -> position >= 0 && isStoredAsGiven(columns.get(position)));
      }
    }
    return new ConflictLookup(conditions, complete);
  }

  /**
   * The owner's BEFORE triggers run after the look-up, and can change the row or its neighbours.
   */
  private static boolean writesBefore(Entry trigger) {
    List<String> words = tokens(trigger).stream().map(Token::keyword).toList();
    int body = Math.max(0, words.indexOf("begin"));
    return !words.subList(0, body).contains("after")
        && words.stream()
            .skip(body)
            .anyMatch(Set.of("insert", "update", "delete", "replace")::contains);
  }

  /** Not a generated column, nor one whose NULL is turned into its default by REPLACE. */
  private static boolean isStoredAsGiven(List<Value> column) {
    return column.get(6).asLong() == 0
        && (column.get(3).asLong() == 0 || column.get(4) instanceof Value.Null);
  }

  private static String condition(Layout layout, String sql, List<List<Value>> parts) {
    List<Token> tokens = Dialect.SQLITE.tokens(sql);
    StringJoiner condition = new StringJoiner(" AND ");
    for (List<Value> part : parts) {
      String equals = " COLLATE " + Names.quote(part.get(4).asText()) + " = ";
      if (part.get(1).asLong() >= 0) {
        String column = Names.quote(part.get(2).asText());
        condition.add(column + equals + "NEW." + column);
      } else {
        List<Token> term = Tokens.items(tokens).get((int) part.get(0).asLong());
        boolean ordered = term.getLast().is("asc") || term.getLast().is("desc");
        String expression =
            sql.substring(term.getFirst().start(), term.get(term.size() - (ordered ? 2 : 1)).end());
        condition.add(
            "(%s)%s(SELECT %s FROM %s)"
                .formatted(expression, equals, expression, newRow(layout, term)));
      }
    }
    tokens.stream()
        .filter(token -> token.is("where"))
        .findFirst()
        .ifPresent(
            where -> condition.add("(" + sql.substring(where.end(), tokens.getLast().end()) + ")"));
    return condition.toString();
  }

  /** The columns of NEW that an expression names, if any, as a table. */
  private static String newRow(Layout layout, List<Token> expression) {
    return layout.positions(expression.stream().map(Token::name).toList()).stream()
        .distinct()
        .map(position -> Names.quote(layout.columns().get(position)))
        .map(column -> ", NEW." + column + " AS " + column)
        .collect(joining("", "(SELECT NULL", ")"));
  }

  private static List<Token> tokens(Entry entry) {
    return Dialect.SQLITE.tokens(entry.sql());
  }
}
