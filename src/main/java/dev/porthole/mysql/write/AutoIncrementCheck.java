package dev.porthole.mysql.write;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.mysql.guard.BoundSql;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Token;
import java.util.List;
import java.util.Optional;

/**
 * A rollback does not take AUTO_INCREMENT back, so the keys of a preview move the application's.
 */
final class AutoIncrementCheck {
  private static final List<String> TYPES = List.of("tinyint", "smallint", "mediumint", "int");

  private final MySqlConnection connection;
  private final Table table;
  private final Column key;
  private final double before;

  private AutoIncrementCheck(MySqlConnection connection, Table table, Column key) {
    this.connection = connection;
    this.table = table;
    this.key = key;
    before = highestStored();
  }

  /** For a statement that is about to run. Throws if it would use up most keys. */
  static Optional<AutoIncrementCheck> before(
      MySqlConnection connection, Table table, WriteShape shape) {
    return table.columns().stream()
        .filter(column -> column.traits().contains("AUTO_INCREMENT"))
        .filter(column -> shape.inserts() || shape.assigns(List.of(column.name())))
        .findFirst()
        .map(column -> new AutoIncrementCheck(connection, table, column).requireRoom(shape));
  }

  private AutoIncrementCheck requireRoom(WriteShape shape) {

    int bytes = TYPES.indexOf(key.type().replaceFirst("\\W.*", "")) + 1;
    double last =
        Math.pow(2, (bytes == 0 ? 64 : 8 * bytes) - (key.type().contains("unsigned") ? 0 : 1));
    if (highestGiven(shape) > Math.max((before + last) / 2, before + shape.tuples().size())) {
      throw Failure.blocked(
          "this cannot be previewed: its %s would use up most of %s's AUTO_INCREMENT values, and a rollback does not give them back. Leave that column out, or use a smaller value."
              .formatted(key.name(), table.sqlName()));
    }
    return this;
  }

  /** After the statement, if it has skipped keys. */
  Optional<String> note(long rows) {
    return Optional.of(
            "New rows of %1$s are now numbered after this preview's highest %2$s. ALTER TABLE %1$s AUTO_INCREMENT = 1 takes that back."
                .formatted(table.sqlName(), key.name()))
        .filter(_ -> highestStored() > before + rows + 100);
  }

  private double highestGiven(WriteShape shape) {
    List<List<Token>> values =
        shape.valuesOf(table, key.name()).stream()
            .filter(
                value -> !value.isEmpty() && !value.getFirst().keyword().matches("default|null"))
            .toList();
    int position = shape.position(table, key.name());
    BoundSql listed = shape.bound().start("SELECT greatest(0, 0");
    values.forEach(value -> listed.add(", coalesce((").add(value).add(") + 0, 0)"));
    // A function among them may write.
    connection.execute("SAVEPOINT judging");
    try {
      return position >= 0 && shape.source().isPresent()
          ? highest(shape.source().get().query(), position)
          : highest(
              (shape.inserts() || values.isEmpty()
                      ? listed.add(")")
                      : shape.chosen("", values.getLast()))
                  .query(),
              0);
    } catch (Failure e) {
      if (e.kind() != Failure.Kind.SQL_ERROR) {
        throw e;
      }
      // The key depends on the row's other values.
      return 0;
    } finally {
      connection.execute("ROLLBACK TO judging");
    }
  }

  private double highestStored() {
    return highest(
        new Query(
            "SELECT max(%s) FROM %s".formatted(Dialect.MYSQL.quote(key.name()), table.sqlName())),
        0);
  }

  private double highest(Query query, int column) {
    double highest = 0;
    try (Rows rows = connection.open(query)) {
      while (rows.next()) {
        String text = rows.value(column, 40).asText();
        highest =
            Math.max(
                highest,
                text.matches("\\d+(\\.\\d*)?([eE]\\+?\\d+)?") ? Double.parseDouble(text) : 0);
      }
    }
    return highest;
  }
}
