package dev.porthole.render.chart;

import dev.porthole.database.Failure;
import dev.porthole.text.Wording;
import java.awt.AWTError;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.CombinedDomainXYPlot;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleInsets;

/**
 * A chart as a PNG.
 *
 * @param png in Base64
 * @param notes what the picture could not show
 */
public record Picture(String png, List<String> notes) {
  private static final int MAX_TITLE_LENGTH = 150;
  private static final int MAX_PANELS = 3;
  private static final int CLOUD = 5000;

  /** A series this many times smaller than another would lie flat along the axis. */
  private static final int DWARFED = 25;

  /** Draws a chart under this title, or under one made of its columns' names. */
  public static Picture of(Chart chart, String title) {
    requireFonts();
    String full = title.isBlank() ? chart.defaultTitle() : title;
    String heading = Wording.excerpt(full, MAX_TITLE_LENGTH).replaceAll("\\s+", " ");
    boolean legible =
        Stream.of(
                Stream.of(heading, chart.xName),
                chart.series.stream(),
                chart.points.stream().map(point -> point.label() + point.name()))
            .flatMap(Function.identity())
            .allMatch(text -> ChartStyle.TEXT.canDisplayUpTo(text) < 0);
    JFreeChart picture = layOut(chart, heading);
    var image =
        picture.createBufferedImage(
            ChartStyle.WIDTH, height(chart), BufferedImage.TYPE_INT_RGB, null);
    List<String> notes = new ArrayList<>();
    if (!legible) {
      notes.add(
          "Some characters show as boxes, since this machine has no font for them. The Noto fonts"
              + " cover most scripts.");
    }
    int unlabelled = unlabelled(picture);
    if (unlabelled > 0) {
      notes.add("There is no room for the labels of " + Wording.count(unlabelled, "point") + ".");
    }
    return new Picture(encode(image), notes);
  }

  private static int unlabelled(JFreeChart picture) {
    return picture.getPlot() instanceof CombinedDomainXYPlot all
        ? all.getSubplots().stream()
            .flatMap(panel -> panel.getAnnotations().stream())
            .mapToInt(drawn -> drawn instanceof PointLabels labels ? labels.unlabelled() : 0)
            .sum()
        : 0;
  }

  private static void requireFonts() {
    try {
      ChartStyle.width("Porthole");
    } catch (RuntimeException | LinkageError | InternalError | AWTError e) {
      throw Failure.unavailable(
          "this machine has no fonts that Java can draw with. The owner can install fontconfig and"
              + " a font (apt install fontconfig fonts-dejavu-core) and restart Porthole;"
              + " execute_query gives the same rows.");
    }
  }

  static int height(Chart chart) {
    return hasCategoryBars(chart)
        ? new CategoryBarPlot(chart, panels(chart)).height()
        : ChartStyle.HEIGHT;
  }

  private static boolean hasCategoryBars(Chart chart) {
    return chart.detail == Chart.PlotLayout.CATEGORIES;
  }

  static JFreeChart layOut(Chart chart, String heading) {
    List<List<Integer>> panels = panels(chart);
    Plot plot =
        chart.kind == ChartKind.PIE
            ? new PieSlices(chart).plot()
            : hasCategoryBars(chart)
                ? new CategoryBarPlot(chart, panels).plot()
                : new ContinuousPlot(chart).plot(panels);
    boolean legend = chart.table.isGrouped() || chart.series.size() > panels.size();
    JFreeChart picture = new JFreeChart(heading, ChartStyle.TITLE, plot, legend);
    picture.setBackgroundPaint(Color.WHITE);
    // The library keeps no room for the halves of the first and last x labels that jut out.
    boolean juts = plot instanceof XYPlot;
    picture.setPadding(new RectangleInsets(12, juts ? 36 : 10, 6, juts ? 72 : 20));
    // Smoothing a cloud of dots only makes the file several times larger.
    picture.setAntiAlias(
        chart.kind != ChartKind.SCATTER
            || chart.points.size() * (chart.table.isGrouped() ? 1 : chart.series.size()) < CLOUD);
    picture.setTextAntiAlias(true);
    picture.getTitle().setPaint(ChartStyle.INK);
    picture.getTitle().setPadding(0, 0, 10, 0);
    if (legend) {
      picture.getLegend().setItemFont(ChartStyle.TEXT);
      picture.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 16));
    }
    if (!chart.remarks.captions.isEmpty()) {
      TextTitle caption = new TextTitle(String.join(" ", chart.remarks.captions), ChartStyle.TEXT);
      caption.setPaint(ChartStyle.FAINT_INK);
      caption.setPadding(0, 0, 6, 0);
      picture.addSubtitle(caption);
    }
    return picture;
  }

  /** The series by panel: together, but for measures of a very different size. */
  static List<List<Integer>> panels(Chart chart) {
    if (chart.table.isGrouped() || chart.kind.isStacked()) {
      return List.of(IntStream.range(0, chart.series.size()).boxed().toList());
    }
    List<Integer> largestFirst =
        IntStream.range(0, chart.series.size())
            .boxed()
            .sorted(Comparator.comparingDouble(index -> -size(chart, index)))
            .toList();
    List<List<Integer>> panels = new ArrayList<>();
    for (int index : largestFirst) {
      double size = size(chart, index);
      if (panels.isEmpty()
          || (panels.size() < MAX_PANELS
              && size > 0
              && size * DWARFED < size(chart, panels.getLast().getFirst()))) {
        panels.add(new ArrayList<>());
      }
      panels.getLast().add(index);
    }
    panels.forEach(Collections::sort);
    panels.sort(Comparator.comparing(List::getFirst));
    return panels;
  }

  private static double size(Chart chart, int series) {
    DoubleSummaryStatistics extent = chart.heights(List.of(series));
    return extent.getCount() == 0 ? 0 : Math.max(-extent.getMin(), extent.getMax());
  }

  private static String encode(BufferedImage image) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      ImageIO.write(image, "png", out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }
}
