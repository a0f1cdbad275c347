package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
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
 */
record Scope(List<Relation> relations, Mentions mentions) {
  static Scope of(Mentions start, Map<String, Relation> visible) {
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
    return new Scope(found, new Mentions(words));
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

  /** The SQL with {@code temp} for {@code main} before what is replaced. No position moves. */
  String redirect(String sql) {
    Set<String> replaced = replaced().stream().map(Relation::key).collect(toSet());
    if (replaced.isEmpty() || !mentions.has("main")) {
      return sql;
    }
    StringBuilder text = new StringBuilder(sql);
    List<Token> tokens = Dialect.SQLITE.tokens(sql);
    for (int i = 0; i + 2 < tokens.size(); i++) {
      Token schema = tokens.get(i);
      if (schema.canBeName()
          && Names.same(schema.name(), "main")
          && tokens.get(i + 1).is(".")
          && replaced.contains(Names.fold(tokens.get(i + 2).name()))) {
        int start = schema.start() + (schema.kind() == Token.Kind.WORD ? 0 : 1);
        text.replace(start, start + "main".length(), "temp");
      }
    }
    return text.toString();
  }

  /** What follows a view's name in its temporary copy, which masks what rules name on the view. */
  String copyOf(Relation view) {
    String ddl = view.table().ddl();
    List<Token> tokens = Dialect.SQLITE.tokens(ddl);
    Token as = tokens.stream().filter(token -> token.is("as")).findFirst().orElseThrow();
    String select = redirect(ddl.substring(as.end(), tokens.getLast().end()));
    String columns = view.columnList();
    if (!view.isProtected()) {
      return columns + " AS " + select;
    }
    return columns
        + " AS WITH porthole_view"
        + columns
        + " AS ("
        + select
        + ") SELECT "
        + view.columns().stream()
            .map(name -> Masks.apply(view.protection(name), Names.quote(name)))
            .collect(joining(", "))
        + " FROM porthole_view";
  }
}
