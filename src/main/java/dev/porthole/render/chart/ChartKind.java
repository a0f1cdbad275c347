package dev.porthole.render.chart;

/** The kinds of chart. */
public enum ChartKind {
  BAR,
  STACKED_BAR,
  LINE,
  SCATTER,
  PIE,
  HISTOGRAM;

  boolean hasBars() {
    return this == BAR || isStacked();
  }

  boolean isStacked() {
    return this == STACKED_BAR || this == HISTOGRAM;
  }
}
