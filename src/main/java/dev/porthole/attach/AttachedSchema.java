package dev.porthole.attach;

import static java.util.stream.Collectors.toSet;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An attached database as one query sees it.
 *
 * @param all its tables, for advice on a misspelt name
 * @param present those that the query's engine has, with the columns that it has
 * @param filtered the names of those of which row security hides rows
 */
record AttachedSchema(
    String name,
    List<Table> all,
    List<Table> present,
    List<String> notes,
    Set<String> filtered,
    Object version) {
  /**
   * Under its qualified name. A view counts as a table, as its definition is for another schema.
   */
  Optional<Table> table(String wanted, Dialect dialect) {
    return present.stream()
        .filter(table -> Names.same(table.name(), wanted))
        .findFirst()
        .map(
            table ->
                new Table(
                    name + "." + table.name(),
                    dialect.spell(name) + "." + dialect.spell(table.name()),
                    Table.Kind.TABLE,
                    "",
                    table.columns().stream().map(column -> typedIn(dialect, column)).toList(),
                    table.primaryKey(),
                    table.foreignKeys().stream()
                        .filter(key -> has(key.table(), key.targets()))
                        .map(
                            key ->
                                new ForeignKey(
                                    key.columns(), name + "." + key.table(), key.targets(), ""))
                        .toList(),
                    table.indexes(),
                    List.of(),
                    List.of(),
                    "",
                    table.problem()));
  }

  private boolean has(String table, List<String> columns) {
    return present.stream()
        .anyMatch(other -> other.name().equals(table) && other.columnNames().containsAll(columns));
  }

  private static Column typedIn(Dialect dialect, Column column) {
    return new Column(
        column.name(),
        column.type(),
        dialect.family(column.type()),
        column.notNull(),
        "",
        column.traits(),
        "",
        column.masked());
  }

  /** A table with only these columns, and the keys that they make up. */
  static Table withColumns(Table table, List<Column> columns) {
    Set<String> names = columns.stream().map(Column::name).collect(toSet());
    return new Table(
        table.name(),
        table.sqlName(),
        table.kind(),
        "",
        columns,
        names.containsAll(table.primaryKey()) ? table.primaryKey() : List.of(),
        table.foreignKeys().stream().filter(key -> names.containsAll(key.columns())).toList(),
        table.indexes().stream()
            .filter(index -> index.unique() && names.containsAll(index.columns()))
            .toList(),
        List.of(),
        List.of(),
        "",
        "");
  }
}
