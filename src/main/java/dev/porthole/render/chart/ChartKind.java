package dev.porthole.render.chart;

/** The kinds of chart. */
public enum ChartKind {
  BAR,
  LINE,
  SCATTER,
  PIE
}
