package dev.porthole.database.schema;

import dev.porthole.sql.Names;
import java.util.List;
import java.util.Optional;

/**
 * A table or view.
 *
 * @param name as answers and arguments give it, such as {@code Order Details} or {@code
 *     sales.lines}
 * @param sqlName as a query spells it, quoted where needed
 * @param traits other facts of the definition, as SQL: {@code WITHOUT ROWID}, {@code CHECK (...)}
 * @param ddl the CREATE statement, with no closing semicolon
 * @param problem why it cannot be read, or empty
 */
public record Table(
    String name,
    String sqlName,
    Kind kind,
    String description,
    List<Column> columns,
    List<String> primaryKey,
    List<ForeignKey> foreignKeys,
    List<Index> indexes,
    List<Trigger> triggers,
    List<String> traits,
    String ddl,
    String problem) {

  /** The kind of relation. */
  public enum Kind {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW,
    VIRTUAL_TABLE,
    FOREIGN_TABLE
  }

  /** A trigger and its CREATE statement. */
  public record Trigger(String name, String ddl) {}

  /** A column by its exact name, or else in any letter case. */
  public Optional<Column> column(String wanted) {
    return columns.stream()
        .filter(column -> column.name().equals(wanted))
        .findFirst()
        .or(() -> columns.stream().filter(column -> Names.same(column.name(), wanted)).findFirst());
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /** The same table with other descriptions. */
  public Table described(String words, List<Column> describedColumns) {
    return new Table(
        name,
        sqlName,
        kind,
        words,
        describedColumns,
        primaryKey,
        foreignKeys,
        indexes,
        triggers,
        traits,
        ddl,
        problem);
  }
}
