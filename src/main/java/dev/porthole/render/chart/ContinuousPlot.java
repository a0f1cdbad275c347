package dev.porthole.render.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jfree.chart.annotations.XYTextAnnotation;
import org.jfree.chart.plot.CombinedDomainXYPlot;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.StandardXYBarPainter;
import org.jfree.chart.renderer.xy.XYBarRenderer;
import org.jfree.chart.renderer.xy.XYItemRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.xy.DefaultIntervalXYDataset;
import org.jfree.data.xy.DefaultXYDataset;
import org.jfree.data.xy.XYDataset;

/** Lines, dots or bars along a continuous x axis. */
record ContinuousPlot(Chart chart) {
  private static final int MAX_MARKED = 60;
  private static final int MAX_OPAQUE = 200;
  private static final int MAX_SPARSE_BARS = 20;
  private static final int CROWDED = 1000;

  /** Series differ in their marks too, not by colour alone. */
  private static final List<Shape> MARKS =
      List.of(
          new Ellipse2D.Double(-3.2, -3.2, 6.4, 6.4),
          new Rectangle2D.Double(-3, -3, 6, 6),
          ShapeUtils.createUpTriangle(3.6f),
          ShapeUtils.createDiamond(4),
          ShapeUtils.createDownTriangle(3.6f),
          ShapeUtils.createRegularCross(4, 1.3f),
          ShapeUtils.createDiagonalCross(2.6f, 1),
          new Ellipse2D.Double(-2.4, -2.4, 4.8, 4.8));

  Plot plot(List<List<Integer>> panels) {
    double slot = chart.kind.hasBars() ? barSlot() : 0;
    CombinedDomainXYPlot all =
        new CombinedDomainXYPlot(
            ChartAxes.positions(chart, chart.points.size() == 1 ? 4 * slot : slot / 2));
    all.setGap(24);
    for (List<Integer> series : panels) {
      XYDataset dataset =
          chart.detail instanceof LineSegments lines ? lines(series, lines) : dataset(series, slot);
      XYPlot panel =
          new XYPlot(dataset, null, ChartAxes.heights(chart, series), renderer(series, dataset));
      panel.setRangeZeroBaselineVisible(chart.heights(series).getMin() < 0);
      if (chart.kind.hasBars() && chart.hasBarLabels()) {
        labelBars(panel);
      }
      if (PointLabels.areGiven(chart)) {
        panel.addAnnotation(new PointLabels(chart, series));
      }
      panel.setOutlineVisible(false);
      panel.setAxisOffset(RectangleInsets.ZERO_INSETS);
      panel.setDomainGridlinesVisible(!chart.kind.hasBars());
      panel.setDomainGridlinePaint(ChartStyle.GRID);
      panel.setDomainGridlineStroke(ChartStyle.HAIRLINE);
      panel.setRangeGridlinePaint(ChartStyle.GRID);
      panel.setRangeGridlineStroke(ChartStyle.HAIRLINE);
      all.add(panel);
    }
    return all;
  }

  /** Wide enough to be seen, even where that makes close bars touch. */
  private double barSlot() {
    if (chart.detail instanceof Bins bins) {
      return bins.width() * 0.95;
    }
    double span = chart.points.getLast().position() - chart.points.getFirst().position();
    return Math.max(
        chart.smallestStep() * (chart.points.size() < 4 ? 0.6 : 0.85), 2 * span / ChartStyle.WIDTH);
  }

  private XYDataset dataset(List<Integer> series, double slot) {
    DefaultIntervalXYDataset dataset = new DefaultIntervalXYDataset();
    boolean stacked = chart.isStacked();
    double width = stacked ? slot : slot / series.size();
    for (int index : series) {
      double offset = (stacked ? 0 : width * series.indexOf(index)) - slot / 2;
      List<ChartPoint> points =
          chart.points.stream().filter(point -> !Double.isNaN(point.height(index))).toList();
      double[][] items = new double[6][points.size()];
      for (int at = 0; at < points.size(); at++) {
        ChartPoint point = points.get(at);
        double height = point.height(index);
        double base = stacked ? point.stack(index, height > 0) : 0;
        items[0][at] = point.position();
        items[1][at] = point.position() + offset;
        items[2][at] = point.position() + offset + width;
        items[3][at] = height;
        items[4][at] = base;
        items[5][at] = base + height;
      }
      dataset.addSeries(SeriesKey.of(chart, index), items);
    }
    return dataset;
  }

