package dev.porthole.render.chart;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.database.Value;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jfree.chart.ChartRenderingInfo;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.axis.ValueTick;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleEdge;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartAxesTest {
  private static Chart chart(ChartKind kind, List<List<Value>> rows) {
    return new Charting(kind, List.of("x", "a", "b").subList(0, rows.getFirst().size()))
        .chart(rows, false);
  }

  private static Chart chart(ChartKind kind, String... xs) {
    return chart(
        kind, Stream.of(xs).map(x -> List.<Value>of(new Value.Text(x), new Value.Int(1))).toList());
  }

  /** The x labels as drawn, which must be inside the picture and clear of each other. */
  private static List<String> labels(Chart chart) {
    JFreeChart picture = Picture.layOut(chart, "title");
    ChartRenderingInfo info = new ChartRenderingInfo(null);
    Graphics2D graphics = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics();
    picture.draw(
        graphics, new Rectangle2D.Double(0, 0, ChartStyle.WIDTH, Picture.height(chart)), info);
    List<String> labels = new ArrayList<>();
    if (picture.getPlot() instanceof XYPlot plot) {
      ValueAxis axis = plot.getDomainAxis();
      Rectangle2D area = info.getPlotInfo().getDataArea();
      double end = 0;
      for (Object each : axis.refreshTicks(graphics, new AxisState(), area, RectangleEdge.BOTTOM)) {
        ValueTick tick = (ValueTick) each;
        double middle = axis.valueToJava2D(tick.getValue(), area, RectangleEdge.BOTTOM);
        double half = ChartStyle.width(tick.getText()) / 2;
        labels.add(tick.getText());
        assertThat(middle - half).as("%s in %s", labels, chart.summary()).isGreaterThan(end);
        end = middle + half;
      }
      assertThat(end).as(chart.summary()).isLessThan(ChartStyle.WIDTH);
      assertThat(labels).as(chart.summary()).isNotEmpty();
    }
    return labels;
  }

  @ParameterizedTest
  @CsvSource({
    "2025-03, 2025-03-01T00:00:00Z",
    "2025-03-04, 2025-03-04T00:00:00Z",
    "2025-03-04 05, 2025-03-04T05:00:00Z",
    "2025-03-04 05:06, 2025-03-04T05:06:00Z",
    "2025-03-04T05:06:07.25Z, 2025-03-04T05:06:07.250Z",
    "2025-03-04 05:06:07+02, 2025-03-04T03:06:07Z",
    "2025-03-04 05:06:07+0200, 2025-03-04T03:06:07Z",
    "2025-03-04 05:06:07.123456-05:30, 2025-03-04T10:36:07.123Z"
  })
  void datesAreReadAsBothEnginesWriteThem(String text, Instant expected) {
    assertThat(AxisScale.DATES.position(new Value.Text(text)))
        .isEqualTo((double) expected.toEpochMilli());
  }

  @Test
  void datesGetATimeAxisNoFinerThanTheyAre() {
    assertThat(labels(chart(ChartKind.LINE, "2025-04", "2025-01")))
        .containsExactly("2025-01", "2025-02", "2025-03", "2025-04");
    assertThat(labels(chart(ChartKind.BAR, "2025-01-01", "2025-01-02", "2025-01-04")))
        .contains("2025-01-03");
    assertThat(labels(chart(ChartKind.LINE, "2021-01", "2025-12")))
        .allMatch(label -> label.matches("\\d{4}(-01|-07)?"));
    assertThat(chart(ChartKind.LINE, "2025-02-28", "2025-02-30").scale).isEqualTo(AxisScale.LABELS);
  }

  @Test
  void yearsHaveNoSeparatorOrFraction() {
    assertThat(labels(chart(ChartKind.LINE, "2023", "2025")))
        .containsExactly("2023", "2024", "2025");
  }

  @Test
  void barsThatAreRankedKeepTheirOrder() {
    Chart ranking = chart(ChartKind.BAR, "2025-02", "2025-03", "2025-01");
    assertThat(ranking.points)
        .extracting(ChartPoint::label)
        .containsExactly("2025-02", "2025-03", "2025-01");
  }

  @Test
  void barsOverSortedNumbersAreToScale() {
    assertThat(chart(ChartKind.BAR, "10", "49", "84").points)
        .extracting(ChartPoint::position)
        .containsExactly(10.0, 49.0, 84.0);
    assertThat(labels(chart(ChartKind.BAR, "2021", "2022", "2024")))
        .containsExactly("2021", "2022", "2024");
    assertThat(chart(ChartKind.BAR, "1", "2", "90000").notes())
        .singleElement()
        .asString()
        .contains("not to scale");
  }

  @ParameterizedTest
  @CsvSource({
    "2025-01-01 2025-01-02 2025-01-03 2025-06-01 2025-06-02, 3 2",
    "2025-01-01 2025-01-04 2025-01-05 2025-01-10 2025-01-12 2025-07-01, 5 1",
    "2025-01-06 2025-01-13 2025-01-27 2025-02-03, 2 2",
    "2025-01 2025-02 2025-03 2025-05, 3 1",
    "2025-01-31 2025-02-28 2025-03-31 2025-04-30, 4",
    "2025-01 2025-04 2025-07, 3",
    "2025-03-01T00:00+01 2025-04-01T00:00+02 2025-06-01T00:00+02, 2 1",
    "2025-01-08 2025-01-09 2025-01-10 2025-01-13 2025-01-14 2025-01-15, 6",
    "2024-51 2024-52 2025-01 2025-03, 3 1",
    "2024-W52 2025-W01 2025-W04, 2 1",
    "2024-Q3 2024-Q4 2025-Q2, 2 1",
    "2020 2021 2024, 2 1",
    "2015 2017 2018 2022, 1 2 1",
    "202411 202412 202501 202503, 3 1",
    "202451 202452 202501, 3",
    "2020-W52 2021-W01, 1 1",
    "2025-01-01 2025-01-02 2025-01-20 2025-06-20, 3 1",
    "2025-01-08T00:00+01 2025-01-09T00:00+01 2025-01-10T00:00+01 2025-01-13T00:00+01"
        + " 2025-01-14T00:00+01 2025-01-15T00:00+01, 6",
    "1 10 100 1000, 4"
  })
  void aLineBreaksOnlyWhereRowsAreMissing(String xs, String runs) {
    Chart chart = chart(ChartKind.LINE, xs.split(" "));
    assertThat(
            ((LineSegments) chart.detail)
                .of(0).stream().map(run -> "" + run.size()).collect(joining(" ")))
        .isEqualTo(runs);
    assertThat(chart.notes().toString().contains("no rows")).isEqualTo(runs.contains(" "));
  }

  @Test
  void aHistogramCountsEveryValueUnderLabelsThatKeepApart() {
    Random random = new Random(3);
    for (int round = 0; round < 300; round++) {
      IntFunction<Value> values = numbers(random);
      IntFunction<Value> outliers = numbers(random);
      int rows = 1 + random.nextInt(random.nextBoolean() ? 4 : 300);
      Histogram histogram = new Histogram(List.of("v"), "");
      for (int row = 0; row < rows; row++) {
        histogram.add(List.of((random.nextInt(60) == 0 ? outliers : values).apply(row)));
      }
      Chart chart = histogram.chart();
      assertThat(chart.points.stream().mapToDouble(ChartPoint::total).sum()).isEqualTo(rows);
      labels(chart);
    }
  }

  @Test
  void aHistogramStaysExactBeyondTheValuesThatItKeeps() {
    Histogram histogram = new Histogram(List.of("v"), "");
    IntStream.range(-60_000, 60_000)
        .forEach(i -> histogram.add(List.of(new Value.Real(i / 100_000.0))));
    assertThat(histogram.chart().points).hasSize(24).allMatch(bin -> bin.total() == 5000);
  }

  @Test
  void aSeriesThatWouldLieFlatGetsItsOwnPanel() {
    Function<Integer, Chart> beside =
        other ->
            chart(
                ChartKind.LINE,
                List.of(List.of(new Value.Int(1), new Value.Int(10), new Value.Int(other))));
    assertThat(Picture.panels(beside.apply(100))).containsExactly(List.of(0, 1));
    assertThat(Picture.panels(beside.apply(5000))).containsExactly(List.of(0), List.of(1));
  }

  @Test
  void labelsNeverOverlapWhateverTheData() {
    Random random = new Random(8);
    for (int round = 0; round < 400; round++) {
      IntFunction<Value> xs = xs(random);
      IntFunction<Value> as = numbers(random);
      IntFunction<Value> bs = numbers(random);
      ChartKind kind =
          List.of(ChartKind.BAR, ChartKind.LINE, ChartKind.SCATTER, ChartKind.STACKED_BAR)
              .get(random.nextInt(4));
      int rows = 1 + random.nextInt(random.nextBoolean() ? 4 : 120);
      labels(
          chart(
              kind,
              IntStream.range(0, rows)
                  .mapToObj(i -> List.of(xs.apply(i), as.apply(i), bs.apply(i)))
                  .toList()));
    }
  }

  private static IntFunction<Value> xs(Random random) {
    long step = (long) Math.pow(10, random.nextDouble(1, 12));
    Instant start = Instant.ofEpochSecond(random.nextLong(-2_000_000_000L, 2_000_000_000L));
    int length = List.of(7, 10, 19, 99).get(random.nextInt(4));
    String label = "W".repeat(random.nextInt(40));
    return switch (random.nextInt(3)) {
      case 0 -> numbers(random);
      case 1 ->
          i ->
              new Value.Text(
                  new Value.Text(start.plusMillis(i * step).toString()).cut(length).value());
      default -> i -> new Value.Text(label + "n" + i);
    };
  }

  private static IntFunction<Value> numbers(Random random) {
    double step =
        random.nextGaussian()
            * Math.pow(
                10, random.nextInt(8) == 0 ? random.nextInt(-320, 290) : random.nextInt(-8, 16));
    double start =
        random.nextBoolean() ? 0 : random.nextGaussian() * Math.pow(10, random.nextInt(19));
    return random.nextBoolean()
        ? i -> new Value.Real(start + i * step)
        : i -> new Value.Int((long) (start + i * step));
  }
}
