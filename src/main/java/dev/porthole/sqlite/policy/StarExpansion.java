package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * Writes out the columns of a {@code *} and of a natural join, which would otherwise take in the
 * rowid column of a masking view. Names come from a schema-only copy. The reading of the SQL is
 * only a guess, so the result is used only if SQLite compiles it to the same program.
 */
final class StarExpansion {
  private static final Set<String> AFTER_FROM =
      Set.of(
          "where", "group", "having", "window", "order", "limit", "union", "except", "intersect");
  private static final Set<String> JOIN_WORDS =
      Set.of("natural", "left", "right", "full", "outer", "inner", "cross", "join");

  /** An EXPLAIN row's opcode and operands, without the comment after them. */
  private static final int INSTRUCTION_COLUMNS = 7;

  private final GuardedConnection schemaCopy;
  private final Set<String> tables;
  private final String sql;
  private final List<Token> tokens;

  /** New text by the index of the token that it replaces. */
  private final NavigableMap<Integer, String> edits = new TreeMap<>();

  private StarExpansion(GuardedConnection schemaCopy, Set<String> tables, String sql) {
    this.schemaCopy = schemaCopy;
    this.tables = tables;
    this.sql = sql;
    this.tokens = Dialect.SQLITE.tokens(sql);
  }

  /**
   * The same SELECT with its columns written out, or unchanged if that cannot be proved the same.
   *
   * @param tables the folded names of those that no {@code *} may read
   */
  static String rewrite(GuardedConnection schemaCopy, Set<String> tables, String sql) {
    try {
      String rewritten = new StarExpansion(schemaCopy, tables, sql).rewritten();
      return program(schemaCopy, rewritten).equals(program(schemaCopy, sql)) ? rewritten : sql;
    } catch (SqliteException e) {
      if (e.code() != SqliteException.ERROR) {
        throw e;
      }
      return sql;
    }
  }

  static List<String> headings(GuardedConnection schemaCopy, String select) {
    try (Prepared statement = schemaCopy.prepare(select, true)) {
      return statement.columnNames();
    }
  }

  private static List<List<Value>> program(GuardedConnection schemaCopy, String select) {
    List<List<Value>> instructions = new ArrayList<>();
    try (Prepared statement = schemaCopy.prepare("EXPLAIN " + select, true)) {
      while (statement.step()) {
        instructions.add(Values.row(statement, Integer.MAX_VALUE).subList(0, INSTRUCTION_COLUMNS));
      }
    }
    return instructions;
  }

  private String rewritten() {
    visit(0, List.of());
    StringBuilder text = new StringBuilder(sql);
    edits
        .descendingMap()
        .forEach((at, edit) -> text.replace(tokens.get(at).start(), tokens.get(at).end(), edit));
    return text.toString();
  }

  /** Visits the tokens from here to their closing parenthesis, given the WITH lists around them. */
  private void visit(int start, List<String> outerCtes) {
    List<String> ctes = new ArrayList<>(outerCtes);
    if (start < tokens.size() && tokens.get(start).is("with")) {
      int first = start + (tokens.get(start + 1).is("recursive") ? 2 : 1);
      ctes.add(text(first, next(first, at -> isOneOf(at, Set.of("select", "values")))));
    }
    for (int at : level(start)) {
      if (tokens.get(at).is("(")) {
        visit(at + 1, ctes);
      } else if (tokens.get(at).is("select")) {
        visitSelect(at, ctes.isEmpty() ? "" : "WITH " + String.join(", ", ctes) + " ");
      }
    }
  }

  private void visitSelect(int select, String with) {
    int end = next(select, at -> isOneOf(at, AFTER_FROM));
    int from = next(select, at -> tokens.get(at).is("from") && !tokens.get(at - 1).is("distinct"));
    if (from >= end) {
      return;
    }
    boolean readsTable =
        tokens.subList(from, end).stream()
            .anyMatch(token -> tables.contains(Names.fold(token.name())));
    for (int at : level(select)) {
      Token before = tokens.get(Math.max(0, at - 1));
      if (at > from && at < end && isOneOf(at, Set.of("natural"))) {
        writeUsing(with, from + 1, at, end);
      } else if (at < from && readsTable && tokens.get(at).is("*")) {
        if (before.is(".")) {
          String qualifier = tokens.get(at - 2).text() + ".";
          edits.put(
              at,
              columns(with, qualifier, from + 1, end).stream()
                  .map(name -> selected("", name))
                  .collect(joining(", " + qualifier, "", " ")));
        } else if (before.is(",") || isOneOf(at - 1, Set.of("select", "distinct", "all"))) {
          edits.put(at, " " + allColumns(with, from + 1, end) + " ");
        }
      }
    }
  }

