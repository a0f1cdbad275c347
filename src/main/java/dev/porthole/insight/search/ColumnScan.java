package dev.porthole.insight.search;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.TypeFamily;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One pass over some columns of a table. */
record ColumnScan(Table table, List<Column> columns) {
  /** Keeps the query well inside any engine's limits on depth and on bound values. */
  private static final int MAX_COLUMNS = 100;

  /** From so many rows, a table is worth reading on several cores. */
  private static final long LARGE = 50_000;

  /**
   * What a pass found.
   *
   * @param problem why the table could not be read, or empty
   */
  record ScanResult(
      ColumnScan scan,
      List<Findings.Place> places,
      boolean complete,
      String problem,
      List<String> notes) {}

  /**
   * The passes that cover a table. A large one is shared out by columns, since not every table has
   * a key to divide its rows by, and comparing costs more than stepping.
   */
  static List<ColumnScan> of(Table table, List<Column> columns, long rows, int cores) {
    int passes =
        Math.min(
            columns.size(),
            Math.max(rows < LARGE ? 1 : cores, Math.ceilDiv(columns.size(), MAX_COLUMNS)));
    // Round-robin, text columns first, so that each pass gets its share of the costly ones.
    List<Column> sorted =
        columns.stream().sorted(Comparator.comparing(ColumnScan::isDeclaredNumeric)).toList();
    return IntStream.range(0, passes)
        .mapToObj(
            pass ->
                new ColumnScan(
                    table,
                    IntStream.iterate(pass, at -> at < sorted.size(), at -> at + passes)
                        .mapToObj(sorted::get)
                        .toList()))
        .toList();
  }

  private static boolean isDeclaredNumeric(Column column) {
    return column.family().isNumber()
        || column.family() == TypeFamily.BOOLEAN
        || column.family() == TypeFamily.BINARY;
  }

  /** Reads until the table or the time ends, and keeps what it found either way. */
  ScanResult run(Session session, Query query, Supplier<MatchCounts> newCounts, Deadline time) {
    List<MatchCounts> matchCounts = Stream.generate(newCounts).limit(columns.size()).toList();
    boolean complete = false;
    String problem = "";
    List<String> notes = new ArrayList<>();
    try {
      complete =
          session
              .within(time.remaining(), () -> read(session, query, matchCounts, notes, time))
              .orElse(false);
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.CANCELLED) {
        throw failure;
      }
      problem = failure.kind() == Failure.Kind.TIMED_OUT ? "" : failure.reason();
    }
    List<Findings.Place> places = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      matchCounts
          .get(i)
          .place(table.name(), columns.get(i).name(), complete)
          .ifPresent(places::add);
    }
    return new ScanResult(this, places, complete, problem, notes);
  }

  private boolean read(
      Session session,
      Query query,
      List<MatchCounts> matchCounts,
      List<String> notes,
      Deadline time) {
    try (Rows rows = session.query(query)) {
      // A view's columns are not marked as masked; only the engine knows what they come from.
      if (table.kind() == Table.Kind.VIEW) {
        notes.addAll(rows.notes());
      }

      while (rows.next()) {
        for (int column = 0; column < matchCounts.size(); column++) {
          matchCounts.get(column).offer(rows.value(column, Integer.MAX_VALUE));
        }
        if (time.isOver()) {
          return false;
        }
      }
      return true;
    }
  }
}
