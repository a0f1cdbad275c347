package dev.porthole.sqlite.catalog;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.List;
import java.util.function.Supplier;

/** SQL for rows spread over a whole table. See {@link Session#sample}. */
public final class Sample {
  private Sample() {}

  /** Seeks by rowid where the table has one. Only a scan needs the count, which can be slow. */
  public static String of(
      GuardedConnection connection,
      Table table,
      Supplier<RowCount> count,
      List<String> columns,
      int rows) {
    return RowidRanges.rowidName(table)
        .map(rowid -> bySeeking(connection, table, rowid, columns, rows))
        .orElseGet(() -> byScan(table, count.get(), columns, rows));
  }

  /** For a table whose rowid goes by the given name. */
  public static String bySeeking(
      GuardedConnection connection, Table table, String rowid, List<String> columns, int rows) {
    RowidRanges ranges = new RowidRanges(connection, Names.quote(table.name()), rowid);
    return select(table, columns)
        + (ranges.exceeds(rows) ? " WHERE " + ranges.sampleCondition(rows) : "")
        + ")";
  }

  /** Needs no rowid. Where the size is unknown, this can only be the first rows. */
  public static String byScan(Table table, RowCount count, List<String> columns, int rows) {
    if (count.rows() <= rows) {
      return select(table, columns) + " LIMIT " + rows + ")";
    }
    // Runs of rows, since every nth row would miss whatever recurs in step with it.
    long period = count.rows() * 20 / rows;
    return "(SELECT "
        + list(columns)
        + " FROM (SELECT "
        + list(columns)
        + ", row_number() OVER () AS porthole_row FROM "
        + Names.quote(table.name())
        + ") WHERE porthole_row % "
        + period
        + " < 20 LIMIT "
        + 2L * rows
        + ")";
  }

  private static String select(Table table, List<String> columns) {
    return "(SELECT " + list(columns) + " FROM " + Names.quote(table.name());
  }

  private static String list(List<String> columns) {
    return columns.stream().map(Names::quote).collect(joining(", "));
  }
}
