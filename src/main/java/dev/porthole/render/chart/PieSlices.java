package dev.porthole.render.chart;

import dev.porthole.text.Wording;
import java.awt.BasicStroke;
import java.awt.Color;
import java.util.Comparator;
import java.util.List;
import org.jfree.chart.labels.StandardPieSectionLabelGenerator;
import org.jfree.chart.plot.PieLabelLinkStyle;
import org.jfree.chart.plot.PiePlot;
import org.jfree.chart.plot.Plot;
import org.jfree.data.general.DefaultPieDataset;

/** Slices from the largest down, each with its label and share beside it. */
record PieSlices(Chart chart) {
  private static final double LONGEST_LABEL = 170;

  Plot plot() {
    List<ChartPoint> ranked =
        chart.points.stream()
            .filter(point -> !Double.isNaN(point.height(0)))
            .sorted(Comparator.comparingDouble(point -> -point.height(0)))
            .toList();
    int own = ranked.size() > Charting.MAX_SERIES ? Charting.MAX_SERIES - 1 : ranked.size();
    DefaultPieDataset<SeriesKey> slices = new DefaultPieDataset<>();
    ranked.subList(0, own).forEach(point -> add(slices, point.label(), point.height(0)));
    if (own < ranked.size()) {
      add(
          slices,
          Wording.count(ranked.size() - own) + " others",
          ranked.stream().skip(own).mapToDouble(point -> point.height(0)).sum());
    }
    PiePlot<SeriesKey> plot = new PiePlot<>(slices);
    slices.getKeys().forEach(key -> plot.setSectionPaint(key, ChartStyle.COLOURS.get(key.index())));
    plot.setDefaultSectionOutlinePaint(Color.WHITE);
    plot.setDefaultSectionOutlineStroke(new BasicStroke(1.5f));
    plot.setOutlineVisible(false);
    plot.setShadowPaint(null);
    plot.setInteriorGap(0.03);
    plot.setLabelGenerator(new StandardPieSectionLabelGenerator("{0}"));
    plot.setMaximumLabelWidth(0.27);
    plot.setLabelFont(ChartStyle.TEXT);
    plot.setLabelPaint(ChartStyle.INK);
    plot.setLabelBackgroundPaint(null);
    plot.setLabelOutlinePaint(null);
    plot.setLabelShadowPaint(null);
    plot.setLabelLinkPaint(Color.GRAY);

    plot.setLabelLinkStyle(PieLabelLinkStyle.STANDARD);
    return plot;
  }

  private void add(DefaultPieDataset<SeriesKey> slices, String label, double size) {
    slices.setValue(
        new SeriesKey(
            slices.getItemCount(),
            ChartStyle.fitted(label, LONGEST_LABEL) + " (" + chart.share(size) + ")"),
        size);
  }
}
