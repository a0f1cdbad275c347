package dev.porthole.render.chart;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Decides what a chart of some rows shows. Whatever it leaves out, it says so in a note. */
public final class Charting {
  /** As many as there are colours that everyone can tell apart. */
  static final int MAX_SERIES = 8;

  private static final int MAX_VALUES = 50_000;
  private static final int MAX_CATEGORIES = 50;
  private static final int MAX_LABELLED_BARS = 160;
  private static final int MAX_NAME_LENGTH = 60;

  private final ChartKind kind;
  private final List<String> columns;
  private final List<String> notes = new ArrayList<>();
  private String caption = "";

  /** Refuses columns that cannot make this kind of chart. */
  public Charting(ChartKind kind, List<String> columns) {
    this.kind = kind;
    this.columns =
        columns.stream()
            .map(name -> Cells.oneLine(Wording.excerpt(name, MAX_NAME_LENGTH)))
            .toList();
    int most = kind == ChartKind.PIE ? 1 : MAX_SERIES;
    if (columns.size() < 2 || columns.size() > most + 1) {
      String advice =
          kind == ChartKind.PIE
              ? ". A pie needs two: a label, then a number."
              : ". Select the x axis first, then 1 to " + most + " columns of numbers.";
      throw Failure.invalidArgument(
          "sql gives " + Wording.count(columns.size(), "column") + advice);
    }
  }

  /** How many rows are worth reading. */
  public int mostRows() {
    return MAX_VALUES / (columns.size() - 1);
  }

  /**
   * Lays out the rows, once.
   *
   * @param more whether the result goes on after them
   */
  public Chart chart(List<List<Value>> rows, boolean more) {
    requireNumbers(rows);
    AxisScale scale = scale(rows.stream().map(List::getFirst).toList());
    List<ChartPoint> points = place(limited(rows, more, scale), scale);
    requireDrawable(points);
    noteMerged(points);
    noteGaps(points);
    noteRepeats(points);
    return new Chart(kind, columns, scale, points, caption, List.copyOf(notes));
  }

  private void requireNumbers(List<List<Value>> rows) {
    if (rows.isEmpty()) {
      throw Failure.invalidArgument(
          "sql returned no rows, so there is nothing to draw. Check it with execute_query.");
    }
    for (List<Value> row : rows) {
      for (int column = 1; column < row.size(); column++) {
        Value value = row.get(column);
        if (!(value instanceof Value.Null) && !AxisScale.NUMBERS.takes(value)) {
          String found = "in sql, column " + columns.get(column) + " holds " + quoted(value);
          String pivot =
              " For a series per group, give each a column: sum(CASE g WHEN 'a' THEN v END) AS a.";
          throw Failure.invalidArgument(
              found
                  + ", which is not a number. Select the x axis first, then only numbers."
                  + (column == 1 && columns.size() == 3 ? pivot : ""));
        }
      }
    }
  }

  private static String quoted(Value value) {
    return value instanceof Value.Text text
        ? Names.literal(Cells.oneLine(Wording.excerpt(text.value(), MAX_NAME_LENGTH)))
        : Cells.plain(value);
  }

  private AxisScale scale(List<Value> xs) {
    AxisScale natural = AxisScale.of(xs);
    return switch (kind) {
      case PIE -> AxisScale.LABELS;
      case BAR -> {
        // Bars in another order are a ranking, and a few numbers are as likely ids as amounts.
        boolean fewNumbers = natural == AxisScale.NUMBERS && xs.size() <= mostCategories();
        yield fewNumbers || !isSequence(xs, natural) ? AxisScale.LABELS : natural;
      }
      case LINE, SCATTER -> {
        if (natural == AxisScale.LABELS) {
          noteStray(xs);
        }
        yield natural;
      }
    };
  }

  private static boolean isSequence(List<Value> xs, AxisScale scale) {
    double[] places = xs.stream().mapToDouble(scale::position).filter(Double::isFinite).toArray();
    return places.length > 1
        && (IntStream.range(1, places.length).allMatch(at -> places[at - 1] < places[at])
            || IntStream.range(1, places.length).allMatch(at -> places[at - 1] > places[at]));
  }

  /** A few stray values cost a column its axis, and the picture would not show why. */
  private void noteStray(List<Value> xs) {
    for (AxisScale scale : List.of(AxisScale.NUMBERS, AxisScale.DATES)) {
      List<Value> strays =
          xs.stream().filter(x -> !(x instanceof Value.Null) && !scale.takes(x)).toList();
      if (!strays.isEmpty() && xs.stream().filter(scale::takes).count() >= strays.size()) {
        notes.add(
            columns.getFirst()
                + " is spaced evenly in row order, not to scale: "
                + quoted(strays.getFirst())
                + (scale == AxisScale.DATES ? " is not an ISO date." : " is not a number."));
      }
    }
  }

