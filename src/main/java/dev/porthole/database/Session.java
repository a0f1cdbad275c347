package dev.porthole.database;

import dev.porthole.database.schema.HealthCheck;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.Routine;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.text.Wording;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** One call's guarded, read-only view of a database. It belongs to one thread. */
public interface Session {
  Dialect dialect();

  /** The engine and its version, such as {@code SQLite 3.40.1}. */
  String engine();

  /** Every table and view that may be seen, in order of name. */
  List<Table> tables();

  /** One of them, by its name in any letter case, without reading the rest. */
  Optional<Table> table(String name);

  /** The names of the tables and views that exist, but that the role has no right to. */
  default List<String> ungranted() {
    return List.of();
  }

  /** Whether row security keeps rows of any of these tables from the role. */
  default boolean hidesRows(List<Table> tables) {
    return false;
  }

  /** The database's own functions and procedures. */
  default List<Routine> routines() {
    return List.of();
  }

  /** Their CREATE statements. */
  default List<String> definitions(List<Routine> routines) {
    return List.of();
  }

  /** The tables' row counts, in the same order: exact while that is cheap, and always quick. */
  List<RowCount> count(List<Table> tables);

  /** Runs one reading statement, through every guard. */
  Rows query(Query query);

  /**
   * A parenthesised SELECT, to be given an alias, of these columns from about so many rows spread
   * over the table's whole range. It holds every row of a table no larger than that.
   */
  String sample(Table table, List<String> columns, int rows);

  /** The columns that the engine would read for a query, by table name, views resolved. */
  default Map<String, Set<String>> columnsRead(Query query) {
    throw Failure.unavailable(dialect().product() + " does not tell which columns a query reads.");
  }

  /** How the engine would run a query or a write, and indexes that should help. It runs neither. */
  Plan explain(Query query);

  /** Runs a read, and gives its plan with the actual rows and times. */
  default Plan analyze(Query query) {
    Plan plan = explain(query);
    long start = System.nanoTime();
    long count = 0;
    try (Rows rows = query(query.withSql(query.reading(dialect()).explained().text()))) {
      while (rows.next()) {
        count++;
      }
    }
    return plan.noting(
        "It was run: actual %s in %s ms. %s gives no figures for each step."
            .formatted(
                Wording.count(count, "row"),
                Wording.count(Math.ceilDiv(System.nanoTime() - start, 1_000_000)),
                dialect().product()));
  }

  /** The engine's own checks of its health, the quick ones first. */
  default List<HealthCheck> healthChecks() {
    return List.of();
  }

  /** A key for caches. Two are equal only for the same database holding the same data. */
  Object dataVersion();

  /**
   * Does optional work in a slice of the call's time; empty if the slice ran out. The work closes
   * the rows that it opens, and none may be open around it. The session stays usable.
   */
  <T> Optional<T> within(Duration slice, Supplier<T> work);
}
