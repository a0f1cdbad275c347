package dev.porthole.render.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.text.SimpleDateFormat;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jfree.chart.axis.Axis;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.DateAxis;
import org.jfree.chart.axis.DateTickUnit;
import org.jfree.chart.axis.DateTickUnitType;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.axis.TickUnits;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.Range;

/** Axes whose labels keep apart, and read the same in every locale and time zone. */
final class ChartAxes {
  private static final double MARGIN = 0.04;
  private static final double MAX_LABEL_LENGTH = 130;
  private static final double MIN_LABEL_LENGTH = 50;
  static final double MIN_AXIS_LENGTH = ChartStyle.WIDTH - 240;
  private static final double GAP = 12;
  private static final TimeZone UTC = TimeZone.getTimeZone("UTC");
  private static final Pattern OFFSET = Pattern.compile(":.*[+-]\\d\\d");

  private ChartAxes() {}

  /** The axis for the heights of some series. */
  static ValueAxis heights(Chart chart, List<Integer> series) {
    DoubleSummaryStatistics extent = chart.heights(series);
    double low = extent.getCount() == 0 ? 0 : extent.getMin();
    double high = extent.getCount() == 0 ? 1 : extent.getMax();
    // A bar's length is its value. Other kinds reach to zero only when that costs little detail.
    if (chart.kind.hasBars() || Math.min(Math.abs(low), Math.abs(high)) <= high - low) {
      low = Math.min(low, 0);
      high = Math.max(high, 0);
    }
    boolean whole =
        chart.points.stream()
            .allMatch(
                point -> series.stream().noneMatch(index -> Math.abs(point.height(index) % 1) > 0));
    NumberAxis axis =
        new NumberAxis(
            chart.table.isGrouped()
                ? ChartStyle.fitted(chart.table.measure(), 300)
                : series.size() == 1
                    ? ChartStyle.fitted(
                        chart.series.get(series.getFirst()),
                        series.size() < chart.series.size() ? 150 : 300)
                    : null);
    axis.setStandardTickUnits(new AxisTicks(whole, true));
    Range range = spread(low, high);
    boolean floored = low == 0 && chart.kind != ChartKind.SCATTER;
    double margin =
        range.getLength() * (chart.kind.hasBars() && chart.hasBarLabels() ? 3 * MARGIN : MARGIN);
    axis.setRange(
        floored ? 0 : range.getLowerBound() - margin,
        high == 0 && low < 0 && chart.kind.hasBars() ? 0 : range.getUpperBound() + margin);
    styled(axis).setTickLabelInsets(new RectangleInsets(12, 6, 12, 6));
    return axis;
  }

  /** The x axis, with so much more room at each end. */
  static ValueAxis positions(Chart chart, double room) {
    double first = chart.points.getFirst().position();
    double last = chart.points.getLast().position();
    Range range = Range.expand(spread(first - room, last + room), MARGIN / 2, MARGIN / 2);
    ValueAxis axis =
        switch (chart.scale) {
          case NUMBERS ->
              ownTicks(chart, range)
                  .map(ticks -> fixed(chart, ticks))
                  .orElseGet(() -> numbers(chart, first >= 1000 && last < 3000));
          case DATES -> dates(chart);
          case LABELS -> labels(chart);
        };
    axis.setRange(
        switch (chart.scale) {
          case NUMBERS -> range;
          case DATES ->
              last - first < 1000
                  ? Range.expand(new Range(first - 1000 - room, last + 1000 + room), MARGIN, MARGIN)
                  : range;
          case LABELS -> new Range(-0.5, last + 0.5);
        });
    styled(axis).setTickLabelInsets(new RectangleInsets(4, 12, 2, 12));
    return axis;
  }

  /** A range with some length, even around a single value. */
  private static Range spread(double low, double high) {
    if (high - low > Math.max(Math.abs(high) * 1e-13, 1e-200)) {
      return new Range(low, high);
    }
    double room = Math.max(1, Math.abs(high) / 10);
    return new Range(low - room, high + room);
  }

  /** A histogram's edges, or a label under each bar if they all fit. */
  private static Optional<Map<Double, String>> ownTicks(Chart chart, Range range) {
    if (chart.detail instanceof Bins bins) {
      return Optional.of(bins.ticks(bins.width() / range.getLength() * MIN_AXIS_LENGTH));
    }
    double room = chart.smallestStep() / range.getLength() * MIN_AXIS_LENGTH - GAP / 2;
    if (!chart.kind.hasBars()
        || chart.points.stream()
            .anyMatch(
                point -> ChartStyle.width(point.label()) > Math.min(room, MAX_LABEL_LENGTH))) {
      return Optional.empty();
    }
    Map<Double, String> ticks = new TreeMap<>();
    chart.points.forEach(point -> ticks.put(point.position(), point.label()));
    return Optional.of(ticks);
  }

