package dev.porthole.render.chart;

/** Names a series, bar or slice for the library, which would merge two that have the same label. */
record SeriesKey(int index, String label) implements Comparable<SeriesKey> {
  private static final double MAX_LENGTH = 260;

  /** A series as the legend names it. */
  static SeriesKey of(Chart chart, int index) {
    return new SeriesKey(index, ChartStyle.fitted(chart.series.get(index), MAX_LENGTH));
  }

  @Override
  public int compareTo(SeriesKey other) {
    return Integer.compare(index, other.index);
  }

  @Override
  public String toString() {
    return label;
  }
}
