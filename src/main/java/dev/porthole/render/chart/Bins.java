package dev.porthole.render.chart;

import static java.util.Objects.requireNonNull;

import dev.porthole.render.Cells;
import dev.porthole.text.Wording;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A histogram's bins, of one round width and numbered from 0. Each includes its lower edge. Values
 * so far out that they would squeeze the rest into one bar get a bin of their own at either end.
 */
final class Bins implements Chart.PlotDetail {
  private static final int MIN_BINS = 8;
  private static final int MAX_BINS = 50;
  private static final int MAX_SINGLE_VALUES = 31;

  /** In lengths of the middle four fifths: a range with outliers, and where those start. */
  private static final int STRETCHED = 12;

  private static final int FENCE = 2;

  private final DoubleSummaryStatistics values;
  private final BigDecimal first;
  private final BigDecimal width;
  private final int count;

  /** Whether a bin holds one value only, and so stands over it. */
  private final boolean single;

  private final long below;
  private final long above;

  /**
   * Chooses the bins.
   *
   * @param counts how often each value comes, after rounding down
   * @param resolution to which they were rounded down, or 0
   */
  Bins(
      NavigableMap<Double, Long> counts,
      DoubleSummaryStatistics values,
      boolean whole,
      double resolution) {
    this.values = values;
    double low = counts.firstKey();
    double high = counts.lastKey();
    long tenth = Math.max(values.getCount() / 10, values.getCount() >= 5 ? 1 : 0);
    // Where most values are the same, such as zero, the rest must be judged by the ends alone.
    tenth = after(counts, tenth) == after(counts.descendingMap(), tenth) ? tenth / 10 : tenth;
    double lowTenth = after(counts, tenth);
    double highTenth = after(counts.descendingMap(), tenth);
    double middle = highTenth - lowTenth;
    if (middle > 0
        && high - low > STRETCHED * middle
        && !(whole && high - low < MAX_SINGLE_VALUES)) {
      low = requireNonNull(counts.ceilingKey(lowTenth - FENCE * middle));
      high = requireNonNull(counts.floorKey(highTenth + FENCE * middle));
    }
    double wanted = Math.clamp(3 * Math.cbrt((double) values.getCount()), MIN_BINS, MAX_BINS);
    double least = Math.max(resolution, Math.max(-low, high) * 1e-12);
    boolean alone = low == high;
    width =
        roundedUp(
            Math.max(
                Math.max(least, whole ? 1 : 1e-200),
                alone
                    ? Math.abs(low) / 10
                    : whole && high - low < MAX_SINGLE_VALUES ? 1 : (high - low) / wanted));
    single = alone || (whole && width.compareTo(BigDecimal.ONE) == 0);
    first =
        alone
            ? BigDecimal.valueOf(low)
            : BigDecimal.valueOf(low).divide(width, 0, RoundingMode.FLOOR).multiply(width);
    count = steps(high).intValue() + 1;
    below = total(counts.headMap(edge(0), false));
    above = alone ? 0 : total(counts.tailMap(edge(count), true));
  }