  /** The library breaks a line at a value that is not a number. */
  private XYDataset lines(List<Integer> series, LineSegments lines) {
    DefaultXYDataset dataset = new DefaultXYDataset();
    for (int index : series) {
      DoubleStream.Builder xs = DoubleStream.builder();
      DoubleStream.Builder ys = DoubleStream.builder();
      for (List<ChartPoint> segment : lines.of(index)) {
        for (ChartPoint point : segment) {
          xs.add(point.position());
          ys.add(point.height(index));
        }
        xs.add(segment.getLast().position());
        ys.add(Double.NaN);
      }
      dataset.addSeries(
          SeriesKey.of(chart, index), new double[][] {xs.build().toArray(), ys.build().toArray()});
    }
    return dataset;
  }

  /**
   * Each bar's value if they all fit, and always that of outliers, whose bar may be too low to see.
   */
  private void labelBars(XYPlot panel) {
    double step = chart.smallestStep();
    double span = chart.points.getLast().position() - chart.points.getFirst().position();
    double pixelsPerUnit = ChartAxes.MIN_AXIS_LENGTH / (span + step);
    boolean fit =
        span == 0
            || chart.points.stream()
                .allMatch(
                    point -> ChartStyle.width(chart.barLabel(point)) + 2 <= step * pixelsPerUnit);
    double gap = panel.getRangeAxis().getRange().getLength() / 200;
    for (ChartPoint point : chart.points) {
      double total = point.total();
      boolean wanted =
          chart.detail instanceof Bins bins
              ? total > 0 && (fit || bins.holdsOutliers(point))
              : !Double.isNaN(total) && (fit || standsOut(point, pixelsPerUnit));
      if (wanted) {
        XYTextAnnotation label =
            new XYTextAnnotation(
                chart.barLabel(point), point.position(), total + (total < 0 ? -gap : gap));
        label.setTextAnchor(total < 0 ? TextAnchor.TOP_CENTER : TextAnchor.BOTTOM_CENTER);
        label.setFont(ChartStyle.TEXT);
        label.setPaint(ChartStyle.INK);
        panel.addAnnotation(label);
      }
    }
  }

  /** Whether one of a few, unevenly spaced bars is the longest of those under its label. */
  private boolean standsOut(ChartPoint point, double pixelsPerUnit) {
    double reach = (ChartStyle.width(chart.barLabel(point)) + 2) / pixelsPerUnit;
    return chart.points.size() <= MAX_SPARSE_BARS
        && chart.smallestStep() * (chart.points.size() + 2)
            < chart.points.getLast().position() - chart.points.getFirst().position()
        && chart.points.stream()
            .filter(
                other ->
                    !other.equals(point) && Math.abs(other.position() - point.position()) < reach)
            .noneMatch(other -> Math.abs(other.total()) >= Math.abs(point.total()));
  }

  private XYItemRenderer renderer(List<Integer> series, XYDataset dataset) {
    XYItemRenderer renderer = chart.kind.hasBars() ? bars() : marks(dataset);
    boolean crowded = chart.points.size() > CROWDED;
    double size = crowded ? 0.55 : 1.15;
    for (int at = 0; at < series.size(); at++) {
      Color colour =
          chart.kind.hasBars()
              ? ChartStyle.COLOURS.get(series.get(at))
              : ChartStyle.lineColour(series.get(at));
      int opacity = chart.kind == ChartKind.SCATTER && chart.points.size() > MAX_OPAQUE ? 150 : 255;
      renderer.setSeriesPaint(
          at, new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), opacity));
      renderer.setSeriesStroke(
          at, new BasicStroke(crowded ? 1 : 2, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
      renderer.setSeriesShape(
          at,
          AffineTransform.getScaleInstance(size, size)
              .createTransformedShape(MARKS.get(series.get(at))));
    }
    return renderer;
  }

  private static XYItemRenderer bars() {
    XYBarRenderer bars = new XYBarRenderer();
    bars.setBarPainter(new StandardXYBarPainter());
    bars.setShadowVisible(false);
    bars.setUseYInterval(true);
    return bars;
  }

  private XYItemRenderer marks(XYDataset dataset) {
    XYLineAndShapeRenderer marks =
        new XYLineAndShapeRenderer(chart.kind == ChartKind.LINE, true) {
          // A value between two gaps has no line, so without a mark it would vanish.
          @Override
          public boolean getItemShapeVisible(int at, int item) {
            return chart.kind == ChartKind.SCATTER
                || chart.points.size() <= MAX_MARKED
                || (isGap(dataset, at, item - 1) && isGap(dataset, at, item + 1));
          }
        };
    marks.setDrawOutlines(false);
    return marks;
  }

  private static boolean isGap(XYDataset dataset, int series, int item) {
    return item < 0
        || item >= dataset.getItemCount(series)
        || Double.isNaN(dataset.getYValue(series, item));
  }
}
