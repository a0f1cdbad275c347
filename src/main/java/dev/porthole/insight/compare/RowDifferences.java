package dev.porthole.insight.compare;

import dev.porthole.database.Value;
import java.util.List;
import java.util.Map;

/** How a table's rows differ. Added rows are only in the other database. */
public record RowDifferences(
    long added, long removed, long changed, List<RowExample> examples, List<String> notes) {
  /**
   * One differing row: a changed one's changed columns, or else the whole of it on its side.
   *
   * @param times how many rows of a bag it stands for
   */
  public record RowExample(
      String operation,
      Map<String, Value> key,
      Map<String, Value> before,
      Map<String, Value> after,
      long times) {}
}
