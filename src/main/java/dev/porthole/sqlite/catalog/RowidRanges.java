package dev.porthole.sqlite.catalog;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Divides a table into stretches of rowids by seeking, without reading the rows between. */
public final class RowidRanges {
  private static final int PROBED_ROWS = 100;
  private static final int STRETCHES = 32;
  private static final int MIN_RUN_LENGTH = 12;
  private static final int MAX_RUNS = 256;

  /** From one existing rowid to another. */
  record Range(long first, long last) {
    Range {
      if (first > last) {
        throw SqliteException.corrupt("a table's rowids are out of order");
      }
    }

    double width() {
      return (double) last - (double) first + 1;
    }

    /** What is left after a share of it. */
    Range from(double share) {
      return new Range(
          Math.clamp((long) ((double) first + share * (width() - 1)), first, last), last);
    }
  }

  private final GuardedConnection connection;
  private final String table;
  private final String rowid;

  RowidRanges(GuardedConnection connection, String table, String rowid) {
    this.connection = connection;
    this.table = table;
    this.rowid = rowid;
  }

  static Optional<RowidRanges> of(GuardedConnection connection, Table table) {
    return rowidName(table)
        .map(rowid -> new RowidRanges(connection, Names.quote(table.name()), rowid));
  }

  /** A name by which the table's rowid can be selected, if it has one that no column has taken. */
  public static Optional<String> rowidName(Table table) {
    boolean hasRowid =
        table.kind() == Table.Kind.TABLE
            && table.traits().stream()
                .noneMatch(trait -> Names.fold(trait).matches("(strict ?, ?)?without rowid.*"));
    return Stream.of("rowid", "_rowid_", "oid")
        .filter(name -> hasRowid && table.column(name).isEmpty())
        .findFirst();
  }

  /** Rowids may be timestamps or have gaps, so each stretch gets the median of three densities. */
  long estimate() {
    double rows = 0;
    for (Range range : split(STRETCHES)) {
      double[] densities =
          DoubleStream.of(0, 0.35, 0.7).map(share -> density(range.from(share))).sorted().toArray();
      rows += densities[1] * range.width();
    }
    return Math.round(rows);
  }

  /** Rows for each rowid, at the start of a range. */
  private double density(Range range) {
    List<Value> probe =
        connection
            .select(
                "SELECT count(*), max(id) FROM (SELECT %s AS id FROM %s".formatted(rowid, table)
                    + " WHERE %s BETWEEN ? AND ? ORDER BY 1 LIMIT %s)"
                        .formatted(rowid, PROBED_ROWS),
                new Value.Int(range.first()),
                new Value.Int(range.last()))
            .getFirst();
    return (double) probe.get(0).asLong() / new Range(range.first(), probe.get(1).asLong()).width();
  }

  boolean exceeds(int rows) {
    return !connection.select("SELECT 1 FROM " + table + " LIMIT 1 OFFSET " + rows).isEmpty();
  }

  /**
   * A condition that holds for short runs of rows from every stretch, and for the oldest and
   * newest. The runs start at uneven steps, so that they cannot coincide with a cycle in the data.
   */
  String sampleCondition(int rows) {
    int runs = Math.clamp(rows / MIN_RUN_LENGTH, 1, MAX_RUNS);
    List<Range> ranges = split(Math.min(runs, STRETCHES));
    int each = runs / ranges.size();
    int run = Math.max(1, rows / (each * ranges.size() + 1));
    Random steps = new Random(0);
    StringJoiner starts = new StringJoiner("), (", "(", ")");
    for (Range range : ranges) {
      starts.add(Long.toString(range.first()));
      for (int i = 1; i < each; i++) {
        starts.add(Long.toString(range.from((i + steps.nextDouble()) / each).first()));
      }
    }
    return """
    %1$s IN (SELECT t.%1$s FROM (VALUES %3$s) AS starts CROSS JOIN %2$s AS t
    WHERE t.%1$s IN (SELECT %1$s FROM %2$s AS run WHERE %1$s >= starts.column1 ORDER BY 1 LIMIT %4$s)
    UNION ALL SELECT * FROM (SELECT %1$s FROM %2$s ORDER BY 1 DESC LIMIT %4$s))\
    """
        .formatted(rowid, table, starts, run);
  }

  /** Halves the widest stretch again and again, dropping the gap at each cut. */
  private List<Range> split(int count) {
    PriorityQueue<Range> ranges =
        new PriorityQueue<>(Comparator.comparingDouble(Range::width).reversed());
    List<Value> ends = around(Long.MAX_VALUE, Long.MIN_VALUE);
    ranges.add(new Range(ends.getLast().asLong(), ends.getFirst().asLong()));
    while (ranges.size() < count && ranges.element().width() > 1) {
      Range widest = ranges.remove();
      long middle = widest.first() + ((widest.last() - widest.first()) >>> 1);
      List<Value> cut = around(middle, middle + 1);
      ranges.add(new Range(widest.first(), cut.getFirst().asLong()));
      ranges.add(new Range(cut.getLast().asLong(), widest.last()));
    }
    return List.copyOf(ranges);
  }

  /** The last rowid up to one bound, and the first from another. */
  private List<Value> around(long upTo, long from) {
    String of = "(" + rowid + ") FROM " + table + " WHERE " + rowid;
    return connection
        .select(
            "SELECT (SELECT max" + of + " <= ?), (SELECT min" + of + " >= ?)",
            new Value.Int(upTo),
            new Value.Int(from))
        .getFirst();
  }
}
