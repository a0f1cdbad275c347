package dev.porthole.sqlite.catalog;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Divides a table into stretches of rowids by seeking, without reading the rows between. */
public final class RowidRanges {
  private static final int PROBED_ROWS = 100;

  /** From one existing rowid to another. */
  record Range(long first, long last) {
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
    for (Range range : split(32)) {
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
                "SELECT count(*), max(id) FROM (SELECT "
                    + rowid
                    + " AS id FROM "
                    + table
                    + " WHERE "
                    + rowid
                    + " BETWEEN ? AND ? ORDER BY 1 LIMIT "
                    + PROBED_ROWS
                    + ")",
                new Value.Int(range.first()),
                new Value.Int(range.last()))
            .getFirst();
    return (double) probe.get(0).asLong() / new Range(range.first(), probe.get(1).asLong()).width();
  }

  boolean exceeds(int rows) {
    return !connection.select("SELECT 1 FROM " + table + " LIMIT 1 OFFSET " + rows).isEmpty();
  }

  /** A condition that holds for runs of rows from every stretch, and for the newest rows. */
  String sampleCondition(int rows) {
    List<Range> ranges = split(Math.clamp(rows / 20, 1, 128));
    int run = Math.max(1, rows / (ranges.size() + 1));
    String ids = "SELECT * FROM (SELECT " + rowid + " FROM " + table;
    return rowid
        + " IN ("
        + ranges.stream()
            .map(
                range ->
                    ids
                        + " WHERE "
                        + rowid
                        + " >= "
                        + range.first()
                        + " ORDER BY 1 LIMIT "
                        + run
                        + ") UNION ALL ")
            .collect(joining())
        + ids
        + " ORDER BY 1 DESC LIMIT "
        + run
        + "))";
  }

  /** Halves the widest stretch again and again, dropping the gap at each cut. */
  private List<Range> split(int count) {
    PriorityQueue<Range> ranges =
        new PriorityQueue<>(Comparator.comparingDouble(Range::width).reversed());
    List<Value> ends = around(Long.MAX_VALUE, Long.MIN_VALUE);
    if (ends.getFirst() instanceof Value.Int last) {
      ranges.add(new Range(ends.getLast().asLong(), last.value()));
    }
    while (!ranges.isEmpty() && ranges.size() < count && ranges.element().width() > 1) {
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
