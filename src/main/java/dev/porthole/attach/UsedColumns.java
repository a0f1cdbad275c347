package dev.porthole.attach;

import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The tables and columns of an attached database that a query may use, judged by its words. In
 * doubt a column counts as used, since a copy that lacked it could change the result in silence.
 */
final class UsedColumns {
  private static final Set<String> WHOLE_ROW_WORDS =
      Set.of(
          "natural",
          "columns",
          "describe",
          "summarize",
          "show",
          "table",
          "pivot",
          "unpivot",
          "pivot_wider",
          "pivot_longer",
          "pragma");
  private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "in", "desc", "(", ",");
  private static final Set<String> AFTER_TABLE =
      Set.of(
          "where",
          "join",
          "inner",
          "left",
          "right",
          "full",
          "cross",
          "on",
          "using",
          "group",
          "order",
          "having",
          "limit",
          "union",
          "intersect",
          "except");
  private static final Set<String> CLAUSES =
      Set.of("select", "from", "where", "by", "having", "union", "intersect", "except");
  private static final Set<String> BEFORE_STAR = Set.of("select", "distinct", "all", ",", ".", "(");
  private static final Set<String> AFTER_STAR =
      Set.of(
          "from", "exclude", "replace", "rename", "like", "ilike", "glob", "similar", "not", ",",
          ")");

  private final List<Token> tokens;

  private final Map<String, List<TokenCursor>> names = new HashMap<>();
  private final boolean wholeRows;

  UsedColumns(String sql, Dialect dialect) {

    tokens = dialect.tokens(sql);
    boolean whole = false;
    for (TokenCursor at = new TokenCursor(tokens, 0); at.exists(); at = at.plus(1)) {
      if (tokens.get(at.index()).canBeName()) {
        names.computeIfAbsent(name(at), _ -> new ArrayList<>()).add(at);
      }
      whole = whole || readsWholeRows(at);
    }
    wholeRows = whole;
  }

  /** By table, in the catalog's spelling and order. A table that is used has at least one. */
  Map<String, List<String>> of(String schema, List<Table> tables) {
    Map<String, List<String>> used = new LinkedHashMap<>();
    boolean catalog =
        Stream.of("sqlite_master", "sqlite_schema")
            .flatMap(name -> mentions(name).stream())
            .anyMatch(at -> at.plus(-1).is(".") && isTable(at, schema));
    for (Table table : tables) {
      List<TokenCursor> uses =
          mentions(table.name()).stream().filter(at -> isTable(at, schema)).toList();
      if (!uses.isEmpty() || catalog) {
        boolean whole =
            wholeRows || catalog || uses.stream().anyMatch(at -> isUsedWhole(at, table));
        List<String> columns =
            table.columnNames().stream()
                .filter(column -> whole || !mentions(column).isEmpty())
                .toList();
        used.put(
            table.name(),
            columns.isEmpty() ? table.columnNames().stream().limit(1).toList() : columns);
      }
    }
    return used;
  }

  boolean mentionsRowid() {
    return names.containsKey("rowid") || names.containsKey("_rowid_");
  }

  private List<TokenCursor> mentions(String name) {
    return names.getOrDefault(Names.fold(name), List.of());
  }

  private boolean readsWholeRows(TokenCursor at) {
    if (at.is("*")) {
      boolean counts = at.plus(-2).is("count") && at.plus(-1).is("(") && at.plus(1).is(")");
      return !counts
          && (BEFORE_STAR.contains(text(at.plus(-1)))
              || AFTER_STAR.contains(text(at.plus(1)))
              || at.plus(1).is(";")
              || !at.plus(1).exists());
    }
    if (at.is("from") && !at.plus(-1).is("distinct")) {
      TokenCursor start = clause(at);
      return !start.is("select")
          && !(start.is("(") && text(start.plus(-1)).matches("extract|trim|substring|overlay"));
    }
    return at.is("#")
        || WHOLE_ROW_WORDS.contains(at.keyword())
        || at.keyword().startsWith("pragma_")
        || (at.is("desc") && (at.index() == 0 || at.plus(-1).is(";")));
  }

  /** The keyword or parenthesis that starts the clause around a token. */
  private static TokenCursor clause(TokenCursor at) {
    return at.plus(-1)
        .findBackwards(
            before ->
                before.is(";")
                    || (CLAUSES.contains(before.keyword()) && !before.plus(-1).is("distinct")));
  }

  private boolean isTable(TokenCursor at, String schema) {
    if (at.plus(-1).is(".")) {
      return name(at.plus(-2)).equals(Names.fold(schema));
    }
    String before = text(at.plus(-1));
    return (WHOLE_ROW_WORDS.contains(before) || BEFORE_TABLE.contains(before))
        && !at.plus(1).is(".")
        && !at.plus(1).is("(")
        && !(before.equals(",") && !clause(at).is("from") && !clause(at).is("("));
  }

  /**
   * As in {@code t(a, b)}, which names columns by position, or {@code t.to_json()}, of a whole row.
   */
  private boolean isUsedWhole(TokenCursor at, Table table) {
    TokenCursor start = at.plus(-1).is(".") ? at.plus(-2) : at;
    TokenCursor next = at.plus(at.plus(1).is("as") ? 2 : 1);
    boolean aliased =
        next.exists()
            && tokens.get(next.index()).canBeName()
            && (at.plus(1).is("as") || !AFTER_TABLE.contains(next.keyword()));
    // In "o: shop.orders" the alias comes first.
    TokenCursor alias = start.plus(-1).is(":") ? start.plus(-2) : aliased ? next : at;
    return start.plus(-1).is("in")
        || clause(start).is("(")
        || (aliased && next.plus(1).is("("))
        || (table.column(name(alias)).isEmpty()
            && mentions(name(alias)).stream()
                .anyMatch(
                    use ->
                        use.index() != alias.index()
                            && use.index() != at.index()
                            && (!use.plus(1).is(".") || use.plus(3).is("("))
                            && !use.plus(-1).is("as")));
  }

  private String name(TokenCursor at) {
    return at.exists() ? Names.fold(tokens.get(at.index()).name()) : "";
  }

  private String text(TokenCursor at) {
    return at.exists() ? Names.fold(tokens.get(at.index()).text()) : "";
  }
}
