package dev.porthole.render.chart;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Decides what a chart of some rows shows. Whatever it leaves out, it says so in a note. */
public final class Charting {
  /** As many as there are colours that everyone can tell apart. */
  static final int MAX_SERIES = 8;

  private static final int MAX_VALUES = 50_000;
  private static final String NOT_DRAWN = "NULL and infinite values are not drawn: ";

  private static final Pattern AVERAGE =
      Pattern.compile(
          "(?<![a-z])(avg|average|mean|median|^min|^max|rate|ratio|pct|percent|percentage)(?![a-z])");

  private final ChartKind kind;
  private final List<String> columns;
  private final int group;
  private final Optional<Boolean> averaged;
  private final ChartRemarks remarks = new ChartRemarks();

  /** Refuses columns that cannot make this kind of chart. */
  public Charting(ChartKind kind, List<String> columns) {
    this(kind, columns, "", Optional.empty());
  }

  /**
   * The same for rows that may be in long form. A histogram is made by {@link Histogram}.
   *
   * @param series the column whose values are the series; if empty, the values decide
   * @param averaged whether the query gives averages; if empty, its columns' names decide
   */
  public Charting(ChartKind kind, List<String> columns, String series, Optional<Boolean> averaged) {
    this.kind = kind;
    this.columns = ColumnRoles.shortened(columns);
    this.group = ColumnRoles.named(columns, series);
    this.averaged = averaged;
    int count = columns.size();
    String gives = "sql gives " + Wording.count(count, "column");
    if (kind == ChartKind.PIE && (count != 2 || group != ColumnRoles.NONE)) {
      throw Failure.invalidArgument(
          gives + ". A pie needs two: a label, then a number. For series, use kind=stacked_bar.");
    }
    if (group != ColumnRoles.NONE && count != 3 && !(count == 4 && kind == ChartKind.SCATTER)) {
      throw Failure.invalidArgument(
          gives + ". With series, select three: the x axis, the series and a number.");
    }
    if (count < 2 || count > MAX_SERIES + 1) {
      throw Failure.invalidArgument(
          gives
              + ". Select the x axis first, then 1 to "
              + MAX_SERIES
              + " columns of numbers, or a series' name and a number.");
    }
  }

  /** How many rows are worth reading. Three columns may be one series in long form. */
  public int mostRows() {
    return columns.size() == 3 ? MAX_VALUES : MAX_VALUES / (columns.size() - 1);
  }

  /**
   * Lays out the rows, once.
   *
   * @param more whether the result goes on after them
   */
  public Chart chart(List<List<Value>> read, boolean more) {
    if (read.isEmpty()) {
      throw noRows();
    }
    ColumnRoles roles = ColumnRoles.of(kind, read, group);
    List<List<Value>> rows = roles.withLocalDays(read);
    requireNumbers(rows, roles);
    ChartTable all = table(rows, roles);
    AxisPlacement axis = new AxisPlacement(kind, all, remarks);
    ChartTable table = limited(all, axis, rows.size(), more);
    List<ChartPoint> points = axis.place(table);
    Set<Value> drawn = new HashSet<>(table.xs());
    drawn.retainAll(
        points.stream().map(point -> point.row().getFirst()).collect(Collectors.toSet()));
    List<ChartPoint> given =
        points.stream().filter(point -> drawn.contains(point.row().getFirst())).toList();
    List<List<Value>> shown =
        table.isGrouped()
            ? rows.stream().filter(row -> drawn.contains(row.get(roles.x()))).toList()
            : given.stream().map(ChartPoint::row).toList();
    requireDrawable(given, table);
    noteUnplaced(table, rows.size() - shown.size(), axis.scale());
    noteMerged(given);
    if (table.isGrouped()) {
      noteMissingPairs(table, given, shown, roles.numbers().getFirst());
    } else {
      noteNulls(table, given);
      noteRepeats(table, given);
    }
    Chart.PlotDetail detail =
        axis.hasCategories() ? Chart.PlotLayout.CATEGORIES : Chart.PlotLayout.CONTINUOUS;
    if (kind == ChartKind.LINE) {
      LineSegments lines = new LineSegments(table, axis.scale(), given);
      lines.describe(remarks);
      detail = lines;
    }
    return new Chart(kind, table, axis.scale(), points, shown.size(), remarks, detail);
  }

  static Failure noRows() {
    return Failure.invalidArgument(
        "sql returned no rows, so there is nothing to draw. Check it with execute_query.");
  }

  static Failure noNumbers() {
    return Failure.invalidArgument(
        "sql returned only NULL or infinite numbers, so there is nothing to draw.");
  }

  static void requireNumber(String column, Value value, String advice) {
    if (!(value instanceof Value.Null) && !AxisScale.NUMBERS.takes(value)) {
      throw Failure.invalidArgument(
          "in sql, column %s holds %s, which is not a number. %s"
              .formatted(column, ChartPoint.quoted(value), advice));
    }
  }

  private void requireNumbers(List<List<Value>> rows, ColumnRoles roles) {
    if (roles.group() != ColumnRoles.NONE && roles.numbers().size() > 1) {
      throw Failure.invalidArgument(
          "with series, a scatter takes x and y, and then only a column of text to label its"
              + " points.");
    }
    String advice =
        "Select the x axis and then numbers, or the x axis, a series' name and a number.";
    for (List<Value> row : rows) {
      roles.numbers().forEach(at -> requireNumber(columns.get(at), row.get(at), advice));
    }
  }