  private static ValueAxis fixed(Chart chart, Map<Double, String> ticks) {
    return new NumberAxis(chart.xName) {
      @Override
      public List<NumberTick> refreshTicks(
          Graphics2D graphics, AxisState state, Rectangle2D area, RectangleEdge edge) {
        return ticks.entrySet().stream()
            .map(
                tick ->
                    new NumberTick(
                        tick.getKey(),
                        tick.getValue(),
                        TextAnchor.TOP_CENTER,
                        TextAnchor.CENTER,
                        0))
            .toList();
      }
    };
  }

  private static ValueAxis numbers(Chart chart, boolean mayBeYears) {
    NumberAxis axis = new NumberAxis(chart.xName);
    axis.setStandardTickUnits(
        new AxisTicks(
            chart.points.stream().allMatch(point -> point.position() % 1 == 0), !mayBeYears));
    return axis;
  }

  /** Ticks are never finer than the data, so months are not labelled with days. */
  @SuppressWarnings("JavaUtilDate") // The library's type.
  private static ValueAxis dates(Chart chart) {
    boolean shifted = chart.points.stream().anyMatch(point -> OFFSET.matcher(point.label()).find());
    DateAxis axis =
        new DateAxis(chart.xName + (shifted ? " (UTC)" : ""), UTC, Locale.ROOT) {
          // The library would count quarters from December, not January.
          @Override
          public Date calculateLowestVisibleTickValue(DateTickUnit unit) {
            if (!unit.getUnitType().equals(DateTickUnitType.MONTH)) {
              return super.calculateLowestVisibleTickValue(unit);
            }
            OffsetDateTime start = getMinimumDate().toInstant().atOffset(ZoneOffset.UTC);
            int months =
                Math.ceilDiv(start.getMonthValue(), unit.getMultiple()) * unit.getMultiple();
            return Date.from(
                Year.from(start)
                    .atDay(1)
                    .plusMonths(months)
                    .atStartOfDay()
                    .toInstant(ZoneOffset.UTC));
          }
        };
    int detail =
        chart.points.stream().mapToInt(point -> point.label().length()).max().orElseThrow();
    TickUnits units = new TickUnits();
    add(units, DateTickUnitType.YEAR, "yyyy", 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000);
    add(units, DateTickUnitType.MONTH, "yyyy-MM", 1, 2, 3, 6);
    if (detail > "yyyy-MM".length()) {
      add(units, DateTickUnitType.DAY, "yyyy-MM-dd", 1, 2, 7, 14);
    }
    if (detail > "yyyy-MM-dd".length()) {
      add(units, DateTickUnitType.HOUR, "yyyy-MM-dd HH:mm", 1, 3, 6, 12);
      add(units, DateTickUnitType.MINUTE, "yyyy-MM-dd HH:mm", 1, 5, 15, 30);
      add(units, DateTickUnitType.SECOND, "yyyy-MM-dd HH:mm:ss", 1, 5, 15, 30);
    }
    axis.setStandardTickUnits(units);
    return axis;
  }

  private static void add(
      TickUnits units, DateTickUnitType type, String pattern, int... multiples) {
    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ROOT);
    format.setTimeZone(UTC);
    IntStream.of(multiples)
        .forEach(multiple -> units.add(new DateTickUnit(type, multiple, format)));
  }

  /** Every label if there is room, and otherwise every so many. */
  private static ValueAxis labels(Chart chart) {
    Map<Long, String> labels = new HashMap<>();
    chart.points.forEach(point -> labels.putIfAbsent((long) point.position(), point.label()));
    double slot = MIN_AXIS_LENGTH / labels.size();
    double room =
        slot - GAP >= MIN_LABEL_LENGTH ? Math.min(slot - GAP, MAX_LABEL_LENGTH) : MAX_LABEL_LENGTH;
    double widest =
        Math.min(room, labels.values().stream().mapToDouble(ChartStyle::width).max().orElseThrow());
    NumberAxis axis = new NumberAxis(chart.xName);
    axis.setTickUnit(
        new NumberTickUnit(Math.ceil((widest + GAP - 1) / slot)) {
          @Override
          public String valueToString(double position) {
            return ChartStyle.fitted(labels.getOrDefault(Math.round(position), ""), room);
          }
        });
    return axis;
  }

  static <T extends Axis> T styled(T axis) {
    axis.setLabelFont(ChartStyle.TEXT);
    axis.setLabelPaint(ChartStyle.INK);
    axis.setTickLabelFont(ChartStyle.TEXT);
    axis.setTickLabelPaint(ChartStyle.INK);
    return axis;
  }
}