  private static long total(Map<Double, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The value that follows so many others. */
  private static double after(NavigableMap<Double, Long> counts, long skipped) {
    long seen = 0;
    for (Map.Entry<Double, Long> each : counts.entrySet()) {
      seen += each.getValue();
      if (seen > skipped) {
        return each.getKey();
      }
    }
    return counts.lastKey();
  }

  /** To 1, 2 or 5 times a power of ten. */
  private static BigDecimal roundedUp(double size) {
    BigDecimal rough =
        BigDecimal.valueOf(size)
            .round(new MathContext(6))
            .round(new MathContext(1, RoundingMode.UP));
    int digit = rough.unscaledValue().intValue();
    return BigDecimal.valueOf(digit <= 2 ? digit : digit <= 5 ? 5 : 10, rough.scale());
  }

  private BigDecimal steps(double value) {
    return BigDecimal.valueOf(value).subtract(first).divide(width, 0, RoundingMode.FLOOR);
  }

  private double edge(int bin) {
    return first.add(width.multiply(BigDecimal.valueOf(bin))).doubleValue();
  }

  double width() {
    return width.doubleValue();
  }

  /** Every bin's number, with -1 and one after the last for outliers. */
  IntStream numbers() {
    return IntStream.range(below > 0 ? -1 : 0, above > 0 ? count + 1 : count);
  }

  int of(double value) {
    return value < edge(0)
        ? -1
        : value >= edge(count) ? count : Math.min(steps(value).intValue(), count - 1);
  }

  /** The middle of its bar. The outliers' stand apart, since they are not to scale. */
  double position(int bin) {
    int apart = 1 + count / 12;
    return edge(0)
        + width() * (bin + (single ? 0 : 0.5) + (bin < 0 ? -apart : bin == count ? apart : 0));
  }

  boolean holdsOutliers(ChartPoint point) {
    return point.position() < position(0) || point.position() > position(count - 1);
  }

  String label(int bin) {
    if (bin < 0 || bin == count) {
      return bin < 0 ? "< " + number(edge(0)) : "≥ " + number(edge(count));
    }
    return number(edge(bin)) + (single ? "" : " to < " + number(edge(bin + 1)));
  }

  private String number(double value) {
    String text = ChartStyle.number(value, 15);
    boolean years = edge(0) >= 1000 && edge(count) < 3000;
    return years ? text.replace(",", "") : text;
  }

  /** The x labels by position, as many as fit under bars of so many pixels. */
  Map<Double, String> ticks(double bar) {
    Map<Double, String> ticks = new TreeMap<>();
    int last = single ? count - 1 : count;
    double room =
        16
            + IntStream.rangeClosed(0, last)
                .mapToDouble(at -> ChartStyle.width(number(edge(at))))
                .max()
                .orElseThrow();
    BigDecimal step = roundedUp(width() * Math.max(1, room / bar));
    BigDecimal every = step.remainder(width).signum() == 0 ? step : step.add(step);
    for (int at = 0; at <= last; at++) {
      boolean round =
          first.add(width.multiply(BigDecimal.valueOf(at))).remainder(every).signum() == 0;
      boolean clear =
          (below == 0 || (edge(at) - position(-1)) / width() * bar > room + 8)
              && (above == 0 || (position(count) - edge(at)) / width() * bar > room + 8);
      if (round && clear) {
        ticks.put(edge(at), number(edge(at)));
      }
    }
    if (ticks.isEmpty() && below == 0) {
      ticks.put(edge(0), number(edge(0)));
    }
    numbers()
        .filter(bin -> bin < 0 || bin == count)
        .forEach(bin -> ticks.put(position(bin), label(bin)));
    return ticks;
  }

  void describe(ChartRemarks remarks) {
    if (below > 0) {
      remarks.caption(
          "The first bar gathers %s, down to %s"
              .formatted(Wording.count(below, "outlier"), extreme(values.getMin())),
          "");
    }
    if (above > 0) {
      remarks.caption(
          "The last bar gathers %s, up to %s"
              .formatted(Wording.count(above, "outlier"), extreme(values.getMax())),
          "");
    }
  }

  /** Short enough for a caption. The summary has every digit. */
  private String extreme(double value) {
    return number(Math.abs(value) < 1 ? value : Math.rint(value * 100) / 100);
  }

  private static String stored(double value) {
    return Cells.real(value).replaceFirst("\\.0$", "");
  }

  String summary(Chart chart) {
    String lead = "Histogram of " + Wording.count(values.getCount(), "row") + ", " + chart.xName;
    String series =
        chart.table.isGrouped() ? " Series: " + String.join(", ", chart.series) + "." : "";
    if (values.getMin() == values.getMax()) {
      return lead + " always " + stored(values.getMin()) + "." + series;
    }
    ChartPoint fullest =
        Collections.max(chart.points, Comparator.comparingDouble(ChartPoint::total));
    long ties = chart.points.stream().filter(point -> point.total() == fullest.total()).count() - 1;
    return "%s from %s to %s, mean %s, in %s of %s. Fullest: %s%s, with %s.%s"
        .formatted(
            lead,
            stored(values.getMin()),
            stored(values.getMax()),
            ChartStyle.number(values.getAverage(), 6),
            Wording.count(count, "bin"),
            ChartStyle.number(width(), 1),
            fullest.label(),
            Wording.more(ties),
            Wording.count((long) fullest.total(), "row"),
            series);
  }
}
