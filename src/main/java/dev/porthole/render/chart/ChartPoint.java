package dev.porthole.render.chart;

import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.List;

/**
 * A row as it is drawn.
 *
 * @param row the x value, one for each series, and then the point's name if it has one
 * @param position along the x axis; for a label, its number from 0
 * @param heights one for each series, NaN where there is nothing to draw
 */
record ChartPoint(List<Value> row, double position, List<Double> heights) {
  private static final int MAX_QUOTED = 60;

  static ChartPoint of(List<Value> row, double position, int series) {
    return new ChartPoint(
        row,
        position,
        row.subList(1, series + 1).stream().map(AxisScale.NUMBERS::position).toList());
  }

  /** A value as a query's answer would show it, so that NULL and stray spaces are seen. */
  static String label(Value value) {
    return Cells.markdown(value).replace("\\|", "|").replace("\\\\", "\\");
  }

  /** A value for a note or an error. */
  static String quoted(Value value) {
    return value instanceof Value.Text text
        ? Names.literal(Cells.oneLine(Wording.excerpt(text.value(), MAX_QUOTED)))
        : Cells.plain(value);
  }

  String label() {
    return label(row.getFirst());
  }

  /** What a scatter chart writes beside the point; empty for nothing. */
  String name() {
    return row.size() > heights.size() + 1 ? label(row.getLast()) : "";
  }

  double height(int series) {
    return heights.get(series);
  }

  /** Where a stack ends on one side of zero, after so many series. */
  double stack(int series, boolean upwards) {
    return heights.stream()
        .limit(series)
        .filter(height -> upwards ? height > 0 : height < 0)
        .mapToDouble(Double::doubleValue)
        .sum();
  }

  /** The sum of its series; NaN if none has a value. */
  double total() {
    return heights.stream().filter(Double::isFinite).reduce(Double::sum).orElse(Double.NaN);
  }

  /** A series' value with every stored digit. */
  String exact(int series) {
    return Cells.plain(row.get(series + 1)).strip();
  }
}
