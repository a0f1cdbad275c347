package dev.porthole.sqlite.catalog;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.Counting;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Counts rows exactly while that is cheap, and estimates them when it is not. */
public final class RowCounter {
  private static final Duration ALL_TABLES = Duration.ofMillis(800);
  private static final Duration ONE_TABLE = Duration.ofMillis(150);
  private static final Duration HURRIED = Duration.ofMillis(2);
  private static final Duration FOR_ESTIMATES = Duration.ofSeconds(2);

  private final GuardedConnection connection;
  private final Catalog catalog;
  private final Map<String, RowCount> known;
  private final BiFunction<Table, String, List<List<Value>>> select;
  private final Predicate<Table> seekable;
  private final Deadline exact;
  private final Deadline estimates;

  /**
   * Starts the clock.
   *
   * @param select runs a statement over the given table or view
   * @param seekable whether a table's rowids may be used for an estimate
   */
  public RowCounter(
      GuardedConnection connection,
      Catalog catalog,
      Map<String, RowCount> known,
      Deadline call,
      BiFunction<Table, String, List<List<Value>>> select,
      Predicate<Table> seekable) {
    this.select = select;
    this.seekable = seekable;
    this.connection = connection;
    this.catalog = catalog;
    this.known = known;
    // Counting gets a small share of the time limit.
    exact = new Deadline(call.share(4, ALL_TABLES));
    estimates = new Deadline(call.share(2, FOR_ESTIMATES));
  }

  public List<RowCount> count(List<Table> tables) {
    return Counting.tablesFirst(tables, this::count);
  }

  private RowCount count(Table table) {
    RowCount count = known.get(table.name());
    if (count != null) {
      return count;
    }
    count = table.problem().isEmpty() ? measure(table) : RowCount.UNREADABLE;
    // A view may depend on the clock, and a count that ran out of time deserves another try.
    if (table.kind() != Table.Kind.VIEW && count.accuracy() != RowCount.Accuracy.SLOW) {
      known.put(table.name(), count);
    }
    return count;
  }

  private RowCount measure(Table table) {
    if (estimates.isOver()) {
      return RowCount.SLOW;
    }
    try {
      Duration slice = Collections.max(List.of(HURRIED, exact.share(1, ONE_TABLE)));
      return connection
          .within(
              slice, () -> RowCount.exactly(rows(table, "SELECT count(*) FROM " + table.sqlName())))
          .or(
              () ->
                  connection.within(
                      table.kind() == Table.Kind.VIEW ? slice : estimates.remaining(),
                      () -> estimate(table)))
          .orElse(RowCount.SLOW);
    } catch (SqliteException | Failure e) {
      if (connection.isOver()) {
        throw e;
      }
      return RowCount.UNREADABLE;
    }
  }

  private RowCount estimate(Table table) {
    RowCount first = Counting.probe(table, sql -> rows(table, sql));
    if (first.accuracy() == RowCount.Accuracy.EXACT) {
      return first;
    }
    long rows =
        RowidRanges.of(connection, table)
            .filter(_ -> seekable.test(table))
            .map(RowidRanges::estimate)
            .orElseGet(() -> analyzed(table));
    return rows < first.rows() ? first : new RowCount(rows, RowCount.Accuracy.ESTIMATE);
  }

  private long analyzed(Table table) {
    return catalog.relation("sqlite_stat1").isEmpty()
        ? 0
        : connection
            .select(
                "SELECT max(CAST(stat AS INTEGER)) FROM sqlite_stat1 WHERE tbl = ?",
                new Value.Text(table.name()))
            .getFirst()
            .getFirst()
            .asLong();
  }

  private long rows(Table table, String sql) {
    return select.apply(table, sql).getFirst().getFirst().asLong();
  }
}
