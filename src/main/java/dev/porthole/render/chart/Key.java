package dev.porthole.render.chart;

/** Names a series, bar or slice for the library, which would merge two that have the same label. */
record Key(int index, String label) implements Comparable<Key> {
  @Override
  public int compareTo(Key other) {
    return Integer.compare(index, other.index);
  }

  @Override
  public String toString() {
    return label;
  }
}
