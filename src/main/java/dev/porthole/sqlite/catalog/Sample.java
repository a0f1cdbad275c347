package dev.porthole.sqlite.catalog;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.Sampling;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** SQL for rows spread over a whole table. See {@link Session#sample}. */
public final class Sample {
  private static final int MAX_STARTS = 128;

  private Sample() {}

  /** Seeks by rowid, or else by primary key. Only a scan needs the count, which can be slow. */
  public static String of(
      GuardedConnection connection,
      Table table,
      Supplier<RowCount> count,
      List<String> columns,
      int rows) {
    return RowidRanges.rowidName(table)
        .map(rowid -> bySeeking(connection, table, rowid, columns, rows))
        .orElseGet(
            () ->
                table.kind() == Table.Kind.TABLE && !table.primaryKey().isEmpty()
                    ? byKey(connection, table, columns, rows)
                    : byScan(table, count.get(), columns, rows));
  }

  /** For a table whose rowid goes by the given name. */
  public static String bySeeking(
      GuardedConnection connection, Table table, String rowid, List<String> columns, int rows) {
    RowidRanges ranges = new RowidRanges(connection, Names.quote(table.name()), rowid);
    return select(table, columns)
        + (ranges.exceeds(rows) ? " WHERE " + ranges.sampleCondition(rows) : "")
        + ")";
  }

  /** Runs from evenly spaced keys, and the last rows. */
  private static String byKey(
      GuardedConnection connection, Table table, List<String> columns, int rows) {
    String from = " FROM " + Names.quote(table.name());
    if (connection.select("SELECT 1" + from + " LIMIT 1 OFFSET " + rows).isEmpty()) {
      return select(table, columns) + ")";
    }
    String key = Dialect.SQLITE.quoteAll(table.primaryKey());
    List<String> starts = starts(connection, table, Math.max(1, rows / (MAX_STARTS / 2)));
    int run = Math.max(1, rows / (starts.size() + 1));
    StringJoiner runs = new StringJoiner(" UNION ALL ");
    for (String start : starts) {
      runs.add(
          "SELECT * FROM (SELECT %s WHERE (%s) >= (%s) ORDER BY %s LIMIT %s)"
              .formatted(key + from, key, start, key, run));
    }
    String backwards =
        table.primaryKey().stream().map(name -> Names.quote(name) + " DESC").collect(joining(", "));
    runs.add(
        "SELECT * FROM (SELECT " + key + from + " ORDER BY " + backwards + " LIMIT " + run + ")");
    return select(table, columns) + " WHERE (" + key + ") IN (SELECT * FROM (" + runs + ")))";
  }

  /** Skipping rows is cheap. Whenever there are too many keys, half go and the stride doubles. */
  private static List<String> starts(GuardedConnection connection, Table table, long firstStride) {
    String key = Dialect.SQLITE.quoteAll(table.primaryKey());
    String literal =
        table.primaryKey().stream()
            .map(name -> "quote(" + Names.quote(name) + ")")
            .collect(joining(" || ', ' || "));
    String select = "SELECT " + literal + " FROM " + Names.quote(table.name());
    String order = " ORDER BY " + key + " LIMIT 1";
    List<String> starts = new ArrayList<>();
    long stride = firstStride;
    for (var next = connection.select(select + order); !next.isEmpty(); ) {
      starts.add(next.getFirst().getFirst().asText());
      if (starts.size() > MAX_STARTS) {
        for (int i = 1; i < starts.size(); i++) {
          starts.remove(i);
        }
        stride *= 2;
      }
      next =
          connection.select(
              "%s WHERE (%s) >= (%s)%s OFFSET %s"
                  .formatted(select, key, starts.getLast(), order, stride));
    }
    return starts;
  }

  /** Needs no rowid. Where the size is unknown, this can only be the first rows. */
  public static String byScan(Table table, RowCount count, List<String> columns, int rows) {
    if (count.rows() <= rows) {
      return Sampling.firstRows(Dialect.SQLITE, table, columns, rows);
    }
    // Runs of rows, since every nth row would miss whatever recurs in step with it.
    String inRun = Sampling.ROW_NUMBER + " % " + count.rows() * 20 / rows + " < 20";
    return Sampling.numbered(Dialect.SQLITE, table.sqlName(), columns, inRun, rows);
  }

  private static String select(Table table, List<String> columns) {
    return "(SELECT " + Dialect.SQLITE.quoteAll(columns) + " FROM " + Names.quote(table.name());
  }
}
