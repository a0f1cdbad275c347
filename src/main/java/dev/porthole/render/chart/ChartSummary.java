package dev.porthole.render.chart;

import dev.porthole.render.Cells;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A chart in words. */
record ChartSummary(Chart chart) {
  String text() {
    if (chart.detail instanceof Bins bins) {
      return bins.summary(chart);
    }
    List<ChartPoint> points = chart.points;
    String range =
        chart.scale == AxisScale.LABELS && chart.kind != ChartKind.LINE
            ? " by " + chart.xName
            : ", %s from %s to %s"
                .formatted(chart.xName, points.getFirst().label(), points.getLast().label());
    String kind = chart.kind.name();
    StringBuilder text =
        new StringBuilder(kind.charAt(0) + Names.fold(kind.substring(1)).replace('_', ' '))
            .append(" chart of ")
            .append(Wording.count(chart.rows(), "row"))
            .append(range)
            .append(
                chart.table.isGrouped()
                    ? ", %s for each %s.".formatted(chart.table.measure(), chart.table.group())
                    : ".");
    if (chart.kind == ChartKind.STACKED_BAR && chart.series.size() > 1) {
      text.append(extremes("Total", ChartPoint::total, point -> rounded(point.total())));
    }
    IntStream.range(0, chart.series.size())
        .forEach(
            index ->
                text.append(
                    extremes(
                        chart.series.get(index),
                        point -> point.height(index),
                        point -> point.exact(index))));
    return text.toString();
  }

  /** Without the noise that adding floating-point numbers makes. */
  private static String rounded(double number) {
    return Cells.real(BigDecimal.valueOf(number).round(new MathContext(14)).doubleValue())
        .replaceFirst("\\.0$", "");
  }

  private String extremes(
      String name, ToDoubleFunction<ChartPoint> height, Function<ChartPoint, String> exact) {
    List<ChartPoint> drawn =
        chart.points.stream().filter(point -> !Double.isNaN(height.applyAsDouble(point))).toList();
    if (drawn.isEmpty()) {
      return " " + name + ": no values.";
    }
    Comparator<ChartPoint> byHeight = Comparator.comparingDouble(height);
    ChartPoint lowest = Collections.min(drawn, byHeight);
    ChartPoint highest = Collections.max(drawn, byHeight);
    Function<ChartPoint, String> extreme =
        point -> {
          long ties =
              drawn.stream().filter(other -> byHeight.compare(other, point) == 0).count() - 1;
          String share = chart.kind == ChartKind.PIE ? ", " + chart.share(point.height(0)) : "";
          String where = point.name().isEmpty() ? point.label() : point.name();
          return exact.apply(point) + " (" + where + Wording.more(ties) + share + ")";
        };
    return " "
        + name
        + (byHeight.compare(lowest, highest) == 0
            ? (drawn.size() > 1 ? ": always " : ": ") + exact.apply(lowest)
            : ": lowest %s, highest %s".formatted(extreme.apply(lowest), extreme.apply(highest)))
        + ".";
  }
}