  private ChartTable table(List<List<Value>> rows, ColumnRoles roles) {
    List<String> numbers = roles.numbers().stream().map(columns::get).toList();
    boolean averages =
        averaged.orElseGet(
            () ->
                numbers.stream()
                    .map(name -> Names.fold(name.replaceAll("(?<=[a-z])(?=[A-Z])", " ")))
                    .anyMatch(name -> AVERAGE.matcher(name).find()));
    ChartTable table =
        roles.group() == ColumnRoles.NONE
            ? new ChartTable(
                columns.get(roles.x()), numbers, "", "", rows.stream().map(roles::arrange).toList())
            : new SeriesPivot(kind, columns, roles, averages && !kind.isStacked(), remarks)
                .of(rows);
    if (averages && kind == ChartKind.STACKED_BAR && table.series().size() > 1) {
      remarks.note(
          "A stack adds its parts up, which for averages or rates means nothing. Use kind=bar or"
              + " kind=line for those.");
    }
    return table;
  }

  private ChartTable limited(ChartTable table, AxisPlacement axis, int read, boolean more) {
    if (more && kind == ChartKind.PIE) {
      throw Failure.tooLarge(
          "sql returned over "
              + Wording.count(read, "row")
              + ", and a pie of some of them would give wrong shares. Aggregate with GROUP BY.");
    }
    int size = table.rows().size();
    int drawn = axis.hasCategories() ? Math.min(axis.mostCategories(), size) : size;
    String advice = "Aggregate, or choose rows with ORDER BY and LIMIT.";
    if (more) {
      remarks.caption(
          "Only the first "
              + Wording.count(table.isGrouped() ? read : drawn)
              + " rows are drawn; more exist",
          advice);
    }
    if (drawn < size && (table.isGrouped() || !more)) {
      remarks.caption(
          "Only the first %s of %s %s are drawn"
              .formatted(
                  Wording.count(drawn),
                  Wording.count(size),
                  table.isGrouped() ? "values of " + table.xName() : "rows"),
          advice);
    }
    return table.withRows(table.rows().subList(0, drawn));
  }

  private void requireDrawable(List<ChartPoint> points, ChartTable table) {
    if (points.stream().allMatch(point -> Double.isNaN(point.total()))) {
      throw noNumbers();
    }
    if (kind == ChartKind.PIE
        && (points.stream().anyMatch(point -> point.height(0) < 0)
            || points.stream().noneMatch(point -> point.height(0) > 0))) {
      throw Failure.invalidArgument(
          "a pie shows parts of a whole, and "
              + table.series().getFirst()
              + " has a negative number or only zeros. Use kind=bar.");
    }
  }

  private void noteUnplaced(ChartTable table, int count, AxisScale scale) {
    if (scale != AxisScale.LABELS && count > 0) {
      remarks.note(
          "Left out %s where %s is NULL or infinite."
              .formatted(Wording.count(count, "row"), table.xName()));
    }
  }

  private void noteMerged(List<ChartPoint> points) {
    long slices = points.stream().filter(point -> !Double.isNaN(point.height(0))).count();
    if (kind == ChartKind.PIE && slices > MAX_SERIES) {
      remarks.note(
          "The %s smallest of %s share one slice. A bar chart shows more."
              .formatted(Wording.count(slices - MAX_SERIES + 1), Wording.count(slices, "row")));
    }
  }

  private void noteNulls(ChartTable table, List<ChartPoint> points) {
    StringJoiner gaps = new StringJoiner(", ", NOT_DRAWN, ".").setEmptyValue("");
    for (int at = 0; at < table.series().size(); at++) {
      int series = at;
      long count = points.stream().filter(point -> Double.isNaN(point.height(series))).count();
      if (count > 0) {
        gaps.add(Wording.count(count) + " in " + table.series().get(at));
      }
    }
    if (gaps.length() > 0) {
      remarks.note(gaps.toString());
    }
  }

  private void noteMissingPairs(
      ChartTable table, List<ChartPoint> points, List<List<Value>> rows, int column) {
    long nulls =
        rows.stream()
            .filter(row -> Double.isNaN(AxisScale.NUMBERS.position(row.get(column))))
            .count();
    if (nulls > 0) {
      remarks.note(NOT_DRAWN + Wording.count(nulls) + " in " + table.measure() + ".");
    }
    long pairs = (long) points.size() * table.series().size();
    long missing =
        points.stream()
            .flatMap(point -> point.heights().stream())
            .filter(height -> height.isNaN())
            .count();
    if (kind != ChartKind.SCATTER && missing > nulls && pairs - missing > points.size()) {
      remarks.note(
          "There is no value for %s of %s pairs of %s and %s.%s"
              .formatted(
                  Wording.count(missing),
                  Wording.count(pairs),
                  table.xName(),
                  table.group(),
                  kind == ChartKind.LINE && 3 * missing > pairs
                      ? " Such sparse amounts read better as kind=stacked_bar."
                      : ""));
    }
  }

  private void noteRepeats(ChartTable table, List<ChartPoint> points) {
    Set<Value> seen = new HashSet<>();
    String series =
        table.series().size() == 2
            ? ", or series=" + table.series().getFirst() + " if that tells them apart"
            : "";
    points.stream()
        .map(point -> point.row().getFirst())
        .filter(x -> !(x instanceof Value.Text text && text.isCut()))
        .filter(x -> kind != ChartKind.SCATTER && !seen.add(x))
        .findFirst()
        .ifPresent(
            x ->
                remarks.note(
                    "%s repeats, as in %s, and such rows are not added up. Use GROUP BY for totals%s."
                        .formatted(table.xName(), ChartPoint.quoted(x), series)));
  }
}
