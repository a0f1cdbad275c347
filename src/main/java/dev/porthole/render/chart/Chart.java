package dev.porthole.render.chart;

import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a picture shows. */
public final class Chart {
  final ChartKind kind;
  final ChartTable table;
  final String xName;
  final List<String> series;
  final AxisScale scale;
  final List<ChartPoint> points;
  final ChartRemarks remarks;
  final PlotDetail detail;
  private final long rows;

  /** What only some kinds of chart have. */
  sealed interface PlotDetail permits PlotLayout, LineSegments, Bins {}

  enum PlotLayout implements PlotDetail {
    /** Each bar has its label, and all are evenly spaced. */
    CATEGORIES,
    CONTINUOUS
  }

  Chart(
      ChartKind kind,
      ChartTable table,
      AxisScale scale,
      List<ChartPoint> points,
      long rows,
      ChartRemarks remarks,
      PlotDetail detail) {
    this.kind = kind;
    this.table = table;
    this.xName = table.xName();
    this.series = table.series();
    this.scale = scale;
    this.points = points;
    this.rows = rows;
    this.remarks = remarks;
    this.detail = detail;
  }

  /** Each way in which the picture differs from the rows. */
  public List<String> notes() {
    return List.copyOf(remarks.notes);
  }

  /** How many rows of the result are drawn. */
  public int rows() {
    return Math.clamp(rows, 0, Integer.MAX_VALUE);
  }

  /** One line with the range and each series' extremes, for whoever cannot see the picture. */
  public String summary() {
    return Cells.oneLine(new ChartSummary(this).text());
  }

  /** The x axis and the series, as the heading of {@link #drawnRows}. */
  public List<String> drawnColumns() {
    return Stream.concat(Stream.of(xName), series.stream()).toList();
  }

  /** The values as they are drawn, such as a histogram's bins. */
  public List<List<Value>> drawnRows() {
    return points.stream().map(point -> point.row().subList(0, series.size() + 1)).toList();
  }

  String defaultTitle() {
    String measure = table.isGrouped() ? table.measure() : String.join(", ", series);
    return kind == ChartKind.HISTOGRAM
        ? "Distribution of " + xName + (table.isGrouped() ? " by " + table.group() : "")
        : measure + " by " + xName + (table.isGrouped() ? " and " + table.group() : "");
  }

  /** Also where no two series share an x value, and so each bar can have its whole place. */
  boolean isStacked() {
    return kind.isStacked()
        || (kind == ChartKind.BAR
            && table.isGrouped()
            && points.stream()
                .allMatch(point -> point.heights().stream().filter(Double::isFinite).count() <= 1));
  }

  /** A slice's part of the pie. */
  String share(double size) {
    double percent = 100 * size / heights(List.of(0)).getSum();
    return percent > 0 && percent < 0.05 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", percent);
  }

  /** The extent of what these series draw. */
  DoubleSummaryStatistics heights(List<Integer> indexes) {
    return points.stream()
        .flatMapToDouble(
            point ->
                kind.isStacked()
                    ? DoubleStream.of(
                        point.stack(series.size(), false), point.stack(series.size(), true))
                    : indexes.stream().mapToDouble(point::height))
        .filter(Double::isFinite)
        .summaryStatistics();
  }

  /** What is written at the end of a bar or a stack; empty for nothing. */
  String barLabel(ChartPoint point) {
    return Double.isNaN(point.total())
        ? ""
        : ChartStyle.number(point.total(), ChartStyle.LABEL_DIGITS);
  }

  /** A stack that goes both ways from zero has no end at which its total could stand. */
  boolean hasBarLabels() {
    return series.size() == 1
        || (isStacked()
            && points.stream()
                .allMatch(
                    point ->
                        point.stack(series.size(), false) == 0
                            || point.stack(series.size(), true) == 0));
  }

  /** The least distance between two places on the x axis; infinite if there is only one. */
  double smallestStep() {
    return IntStream.range(1, points.size())
        .mapToDouble(at -> points.get(at).position() - points.get(at - 1).position())
        .filter(step -> step > 0)
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }
}