  private void writeUsing(String with, int from, int natural, int end) {
    int operator = natural;
    while (isOneOf(operator - 1, JOIN_WORDS)) {
      operator--;
    }
    int right = next(natural, at -> !isOneOf(at, JOIN_WORDS));
    int after = next(right, at -> at == end || tokens.get(at).is(",") || isOneOf(at, JOIN_WORDS));
    if (operator <= from || after <= right) {
      return;
    }
    List<String> left = columns(with, "", from, operator).stream().map(Names::fold).toList();
    String shared =
        columns(with, "", right, after).stream()
            .filter(name -> left.contains(Names.fold(name)))
            .map(Names::quote)
            .collect(joining(", "));
    edits.put(natural, " ");
    if (!shared.isEmpty()) {
      edits.put(after - 1, tokens.get(after - 1).text() + " USING (" + shared + ") ");
    }
  }

  /** A column that USING has merged goes without a qualifier, as SQLite itself writes it. */
  private String allColumns(String with, int from, int end) {
    Map<String, List<String>> sources = sources(with, from, end);
    List<String> names = columns(with, "", from, end);
    List<String> folded = names.stream().map(Names::fold).toList();
    List<String> list = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = folded.get(i);
      List<String> owners =
          sources.entrySet().stream()
              .filter(source -> source.getValue().contains(name))
              .map(Map.Entry::getKey)
              .toList();
      int count = Collections.frequency(folded, name);
      int earlier = Collections.frequency(folded.subList(0, i), name);
      boolean bare = owners.size() < count || (count == 1 && owners.size() > 1);
      int owner = earlier == 0 ? 0 : owners.size() - count + earlier;
      list.add(selected(bare ? "" : owners.get(owner), names.get(i)));
    }
    return String.join(", ", list);
  }

  /** The folded columns of each table or alias in a FROM clause, by its qualifier. */
  private Map<String, List<String>> sources(String with, int from, int end) {
    Map<String, List<String>> sources = new LinkedHashMap<>();
    for (int at : level(from)) {
      if (at < end && tokens.get(at).canBeName() && !isOneOf(at, JOIN_WORDS)) {
        try {
          sources.computeIfAbsent(
              Names.quote(Names.fold(tokens.get(at).name())) + ".",
              qualifier -> columns(with, qualifier, from, end).stream().map(Names::fold).toList());
        } catch (SqliteException e) {
          // Any other error than that this word is no alias.
          if (e.code() != SqliteException.ERROR) {
            throw e;
          }
        }
      }
    }
    return sources;
  }

  /** ORDER BY finds the columns of a {@code *} by name, as if each had an alias. */
  private static String selected(String qualifier, String name) {
    return qualifier + Names.quote(name) + " AS " + Names.quote(name);
  }

  private List<String> columns(String with, String qualifier, int from, int end) {
    return headings(schemaCopy, with + "SELECT " + qualifier + "* FROM " + text(from, end));
  }

  /** The indexes of the tokens at this one's depth, up to the parenthesis that closes it. */
  private int[] level(int start) {
    return new TokenCursor(tokens, start).siblings().mapToInt(TokenCursor::index).toArray();
  }

  /** The first token at this depth that passes a test, or else where the depth ends. */
  private int next(int start, IntPredicate test) {
    return new TokenCursor(tokens, start).find(at -> test.test(at.index())).index();
  }

  /** After a dot, a keyword is a column's name. */
  private boolean isOneOf(int at, Set<String> keywords) {
    return keywords.contains(tokens.get(at).keyword()) && (at == 0 || !tokens.get(at - 1).is("."));
  }

  private String text(int from, int end) {
    return from >= end ? "" : sql.substring(tokens.get(from).start(), tokens.get(end - 1).end());
  }
}
