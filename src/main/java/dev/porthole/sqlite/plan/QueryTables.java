package dev.porthole.sqlite.plan;

import static java.util.stream.Collectors.toSet;

import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The tables that a query reaches, and the text that says how: its own and its views'. SQLite's
 * plan names a table by its alias, so this also tells which table an alias stands for.
 */
final class QueryTables {
  private final List<List<Token>> texts = new ArrayList<>();
  private final Set<Entry> relations = new LinkedHashSet<>();
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<String, Set<String>> columns = new HashMap<>();
  private final Map<String, Set<String>> meanings = new HashMap<>();
  private final Set<String> keywords;

  QueryTables(
      GuardedConnection connection, Catalog catalog, Statement statement, List<Access> accesses) {
    texts.add(statement.tokens());
    for (int i = 0; i < texts.size(); i++) {
      for (Token token : texts.get(i)) {
        catalog
            .relation(token.name())
            .filter(entry -> token.canBeName() && relations.add(entry) && entry.isView())
            .ifPresent(view -> texts.add(Dialect.SQLITE.tokens(view.sql())));
      }
    }
    keywords = texts.stream().flatMap(List::stream).map(Token::keyword).collect(toSet());
    // A column or a CTE can have a table's name; the engine knows which tables are really read.
    for (Access access : accesses) {
      if (access.action() == Access.Action.READ || access.action() == Access.Action.UPDATE) {
        catalog
            .table(connection, access.first())
            .filter(table -> table.kind() != Table.Kind.VIEW)
            .ifPresent(
                table -> {
                  tables.put(Names.fold(table.name()), table);
                  Set<String> read =
                      columns.computeIfAbsent(table.name(), _ -> new LinkedHashSet<>());
                  table.column(access.detail()).ifPresent(column -> read.add(column.name()));
                });
      }
    }
    // The authorizer is not asked about the columns of USING and NATURAL, nor about a table that
    // only they read.
    boolean implicit = has("using") || has("natural");
    for (Entry entry : relations) {
      if (implicit && !entry.isView()) {
        catalog
            .table(connection, entry.name())
            .ifPresent(table -> tables.put(Names.fold(table.name()), table));
      }
    }
    texts.forEach(this::readAliases);
  }

  private void readAliases(List<Token> tokens) {
    for (int i = 0; i < tokens.size() - 1; i++) {
      String name = Names.fold(tokens.get(i).name());
      int next = tokens.get(i + 1).is("as") && i + 2 < tokens.size() ? i + 2 : i + 1;
      boolean isCte =
          next == i + 2 && (tokens.get(next).is("(") || tokens.get(next).is("materialized"));
      boolean follows =
          i > 0
              && Stream.of("from", "join", "update", ",", "(", ".").anyMatch(tokens.get(i - 1)::is);
      if (isCte) {
        meanings.computeIfAbsent(name, _ -> new HashSet<>()).add("");
      } else if (follows && tables.containsKey(name) && tokens.get(next).canBeName()) {
        meanings
            .computeIfAbsent(Names.fold(tokens.get(next).name()), _ -> new HashSet<>())
            .add(name);
      }
    }
  }

  /** The table behind a name in the plan or a qualifier in the text, unless that is in doubt. */
  Optional<Table> resolve(String name) {
    Set<String> candidates = meanings.getOrDefault(Names.fold(name), Set.of(Names.fold(name)));
    return candidates.size() == 1
        ? Optional.ofNullable(tables.get(candidates.iterator().next()))
        : Optional.empty();
  }

  /** Whether a qualifier in the text may stand for this table. One of a view or a subquery may. */
  boolean mayMean(String qualifier, Table table) {
    return resolve(qualifier).map(table::equals).orElse(true);
  }

  Optional<Table> tableOf(QueryPlanLine line) {
    return line.source().flatMap(this::resolve);
  }

  List<Table> tables() {
    return List.copyOf(tables.values());
  }

  /** Every table and view that is named, which is enough for the query to compile. */
  Set<Entry> relations() {
    return relations;
  }

  /** The columns of a table that the query reads. */
  Set<String> columnsRead(Table table) {
    return columns.getOrDefault(table.name(), Set.of());
  }

  List<List<Token>> texts() {
    return texts;
  }

  boolean has(String keyword) {
    return keywords.contains(keyword);
  }
}
