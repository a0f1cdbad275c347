package dev.porthole.database.schema;

/**
 * How many rows a table holds, and how sure that is.
 *
 * @param filtered whether row security hides rows from the role; only an estimate includes them
 */
public record RowCount(long rows, Accuracy accuracy, boolean filtered) {
  public static final RowCount SLOW = new RowCount(0, Accuracy.SLOW);
  public static final RowCount UNREADABLE = new RowCount(0, Accuracy.UNREADABLE);

  /** What the number means. With the last two there is none. */
  public enum Accuracy {
    EXACT,
    ESTIMATE,
    AT_LEAST,
    SLOW,
    UNREADABLE
  }

  public RowCount(long rows, Accuracy accuracy) {
    this(rows, accuracy, false);
  }

  public static RowCount exactly(long rows) {
    return new RowCount(rows, Accuracy.EXACT);
  }
}
