package dev.porthole.render.chart;

import static java.util.stream.Collectors.joining;

import dev.porthole.render.Cells;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What a picture shows, and the same in words. */
public final class Chart {
  final ChartKind kind;
  final String xName;
  final List<String> series;
  final AxisScale scale;
  final List<ChartPoint> points;

  /** Says on the picture itself that rows are missing from it; otherwise empty. */
  final String caption;

  private final List<String> notes;

  Chart(
      ChartKind kind,
      List<String> columns,
      AxisScale scale,
      List<ChartPoint> points,
      String caption,
      List<String> notes) {
    this.kind = kind;
    this.xName = columns.getFirst();
    this.series = columns.subList(1, columns.size());
    this.scale = scale;
    this.points = points;
    this.caption = caption;
    this.notes = notes;
  }

  /** Each way in which the picture differs from the rows. */
  public List<String> notes() {
    return notes;
  }

  public int rows() {
    return points.size();
  }

  /** One line with the range and each series' extremes, for whoever cannot see the picture. */
  public String summary() {
    String range =
        scale == AxisScale.LABELS && kind != ChartKind.LINE
            ? " by " + xName
            : ", %s from %s to %s"
                .formatted(xName, points.getFirst().label(), points.getLast().label());
    String name = kind.name().charAt(0) + Names.fold(kind.name().substring(1));
    String lead = name + " chart of " + Wording.count(points.size(), "row") + range + ".";
    return Cells.oneLine(
        lead + IntStream.range(0, series.size()).mapToObj(this::extremes).collect(joining()));
  }

  private String extremes(int index) {
    List<ChartPoint> drawn =
        points.stream().filter(point -> !Double.isNaN(point.height(index))).toList();
    if (drawn.isEmpty()) {
      return " " + series.get(index) + ": no values.";
    }
    Comparator<ChartPoint> byHeight = Comparator.comparingDouble(point -> point.height(index));
    ChartPoint lowest = Collections.min(drawn, byHeight);
    ChartPoint highest = Collections.max(drawn, byHeight);
    return " "
        + series.get(index)
        + (byHeight.compare(lowest, highest) == 0
            ? (drawn.size() > 1 ? ": always " : ": ") + lowest.exact(index)
            : ": lowest %s, highest %s"
                .formatted(extreme(lowest, index, drawn), extreme(highest, index, drawn)))
        + ".";
  }

  private String extreme(ChartPoint point, int index, List<ChartPoint> drawn) {
    long ties =
        drawn.stream().filter(other -> other.height(index) == point.height(index)).count() - 1;
    String share = kind == ChartKind.PIE ? ", " + share(point.height(0)) : "";
    return point.exact(index) + " (" + point.label() + Wording.more(ties) + share + ")";
  }

  /** A slice's part of the pie. */
  String share(double size) {
    double percent = 100 * size / heights(List.of(0)).getSum();
    return percent > 0 && percent < 0.05 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", percent);
  }

  /** The extent of what these series draw. */
  DoubleSummaryStatistics heights(List<Integer> indexes) {
    return points.stream()
        .flatMapToDouble(point -> indexes.stream().mapToDouble(point::height))
        .filter(Double::isFinite)
        .summaryStatistics();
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
