package dev.porthole.render.chart;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How far apart the x values of a line usually are, and so where rows are missing.
 *
 * @param regular whether they keep to a step, such as a day or a month
 * @param widest the greatest distance that is no gap
 * @param weekdays whether they are days, none of which is at a weekend
 */
record Spacing(boolean regular, double widest, boolean weekdays) {
  private static final double DAY = 86_400_000;
  private static final double MONTH = 365.25 / 12 * DAY;

  /** Events at random times are this much further apart than usual once in a thousand. */
  private static final int RARE = 10;

  static Spacing of(AxisScale scale, List<ChartPoint> points) {
    double[] places = points.stream().mapToDouble(ChartPoint::position).distinct().toArray();
    double[] steps =
        IntStream.range(1, places.length)
            .mapToDouble(at -> places[at] - places[at - 1])
            .sorted()
            .toArray();
    if (scale == AxisScale.LABELS || steps.length == 0) {
      return new Spacing(true, 1, false);
    }
    boolean dates = scale == AxisScale.DATES;
    if (dates && steps[0] > 27 * DAY && areMonths(places)) {
      long months =
          Arrays.stream(steps)
              .mapToLong(step -> Math.round(step / MONTH))
              .reduce(0, Spacing::commonDivisor);
      return new Spacing(true, (months + 0.5) * MONTH, false);
    }
    if (!dates
        && Arrays.stream(places)
            .allMatch(place -> place >= 1900 && place < 2100 && place % 1 == 0)) {
      long years = Arrays.stream(steps).mapToLong(Math::round).reduce(0, Spacing::commonDivisor);
      return new Spacing(true, years, false);
    }
    double usual = steps[(steps.length - 1) / 2];
    // A day is an hour longer or shorter when the clocks change.
    long kept = Arrays.stream(steps).filter(step -> Math.abs(step - usual) <= usual / 20).count();
    if (2 * kept > steps.length || (2 * kept == steps.length && (dates || usual == 1))) {
      boolean weekdays =
          dates
              && usual == DAY
              && Arrays.stream(places)
                  .allMatch(place -> day(place).getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0);
      return new Spacing(true, 1.5 * usual, weekdays && places.length > 5);
    }
    // Among few dates the usual distance says little, and a third of the axis is a gap all the
    // same.
    double third = Math.max(3 * usual, (places[places.length - 1] - places[0]) / 3);
    return new Spacing(
        false, dates ? Math.min(RARE * usual, third) : Double.POSITIVE_INFINITY, false);
  }

  boolean isGap(ChartPoint from, ChartPoint to) {
    double distance = to.position() - from.position();
    return distance > widest
        && !(weekdays
            && distance == 3 * DAY
            && day(from.position()).getDayOfWeek() == DayOfWeek.FRIDAY);
  }

  /** The same day of each month, or its turn, which in UTC may be on either side of midnight. */
  private static boolean areMonths(double[] places) {
    return Arrays.stream(places).map(place -> day(place).getDayOfMonth()).distinct().count() == 1
        || Arrays.stream(places).allMatch(place -> day(place + DAY).getDayOfMonth() <= 2);
  }

  private static LocalDate day(double place) {
    return LocalDate.ofEpochDay((long) Math.floor(place / DAY));
  }

  private static long commonDivisor(long one, long other) {
    return other == 0 ? one : commonDivisor(other, one % other);
  }
}
