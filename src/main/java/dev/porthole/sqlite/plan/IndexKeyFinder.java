package dev.porthole.sqlite.plan;

import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import dev.porthole.sqlite.catalog.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a query's text suggests that an index on one table could hold. These are only guesses:
 * SQLite rejects those that are no index, and ignores those that are no use.
 */
final class IndexKeyFinder {
  private static final int MAX_SUGGESTIONS = 40;
  private static final int MAX_TERM_LENGTH = 40;
  private static final Set<String> ENDS_A_LIST =
      Set.of(
          "from",
          "where",
          "group",
          "having",
          "order",
          "window",
          "limit",
          "union",
          "except",
          "intersect",
          "rows",
          "range",
          "groups");

  private final QueryTables scope;
  private final Table table;
  private final Set<List<String>> found = new LinkedHashSet<>();

  private IndexKeyFinder(QueryTables scope, Table table) {
    this.scope = scope;
    this.table = table;
  }

  /** Single columns, expressions over them, and the lists by which rows are sorted or grouped. */
  static List<List<String>> of(QueryTables scope, Table table) {
    IndexKeyFinder keys = new IndexKeyFinder(scope, table);
    // What follows FROM comes first, so that a long select list cannot crowd it out.
    for (List<Token> tokens : scope.texts()) {
      int from =
          IntStream.range(0, tokens.size())
              .filter(i -> tokens.get(i).is("from"))
              .findFirst()
              .orElse(0);
      for (int i = 0; i < tokens.size() && keys.found.size() < MAX_SUGGESTIONS; i++) {
        keys.look(tokens, (from + i) % tokens.size());
      }
    }
    if (scope.has("natural")) {
      table.columnNames().stream()
          .limit(MAX_SUGGESTIONS)
          .forEach(column -> keys.found.add(List.of(Dialect.SQLITE.spell(column))));
    }
    return List.copyOf(keys.found);
  }

  private void look(List<Token> tokens, int at) {
    Token token = tokens.get(at);
    if (token.is("by") || token.is("distinct")) {
      addList(tokens, at);
    } else if (token.kind() == Token.Kind.WORD && is(tokens, at + 1, "(")) {
      if (Dialect.SQLITE.spell(token.text()).equals(token.text()) || token.is("cast")) {
        add(tokens.subList(at, Tokens.pastGroup(tokens, at + 1)));
      }
    } else if (isColumn(tokens, at)) {
      int start = is(tokens, at - 1, ".") ? at - 2 : at;
      Optional<String> column = term(tokens.subList(start, at + 1));
      column.ifPresent(name -> found.add(List.of(name)));
      if (is(tokens, at + 1, "like")
          || is(tokens, at + 1, "collate")
          || is(tokens, at + 3, "collate")) {
        column.ifPresent(name -> found.add(List.of(name + " COLLATE NOCASE")));
      }
      if (is(tokens, at + 1, "-") && is(tokens, at + 2, ">")) {
        add(tokens.subList(start, Math.min(tokens.size(), at + (is(tokens, at + 3, ">") ? 5 : 4))));
      }
    }
  }

  private void add(List<Token> tokens) {
    term(tokens).ifPresent(term -> found.add(List.of(term)));
  }

  private void addList(List<Token> tokens, int at) {
    List<List<Token>> selected = selectList(tokens, at);
    List<String> terms = new ArrayList<>();
    for (List<Token> item : items(tokens, at + 1)) {
      List<Token> bare =
          item.stream()
              .takeWhile(token -> !Set.of("asc", "desc", "nulls").contains(token.keyword()))
              .toList();
      Optional<String> term = term(selectedAs(bare, selected));
      if (term.isEmpty()) {
        return;
      }
      terms.add(term.get() + (is(item, bare.size(), "desc") ? " DESC" : ""));
    }
    // An index is read backwards as well as forwards.
    if (terms.stream().allMatch(term -> term.endsWith(" DESC"))) {
      terms.replaceAll(term -> term.replaceFirst(" DESC$", ""));
    }
    if (!terms.isEmpty()) {
      found.add(terms);
    }
  }

  /** What an item such as {@code 1} or an alias stands for, or else the item itself. */
  private static List<Token> selectedAs(List<Token> item, List<List<Token>> selected) {
    for (int i = 0; item.size() == 1 && i < selected.size(); i++) {
      List<Token> column = selected.get(i);
      int size = column.size();
      boolean aliased =
          size > 1
              && column.getLast().canBeName()
              && (column.get(size - 2).is(")") || column.get(size - 2).canBeName());
      if (item.getFirst().is(String.valueOf(i + 1))
          || (aliased && Names.same(column.getLast().name(), item.getFirst().name()))) {
        return aliased ? column.subList(0, size - (column.get(size - 2).is("as") ? 2 : 1)) : column;
      }
    }
    return item;
  }

  private static List<List<Token>> selectList(List<Token> tokens, int from) {
    TokenCursor select = new TokenCursor(tokens, from).findBackwards(at -> at.is("select"));
    return select.is("select")
        ? items(tokens, select.index() + (select.plus(1).is("distinct") ? 2 : 1))
        : List.of();
  }

  /** The comma-separated items from here to the next clause. */
  private static List<List<Token>> items(List<Token> tokens, int from) {
    return new TokenCursor(tokens, from).items(at -> ENDS_A_LIST.contains(at.keyword()));
  }

  /** The tokens as an index term, if they name a column of this table and none of another. */
  private Optional<String> term(List<Token> tokens) {
    if (tokens.size() > MAX_TERM_LENGTH) {
      return Optional.empty();
    }
    StringBuilder sql = new StringBuilder();
    boolean usesColumn = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (i > 0 && tokens.get(i - 1).end() < token.start()) {
        sql.append(' ');
      }
      if (is(tokens, i + 1, ".")
          && token.canBeName()
          && !Character.isDigit(token.text().charAt(0))) {
        if (!scope.mayMean(token.name(), table)) {
          return Optional.empty();
        }
        i++;
      } else if (isColumn(tokens, i)) {
        usesColumn = true;
        sql.append(Dialect.SQLITE.spell(table.column(token.name()).orElseThrow().name()));
      } else {
        sql.append(token.text());
      }
    }
    return usesColumn ? Optional.of(sql.toString()) : Optional.empty();
  }

  private boolean isColumn(List<Token> tokens, int at) {
    Token token = tokens.get(at);
    return (token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.QUOTED_NAME)
        && !is(tokens, at + 1, "(")
        && !is(tokens, at + 1, ".")
        && table.column(token.name()).isPresent();
  }

  private static boolean is(List<Token> tokens, int at, String text) {
    return new TokenCursor(tokens, at).is(text);
  }
}
