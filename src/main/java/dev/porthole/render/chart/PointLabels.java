package dev.porthole.render.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jfree.chart.annotations.AbstractXYAnnotation;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleEdge;

/** Writes each point's name beside it, wherever that covers no other name or point. */
@SuppressWarnings("serial") // Never serialized.
final class PointLabels extends AbstractXYAnnotation {
  private static final int MAX_LABELS = 60;
  private static final double MAX_LENGTH = 170;
  private static final double HEIGHT = 14;
  private static final double MARK = 5;

  private record Mark(String name, double x, double y) {
    /** So close that the label could be taken for this point's. */
    boolean isNear(Rectangle2D label) {
      return label.intersects(x - 2 * MARK, y - 1.6 * MARK, 4 * MARK, 3.2 * MARK);
    }
  }

  private final Chart chart;
  private final List<Integer> series;
  private int unlabelled;

  PointLabels(Chart chart, List<Integer> series) {
    this.chart = chart;
    this.series = series;
  }

  static boolean areGiven(Chart chart) {
    return !chart.points.getFirst().name().isEmpty();
  }

  /** How many points had no room for their name, once drawn. */
  int unlabelled() {
    return unlabelled;
  }

  @Override
  public void draw(
      Graphics2D graphics,
      XYPlot plot,
      Rectangle2D area,
      ValueAxis xAxis,
      ValueAxis yAxis,
      int renderer,
      PlotRenderingInfo info) {
    List<Mark> marks = new ArrayList<>();
    for (ChartPoint point : chart.points) {
      series.stream()
          .filter(index -> !Double.isNaN(point.height(index)))
          .map(
              index ->
                  new Mark(
                      point.name(),
                      xAxis.valueToJava2D(point.position(), area, RectangleEdge.BOTTOM),
                      yAxis.valueToJava2D(point.height(index), area, RectangleEdge.LEFT)))
          .forEach(marks::add);
    }
    // Points far from the middle are the ones that a reader asks about.
    double middleX = marks.stream().mapToDouble(Mark::x).average().orElse(0);
    double middleY = marks.stream().mapToDouble(Mark::y).average().orElse(0);
    marks.sort(
        Comparator.comparingDouble(mark -> -Math.hypot(mark.x() - middleX, mark.y() - middleY)));
    List<Rectangle2D> taken = new ArrayList<>();
    graphics.setFont(ChartStyle.TEXT);
    graphics.setPaint(ChartStyle.INK);
    unlabelled = marks.size();
    for (Mark mark : marks.subList(0, Math.min(marks.size(), MAX_LABELS))) {
      String text = ChartStyle.fitted(mark.name(), MAX_LENGTH);
      Rectangle2D place =
          places(mark, ChartStyle.width(text))
              .filter(box -> area.contains(box) && taken.stream().noneMatch(box::intersects))
              .filter(
                  box ->
                      marks.stream().noneMatch(other -> !other.equals(mark) && other.isNear(box)))
              .findFirst()
              .orElse(null);
      if (place != null) {
        graphics.drawString(text, (float) place.getX(), (float) place.getMaxY() - 2);
        taken.add(place);
        unlabelled--;
      }
    }
  }

  /** To the right, to the left, above, below, and at the right-hand corners. */
  private static Stream<Rectangle2D> places(Mark mark, double width) {
    double level = mark.y() - HEIGHT / 2;
    return Stream.of(
        new Rectangle2D.Double(mark.x() + MARK + 2, level, width, HEIGHT),
        new Rectangle2D.Double(mark.x() - MARK - 2 - width, level, width, HEIGHT),
        new Rectangle2D.Double(mark.x() - width / 2, mark.y() - MARK - HEIGHT, width, HEIGHT),
        new Rectangle2D.Double(mark.x() - width / 2, mark.y() + MARK, width, HEIGHT),
        new Rectangle2D.Double(mark.x() + 1, mark.y() - MARK - HEIGHT, width, HEIGHT),
        new Rectangle2D.Double(mark.x() + 1, mark.y() + MARK, width, HEIGHT));
  }
}
