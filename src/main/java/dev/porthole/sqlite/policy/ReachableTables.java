package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.policy.definition.Mentions;
import dev.porthole.sqlite.policy.definition.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The visible tables and views that some SQL could use, directly or through views.
 *
 * @param mentions of the SQL and of those views
 * @param rewritten the SELECTs to use in place of some views' own, by the view's key
 */
record ReachableTables(List<Relation> relations, Mentions mentions, Map<String, String> rewritten) {
  static ReachableTables of(Mentions start, Map<String, Relation> visible) {
    Set<String> words = new HashSet<>(start.words());
    Deque<String> waiting = new ArrayDeque<>(words);
    List<Relation> found = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Relation relation = visible.get(waiting.remove());
      if (relation != null) {
        found.add(relation);
        if (relation.isView() || relation.isVirtual()) {
          relation.definition().words().stream().filter(words::add).forEach(waiting::add);
        }
      }
    }
    found.sort(
        Comparator.comparing((Relation relation) -> relation.table().kind())
            .thenComparing(Relation::key));
    return new ReachableTables(found, new Mentions(words), Map.of());
  }

  boolean isProtected() {
    return relations.stream().anyMatch(Relation::isProtected);
  }

  /**
   * What a temporary view of the same name stands in for: each protected table, and then each view
   * too, since a stored view would read past those.
   */
  List<Relation> replaced() {
    return isProtected()
        ? relations.stream().filter(each -> each.isView() || each.isProtected()).toList()
        : List.of();
  }

  /**
   * The SQL as it must be for the masking views: with {@code temp} for {@code main} before their
   * names, and without an INDEXED BY, which a view cannot have. No position moves.
   */
  String redirect(String sql) {
    Set<String> replaced = replaced().stream().map(Relation::key).collect(toSet());
    if (replaced.isEmpty() || !mentions.hasAny(List.of("main", "indexed"))) {
      return sql;
    }
    StringBuilder text = new StringBuilder(sql);
    List<Token> tokens = Dialect.SQLITE.tokens(sql);
    for (int i = 0; i + 2 < tokens.size(); i++) {
      Token first = tokens.get(i);
      Token last = tokens.get(i + 2);
      if (first.canBeName()
          && Names.same(first.name(), "main")
          && tokens.get(i + 1).is(".")
          && replaced.contains(Names.fold(last.name()))) {
        int start = first.start() + (first.kind() == Token.Kind.WORD ? 0 : 1);
        text.replace(start, start + "main".length(), "temp");
      } else if (first.is("indexed") && tokens.get(i + 1).is("by") && isOpenIndex(last.name())) {
        text.replace(first.start(), last.end(), " ".repeat(last.end() - first.start()));
      }
    }
    return text.toString();
  }

  /** Whether a protected table has an index of this name that involves nothing protected. */
  private boolean isOpenIndex(String name) {
    return relations.stream()
        .filter(Relation::isProtected)
        .flatMap(table -> table.openIndexes().stream())
        .anyMatch(index -> !index.name().isEmpty() && Names.same(index.name(), name));
  }

  /** A view's SELECT as it must be for the masking views. */
  String selectOf(Relation view) {
    String ddl = view.table().ddl();
    List<Token> tokens = Dialect.SQLITE.tokens(ddl);
    Token as = tokens.stream().filter(token -> token.is("as")).findFirst().orElseThrow();
    return rewritten.getOrDefault(
        view.key(), redirect(ddl.substring(as.end(), tokens.getLast().end())));
  }

  /** What follows a view's name in its temporary copy, which masks what rules name on the view. */
  String copyOf(Relation view) {
    String select = selectOf(view);
    String columns = view.columns().stream().map(Names::quote).collect(joining(", ", "(", ")"));
    if (!view.isProtected()) {
      return columns + " AS " + select;
    }
    String masked =
        view.columns().stream()
            .map(name -> MaskExpressions.apply(view.protection(name), Names.quote(name)))
            .collect(joining(", "));
    return "%s AS WITH porthole_view%s AS (%s) SELECT %s FROM porthole_view"
        .formatted(columns, columns, select, masked);
  }
}
