package dev.porthole.render.chart;

/** Names a series, bar or slice for the library, which would merge two that have the same label. */
record SeriesKey(int index, String label) implements Comparable<SeriesKey> {
  @Override
  public int compareTo(SeriesKey other) {
    return Integer.compare(index, other.index);
  }

  @Override
  public String toString() {
    return label;
  }
}
