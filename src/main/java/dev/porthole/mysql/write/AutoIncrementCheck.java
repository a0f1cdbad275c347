package dev.porthole.mysql.write;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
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
    before = highest();
  }

  /** For a statement that is about to run. Throws if its constants would use up most keys. */
  static Optional<AutoIncrementCheck> before(
      MySqlConnection connection, Table table, WriteShape shape) {
    return table.columns().stream()
        .filter(column -> column.traits().contains("AUTO_INCREMENT"))
        .filter(column -> shape.inserts() || shape.assigns(List.of(column.name())))
        .findFirst()
        .map(column -> new AutoIncrementCheck(connection, table, column).requireRoom(shape));
  }

  private AutoIncrementCheck requireRoom(WriteShape shape) {
    BoundSql given = shape.bound().start("SELECT greatest(0, 0");
    shape.valuesOf(table, key.name()).stream()
        .filter(
            value ->
                value.stream()
                    .noneMatch(
                        token ->
                            token.kind() == Token.Kind.QUOTED_NAME
                                || token.keyword().matches("\\D.*")))
        .forEach(value -> given.add(", coalesce((").add(value).add(") + 0, 0)"));
    int bytes = TYPES.indexOf(key.type().replaceFirst("\\W.*", "")) + 1;
    double last =
        Math.pow(2, (bytes == 0 ? 64 : 8 * bytes) - (key.type().contains("unsigned") ? 0 : 1));
    if (number(given.add(")").query())
        > Math.max((before + last) / 2, before + shape.tuples().size())) {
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
        .filter(_ -> highest() > before + rows + 100);
  }

  private double highest() {
    return number(
        new Query(
            "SELECT coalesce(max(%s), 0) FROM %s"
                .formatted(Dialect.MYSQL.quote(key.name()), table.sqlName())));
  }

  private double number(Query query) {
    return Double.parseDouble(connection.open(query).all().getFirst().getFirst().asText());
  }
}
