package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.policy.Policy;
import dev.porthole.policy.Protection;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A table or view that may be seen, as it is stored.
 *
 * @param protections of the columns that have one, by folded name
 */
record Relation(Table table, Map<String, Protection> protections, Mentions definition) {
  static Relation under(Policy policy, Table table) {
    Map<String, Protection> protections = new HashMap<>();
    for (Column column : table.columns()) {
      Protection protection = policy.protection(table.name(), column.name());
      if (protection != Protection.NONE) {
        protections.put(Names.fold(column.name()), protection);
      }
    }
    boolean spreading = !protections.isEmpty();
    while (spreading) {
      spreading = false;
      for (Column column : table.columns()) {
        if (formula(column).hasAny(protections.keySet())) {
          // Even masked, its NULLs and its equal values would tell of the column it comes from.
          spreading |=
              protections.put(Names.fold(column.name()), Protection.HIDE) != Protection.HIDE;
        }
      }
    }
    return new Relation(table, Map.copyOf(protections), Mentions.in(table.ddl()));
  }

  private static Mentions formula(Column column) {
    return Mentions.of(
        column.traits().stream()
            .map(Dialect.SQLITE::tokens)
            .filter(tokens -> tokens.getFirst().is("as"))
            .flatMap(List::stream));
  }

  String key() {
    return Names.fold(table.name());
  }

  String quoted() {
    return Names.quote(table.name());
  }

  boolean isView() {
    return table.kind() == Table.Kind.VIEW;
  }

  boolean isVirtual() {
    return table.kind() == Table.Kind.VIRTUAL_TABLE;
  }

  boolean isProtected() {
    return !protections.isEmpty();
  }

  Protection protection(String column) {
    return protections.getOrDefault(Names.fold(column), Protection.NONE);
  }

  /** The names of the columns that are not hidden. */
  List<String> columns() {
    return table.columnNames().stream()
        .filter(name -> protection(name) != Protection.HIDE)
        .toList();
  }

  /** Those names in parentheses, as SQL. */
  String columnList() {
    return columns().stream().map(Names::quote).collect(joining(", ", "(", ")"));
  }

  List<String> hiddenColumns() {
    return table.columnNames().stream()
        .filter(name -> protection(name) == Protection.HIDE)
        .toList();
  }

  /** A key of one column may be the rowid under another name. */
  boolean rowidMayBeProtected() {
    return table.primaryKey().size() == 1
        && protection(table.primaryKey().getFirst()) != Protection.NONE;
  }
}
