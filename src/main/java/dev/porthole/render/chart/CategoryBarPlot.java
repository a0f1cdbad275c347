package dev.porthole.render.chart;

import java.util.List;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.CombinedDomainCategoryPlot;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StackedBarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;

/** Bars that each have a label: upright while the labels fit side by side, and otherwise lying. */
record CategoryBarPlot(Chart chart, List<List<Integer>> panels) {
  private static final double MAX_LABEL_LENGTH = 280;

  /** Of the picture, what its title and axes take at most. */
  private static final int FRAME = 200;

  private double slot() {
    return (ChartStyle.WIDTH - FRAME) / (double) chart.points.size();
  }

  private boolean isUpright() {
    return chart.points.stream().allMatch(point -> ChartStyle.width(point.label()) + 6 <= slot());
  }

  int height() {
    return isUpright()
        ? ChartStyle.HEIGHT
        : FRAME
            + chart.points.size()
                * Math.max(22, chart.isStacked() ? 0 : 9 * panels.getFirst().size());
  }

  Plot plot() {
    CategoryAxis axis = ChartAxes.styled(new CategoryAxis(chart.xName));
    axis.setLowerMargin(0.01);
    axis.setUpperMargin(0.01);
    // Labels are already fitted, and the library would cut them again.
    axis.setMaximumCategoryLabelWidthRatio(10);
    CombinedDomainCategoryPlot all = new CombinedDomainCategoryPlot(axis);
    all.setGap(isUpright() ? 24 : 48);
    panels.forEach(series -> all.add(panel(series)));
    all.setOrientation(isUpright() ? PlotOrientation.VERTICAL : PlotOrientation.HORIZONTAL);
    return all;
  }

  private CategoryPlot panel(List<Integer> series) {
    DefaultCategoryDataset dataset = new DefaultCategoryDataset();
    for (ChartPoint point : chart.points) {
      SeriesKey category =
          new SeriesKey((int) point.position(), ChartStyle.fitted(point.label(), MAX_LABEL_LENGTH));
      for (int index : series) {
        Double height = Double.isNaN(point.height(index)) ? null : point.height(index);
        dataset.addValue(height, SeriesKey.of(chart, index), category);
      }
    }
    CategoryPlot panel =
        new CategoryPlot(dataset, null, ChartAxes.heights(chart, series), renderer(series));
    panel.setOutlineVisible(false);
    panel.setAxisOffset(RectangleInsets.ZERO_INSETS);
    panel.setRangeAxisLocation(AxisLocation.BOTTOM_OR_LEFT);
    panel.setRangeGridlinePaint(ChartStyle.GRID);
    panel.setRangeGridlineStroke(ChartStyle.HAIRLINE);
    panel.setRangeZeroBaselineVisible(chart.heights(series).getMin() < 0);
    return panel;
  }

  private BarRenderer renderer(List<Integer> series) {
    BarRenderer bars = chart.isStacked() ? new StackedBarRenderer() : new BarRenderer();
    bars.setBarPainter(new StandardBarPainter());
    bars.setShadowVisible(false);
    bars.setItemMargin(0);
    bars.setMaximumBarWidth(0.2);
    for (int at = 0; at < series.size(); at++) {
      bars.setSeriesPaint(at, ChartStyle.COLOURS.get(series.get(at)));
    }
    bars.setDefaultItemLabelsVisible(chart.hasBarLabels() && valuesFit());
    bars.setDefaultPositiveItemLabelPosition(
        isUpright()
            ? new ItemLabelPosition(ItemLabelAnchor.OUTSIDE12, TextAnchor.BOTTOM_CENTER)
            : new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    bars.setDefaultNegativeItemLabelPosition(
        isUpright()
            ? new ItemLabelPosition(ItemLabelAnchor.OUTSIDE6, TextAnchor.TOP_CENTER)
            : new ItemLabelPosition(ItemLabelAnchor.OUTSIDE9, TextAnchor.CENTER_RIGHT));
    bars.setDefaultItemLabelFont(ChartStyle.TEXT);
    bars.setDefaultItemLabelPaint(ChartStyle.INK);
    bars.setDefaultItemLabelGenerator(
        new StandardCategoryItemLabelGenerator() {
          @Override
          public String generateLabel(CategoryDataset dataset, int row, int column) {
            ChartPoint point = chart.points.get(column);
            // The total stands at the end of the stack's last part.
            boolean last =
                point.heights().stream()
                    .skip(row + 1L)
                    .allMatch(height -> height.isNaN() || height == 0);
            return last && (point.height(row) != 0 || point.total() == 0)
                ? chart.barLabel(point)
                : "";
          }
        });
    return bars;
  }

  private boolean valuesFit() {
    double room = isUpright() ? slot() : 62;
    return chart.points.stream()
        .allMatch(point -> ChartStyle.width(chart.barLabel(point)) + 4 <= room);
  }
}
