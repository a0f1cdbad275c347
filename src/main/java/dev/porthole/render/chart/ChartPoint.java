package dev.porthole.render.chart;

import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import java.util.List;

/**
 * A row as it is drawn.
 *
 * @param position along the x axis; for a label, its number from 0
 * @param heights one for each series, NaN where there is nothing to draw
 */
record ChartPoint(List<Value> row, double position, List<Double> heights) {
  static ChartPoint of(List<Value> row, double position) {
    return new ChartPoint(
        row, position, row.stream().skip(1).map(AxisScale.NUMBERS::position).toList());
  }

  /** The x value as a query's answer would show it, so that NULL and stray spaces are seen. */
  String label() {
    return Cells.markdown(row.getFirst()).replace("\\|", "|").replace("\\\\", "\\");
  }

  double height(int series) {
    return heights.get(series);
  }

  /** A series' value with every stored digit. */
  String exact(int series) {
    return Cells.plain(row.get(series + 1)).strip();
  }
}
