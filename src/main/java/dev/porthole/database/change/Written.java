package dev.porthole.database.change;

import dev.porthole.database.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a change did, or in a preview would do.
 *
 * @param affectedRows changed by the statement itself
 * @param totalRows with cascades and triggers too
 * @param changeId absent where the change was not saved or cannot be undone
 * @param changes the first few
 * @param steps one for each statement of a script, and otherwise none
 */
public record Written(
    boolean saved,
    long affectedRows,
    long totalRows,
    @Nullable String changeId,
    List<RowChange> changes,
    @Nullable Returned returning,
    List<String> notes,
    List<StepResult> steps) {

  private static final int MAX_EXAMPLES = 10;

  /** For one statement. */
  public Written(
      boolean saved,
      long affectedRows,
      long totalRows,
      @Nullable String changeId,
      List<RowChange> changes,
      @Nullable Returned returning,
      List<String> notes) {
    this(saved, affectedRows, totalRows, changeId, changes, returning, notes, List.of());
  }

  /** The same with one more note. */
  public Written noting(String note) {
    List<String> all = Stream.concat(notes.stream(), Stream.of(note)).toList();
    return new Written(saved, affectedRows, totalRows, changeId, changes, returning, all, steps);
  }

  /** The first few rows of each group, so that one group cannot crowd out the rest. */
  public static List<RowChange> examples(List<List<RowChange>> groups) {
    int each = Math.max(1, MAX_EXAMPLES / Math.max(1, groups.size()));
    return groups.stream().flatMap(rows -> rows.stream().limit(each)).limit(MAX_EXAMPLES).toList();
  }

  /** What happened to a row. */
  public enum Operation {
    INSERT,
    UPDATE,
    DELETE
  }

  /** One row, by column name in the table's order. A side that does not exist is null. */
  public record RowChange(
      String table,
      Operation operation,
      @Nullable Map<String, Value> before,
      @Nullable Map<String, Value> after) {}

  /** The first rows of a RETURNING clause, and how many it gave in all. */
  public record Returned(List<String> columns, List<List<Value>> rows, long total) {
    /** No more rows than this are kept. */
    public static final int MOST_ROWS = 100;
  }
}
