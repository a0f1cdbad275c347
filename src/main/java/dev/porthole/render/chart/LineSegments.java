package dev.porthole.render.chart;

import dev.porthole.text.Wording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Cuts each series' line wherever it would cross a stretch that has no value. */
final class LineSegments implements Chart.PlotDetail {
  private record Gap(ChartPoint from, ChartPoint to, int series) {}

  private static final int MONTH_DAYS = 31;

  private final ChartTable table;
  private final AxisScale scale;
  private final List<ChartPoint> points;
  private final List<Gap> gaps = new ArrayList<>();
  private final List<List<List<ChartPoint>>> segments = new ArrayList<>();

  private double longestJoined;

  /**
   * Cuts the lines.
   *
   * @param points those that came from rows, in order
   */
  LineSegments(ChartTable table, AxisScale scale, List<ChartPoint> points) {
    this.table = table;
    this.scale = scale;
    this.points = points;
    Spacing common = Spacing.of(scale, points);
    // Series that never share an x value, as sensors that report in turn, each keep their own step.
    boolean shared =
        !table.isGrouped()
            || scale == AxisScale.LABELS
            || (common.regular()
                && points.stream()
                    .anyMatch(
                        point -> point.heights().stream().filter(Double::isFinite).count() > 1));
    for (int series = 0; series < table.series().size(); series++) {
      segments.add(cut(series, shared ? Optional.of(common) : Optional.empty()));
    }
  }

  private List<List<ChartPoint>> cut(int series, Optional<Spacing> common) {
    List<ChartPoint> own =
        points.stream()
            .filter(point -> !table.isGrouped() || !Double.isNaN(point.height(series)))
            .toList();
    Spacing its = Spacing.of(scale, own);
    // A monthly target beside daily figures has its own step.
    Spacing spacing =
        common
            .filter(all -> !(its.regular() && own.size() > 3 && its.widest() > 4 * all.widest()))
            .orElse(its);
    List<List<ChartPoint>> line = new ArrayList<>();
    ChartPoint before = null;
    for (ChartPoint point : own) {
      boolean gap = before != null && spacing.isGap(before, point);
      if (before != null && gap) {
        gaps.add(new Gap(before, point, series));
      }
      if (before != null && !gap && !spacing.regular() && scale == AxisScale.DATES) {
        longestJoined = Math.max(longestJoined, point.position() - before.position());
      }
      if (!Double.isNaN(point.height(series))) {
        if (gap || before == null || Double.isNaN(before.height(series))) {
          line.add(new ArrayList<>());
        }
        line.getLast().add(point);
      }
      before = point;
    }
    return line;
  }

  /** A series' runs of points that are joined. */
  List<List<ChartPoint>> of(int series) {
    return segments.get(series);
  }

  void describe(ChartRemarks remarks) {
    long days = Duration.ofMillis((long) longestJoined).toDays();
    if (days > MONTH_DAYS) {
      remarks.caption(
          "The dates are uneven, and a line joins some that are "
              + Wording.count(days, "day")
              + " apart",
          "For totals, use kind=bar or group by month.");
    }
    if (gaps.isEmpty()) {
      return;
    }
    Gap longest =
        Collections.max(
            gaps, Comparator.comparingDouble(gap -> gap.to().position() - gap.from().position()));
    int count = table.isGrouped() ? gaps.size() : gaps.size() / table.series().size();
    remarks.caption(
        (table.series().size() == 1 ? "The line breaks" : "Lines break")
            + " where there are no rows",
        "%s between %s and %s%s. If no rows means 0, fill them in with a join to a calendar."
            .formatted(
                count == 1 ? "The gap is" : "The longest of " + Wording.count(count, "gap") + " is",
                longest.from().label(),
                longest.to().label(),
                table.isGrouped() ? ", in " + table.series().get(longest.series()) : ""));
  }
}
