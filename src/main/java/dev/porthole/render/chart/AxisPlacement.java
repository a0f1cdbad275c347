package dev.porthole.render.chart;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Chooses the scale of a chart's x axis, and gives each row its place on it. */
final class AxisPlacement {
  private static final int MAX_CATEGORIES = 50;
  private static final int MAX_LABELLED_BARS = 160;

  /** With more steps than this between the first and the last, bars to scale hide each other. */
  private static final int MAX_STEPS = 400;

  private final ChartKind kind;
  private final ChartTable table;
  private final ChartRemarks remarks;
  private final boolean periods;
  private final AxisScale scale;

  AxisPlacement(ChartKind kind, ChartTable table, ChartRemarks remarks) {
    this.kind = kind;
    this.table = table;
    this.remarks = remarks;
    List<Value> xs = table.xs();
    AxisScale natural = AxisScale.of(xs);
    List<String> labels = xs.stream().map(Value::asText).toList();
    periods =
        natural != AxisScale.DATES
            && (kind == ChartKind.LINE
                || (kind.hasBars() && labels.stream().sorted().toList().equals(labels)))
            && Periods.takes(xs);
    scale =
        periods || kind == ChartKind.PIE
            ? AxisScale.LABELS
            : kind.hasBars() ? forBars(xs, natural) : natural;
    if (natural == AxisScale.LABELS
        && !periods
        && (kind == ChartKind.LINE || kind == ChartKind.SCATTER)) {
      noteStray(xs);
    }
    if (kind == ChartKind.BAR
        && !hasCategories()
        && table.series().size() > 1
        && barsAtOnePlace() * xs.size() > MAX_LABELLED_BARS) {
      remarks.note(
          "So many bars side by side are hard to read. Try kind=line or kind=stacked_bar.");
    }
  }

  AxisScale scale() {
    return scale;
  }

  /** Whether each bar has its own label, so that only so many fit. */
  boolean hasCategories() {
    return kind.hasBars() && scale == AxisScale.LABELS && !periods;
  }

  int mostCategories() {
    return Math.min(MAX_CATEGORIES, MAX_LABELLED_BARS / barsAtOnePlace());
  }

  private int barsAtOnePlace() {
    boolean single =
        table.isGrouped()
            && table.rows().stream()
                .allMatch(
                    row ->
                        row.stream().skip(1).filter(value -> !(value instanceof Value.Null)).count()
                            <= 1);
    return kind.isStacked() || single ? 1 : table.series().size();
  }

  /** Bars in another order than that of their x values are a ranking. */
  private AxisScale forBars(List<Value> xs, AxisScale natural) {
    double[] places = xs.stream().mapToDouble(natural::position).filter(Double::isFinite).toArray();
    DoubleSummaryStatistics steps =
        IntStream.range(1, places.length)
            .mapToDouble(at -> places[at] - places[at - 1])
            .summaryStatistics();
    if (places.length < 2 || (steps.getMin() <= 0 && steps.getMax() >= 0)) {
      return AxisScale.LABELS;
    }
    if (xs.size() > mostCategories()) {
      return natural;
    }
    // Such as postcodes, which measure nothing.
    if (xs.stream().anyMatch(x -> x instanceof Value.Text && x.asText().matches("0\\d{3,}"))) {
      return AxisScale.LABELS;
    }
    double least = Math.min(Math.abs(steps.getMin()), Math.abs(steps.getMax()));
    if (Math.abs(steps.getSum()) / least > MAX_STEPS) {
      remarks.caption(
          table.xName() + " is spaced evenly, not to scale",
          "To scale, the bars would hide each other.");
      return AxisScale.LABELS;
    }
    return natural;
  }

  /** A few stray values cost a column its axis, and the picture would not show why. */
  private void noteStray(List<Value> xs) {
    for (AxisScale lost : List.of(AxisScale.NUMBERS, AxisScale.DATES)) {
      List<Value> strays =
          xs.stream().filter(x -> !(x instanceof Value.Null) && !lost.takes(x)).toList();
      if (!strays.isEmpty() && xs.stream().filter(lost::takes).count() >= strays.size()) {
        remarks.note(
            table.xName()
                + " is spaced evenly in row order, not to scale: "
                + ChartPoint.quoted(strays.getFirst())
                + (lost == AxisScale.DATES ? " is not an ISO date." : " is not a number."));
      }
    }
  }

  /** The points of those rows that have a place, in order, and of the periods between them. */
  List<ChartPoint> place(ChartTable drawn) {
    List<ChartPoint> points = new ArrayList<>();
    Map<Value, Integer> labels = new HashMap<>();
    for (List<Value> row : periods ? Periods.filled(drawn.rows()) : drawn.rows()) {
      labels.putIfAbsent(row.getFirst(), labels.size());
      double position =
          scale != AxisScale.LABELS
              ? scale.position(row.getFirst())
              : kind == ChartKind.SCATTER
                  ? requireNonNull(labels.get(row.getFirst()))
                  : points.size();
      if (!Double.isNaN(position)) {
        points.add(ChartPoint.of(row, position, drawn.series().size()));
      }
    }
    points.sort(Comparator.comparingDouble(ChartPoint::position));
    return points;
  }
}