  private int mostCategories() {
    return Math.min(MAX_CATEGORIES, MAX_LABELLED_BARS / (columns.size() - 1));
  }

  private List<List<Value>> limited(List<List<Value>> rows, boolean more, AxisScale scale) {
    if (more && kind == ChartKind.PIE) {
      throw Failure.tooLarge(
          "sql returned over "
              + Wording.count(rows.size(), "row")
              + ", and a pie of some of them would give wrong shares. Aggregate with GROUP BY.");
    }
    int drawn =
        kind == ChartKind.BAR && scale == AxisScale.LABELS
            ? Math.min(mostCategories(), rows.size())
            : rows.size();
    if (more || drawn < rows.size()) {
      String drawnOf =
          more
              ? " rows are drawn; more exist"
              : " of " + Wording.count(rows.size()) + " rows are drawn";
      caption = "Only the first " + Wording.count(drawn) + drawnOf;
      notes.add(caption + ". Aggregate, or choose rows with ORDER BY and LIMIT.");
    }
    return rows.subList(0, drawn);
  }

  private List<ChartPoint> place(List<List<Value>> rows, AxisScale scale) {
    List<ChartPoint> points = new ArrayList<>();
    Map<Value, Integer> labels = new HashMap<>();
    for (List<Value> row : rows) {
      labels.putIfAbsent(row.getFirst(), labels.size());
      double position =
          scale != AxisScale.LABELS
              ? scale.position(row.getFirst())
              : kind == ChartKind.SCATTER
                  ? requireNonNull(labels.get(row.getFirst()))
                  : points.size();
      if (!Double.isNaN(position)) {
        points.add(ChartPoint.of(row, position));
      }
    }
    if (points.size() < rows.size()) {
      notes.add(
          "Left out %s where %s is NULL or infinite."
              .formatted(Wording.count(rows.size() - points.size(), "row"), columns.getFirst()));
    }
    points.sort(Comparator.comparingDouble(ChartPoint::position));
    return points;
  }

  private void requireDrawable(List<ChartPoint> points) {
    if (points.stream().flatMap(point -> point.heights().stream()).noneMatch(Double::isFinite)) {
      throw Failure.invalidArgument(
          "sql returned only NULL or infinite numbers, so there is nothing to draw.");
    }
    if (kind == ChartKind.PIE
        && (points.stream().anyMatch(point -> point.height(0) < 0)
            || points.stream().noneMatch(point -> point.height(0) > 0))) {
      throw Failure.invalidArgument(
          "a pie shows parts of a whole, and "
              + columns.get(1)
              + " has a negative number or only zeros. Use kind=bar.");
    }
  }

  private void noteMerged(List<ChartPoint> points) {
    long slices = points.stream().filter(point -> !Double.isNaN(point.height(0))).count();
    if (kind == ChartKind.PIE && slices > MAX_SERIES) {
      notes.add(
          "The %s smallest of %s share one slice. A bar chart shows more."
              .formatted(Wording.count(slices - MAX_SERIES + 1), Wording.count(slices, "row")));
    }
  }

  private void noteGaps(List<ChartPoint> points) {
    StringJoiner gaps =
        new StringJoiner(", ", "NULL and infinite values are not drawn: ", ".").setEmptyValue("");
    for (int column = 1; column < columns.size(); column++) {
      int series = column - 1;
      long count = points.stream().filter(point -> Double.isNaN(point.height(series))).count();
      if (count > 0) {
        gaps.add(Wording.count(count) + " in " + columns.get(column));
      }
    }
    if (gaps.length() > 0) {
      notes.add(gaps.toString());
    }
  }

  private void noteRepeats(List<ChartPoint> points) {
    Set<Value> seen = new HashSet<>();
    points.stream()
        .map(point -> point.row().getFirst())
        .filter(x -> !(x instanceof Value.Text text && text.isCut()))
        .filter(x -> kind != ChartKind.SCATTER && !seen.add(x))
        .findFirst()
        .ifPresent(
            x ->
                notes.add(
                    "%s repeats, as in %s, and such rows are not added up. Use GROUP BY for totals."
                        .formatted(columns.getFirst(), quoted(x))));
  }
}
