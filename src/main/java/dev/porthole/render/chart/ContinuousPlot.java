package dev.porthole.render.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jfree.chart.plot.CombinedDomainXYPlot;
import org.jfree.chart.plot.DefaultDrawingSupplier;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.StandardXYBarPainter;
import org.jfree.chart.renderer.xy.XYBarRenderer;
import org.jfree.chart.renderer.xy.XYItemRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.DefaultIntervalXYDataset;

/** Lines, dots or bars along a continuous x axis. */
record ContinuousPlot(Chart chart) {
  private static final int MAX_MARKED = 60;
  private static final int CROWDED = 1000;

  /** Series differ in their marks too, not by colour alone. */
  private static final List<Shape> MARKS =
      Stream.of(1, 0, 2, 3, 5, 4, 6, 8)
          .map(at -> DefaultDrawingSupplier.DEFAULT_SHAPE_SEQUENCE[at])
          .toList();

  Plot plot(List<List<Integer>> panels) {
    double slot = chart.kind == ChartKind.BAR ? barSlot() : 0;
    CombinedDomainXYPlot all = new CombinedDomainXYPlot(ChartAxes.positions(chart, slot / 2));
    all.setGap(24);
    for (List<Integer> series : panels) {
      XYPlot panel =
          new XYPlot(
              dataset(series, slot), null, ChartAxes.heights(chart, series), renderer(series));
      panel.setOutlineVisible(false);
      panel.setAxisOffset(RectangleInsets.ZERO_INSETS);
      panel.setDomainGridlinesVisible(chart.kind != ChartKind.BAR);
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
    double span = chart.points.getLast().position() - chart.points.getFirst().position();
    return Math.max(chart.smallestStep() * 0.85, 2 * span / ChartStyle.WIDTH);
  }

  private DefaultIntervalXYDataset dataset(List<Integer> series, double slot) {
    DefaultIntervalXYDataset dataset = new DefaultIntervalXYDataset();
    double[] xs = chart.points.stream().mapToDouble(ChartPoint::position).toArray();
    double width = slot / series.size();
    for (int index : series) {
      double offset = width * series.indexOf(index) - slot / 2;
      double[] starts = Arrays.stream(xs).map(x -> x + offset).toArray();
      double[] ends = Arrays.stream(starts).map(x -> x + width).toArray();
      double[] ys = chart.points.stream().mapToDouble(point -> point.height(index)).toArray();
      dataset.addSeries(
          new SeriesKey(index, chart.series.get(index)),
          new double[][] {xs, starts, ends, ys, ys, ys});
    }
    return dataset;
  }

  private XYItemRenderer renderer(List<Integer> series) {
    XYItemRenderer renderer = chart.kind == ChartKind.BAR ? bars() : marks(series);
    boolean crowded = chart.points.size() > CROWDED;
    double size = crowded ? 0.55 : 1.15;
    for (int at = 0; at < series.size(); at++) {
      Color colour = ChartStyle.COLOURS.get(series.get(at));
      int opacity = chart.kind == ChartKind.SCATTER && chart.points.size() > MAX_MARKED ? 150 : 255;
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
    return bars;
  }

  private XYItemRenderer marks(List<Integer> series) {
    XYLineAndShapeRenderer marks =
        new XYLineAndShapeRenderer(chart.kind == ChartKind.LINE, true) {
          // A value between two gaps has no line, so without a mark it would vanish.
          @Override
          public boolean getItemShapeVisible(int at, int item) {
            return chart.kind == ChartKind.SCATTER
                || chart.points.size() <= MAX_MARKED
                || (isGap(series.get(at), item - 1) && isGap(series.get(at), item + 1));
          }
        };
    marks.setDrawOutlines(false);
    return marks;
  }

  private boolean isGap(int series, int item) {
    return item < 0
        || item >= chart.points.size()
        || Double.isNaN(chart.points.get(item).height(series));
  }
}
