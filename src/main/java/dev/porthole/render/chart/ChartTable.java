package dev.porthole.render.chart;

import dev.porthole.database.Value;
import java.util.List;

/**
 * Rows with a column for each series.
 *
 * @param measure what all series show, where they came from one column's values; otherwise empty
 * @param group the name of that column
 * @param rows as {@link ChartPoint#row}
 */
record ChartTable(
    String xName, List<String> series, String measure, String group, List<List<Value>> rows) {
  boolean isGrouped() {
    return !group.isEmpty();
  }

  ChartTable withRows(List<List<Value>> others) {
    return new ChartTable(xName, series, measure, group, others);
  }

  List<Value> xs() {
    return rows.stream().map(List::getFirst).toList();
  }
}
