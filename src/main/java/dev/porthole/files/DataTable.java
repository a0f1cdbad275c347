package dev.porthole.files;

import dev.porthole.database.Failure;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One table of a data file. Types are chosen from the first rows and checked on every later one. If
 * a later row changes them, the table is read again, so most files are read once.
 */
public abstract class DataTable {
  static final int MAX_COLUMNS = 2_000;
  private static final int BATCH_CELLS = 65_536;
  private static final int BATCH_CHARS = 4 << 20;
  private static final int MAX_PASSES = 4;

  /** Where the rows go. */
  public interface Sink {
    /** Starts the table, discarding any rows that came before. */
    void start(List<DataColumn> columns);

    /** Each value is in the standard notation of its column's type. */
    void append(List<@Nullable String[]> rows);
  }

  /** Passes on every row, having noted its values for {@link #columns}. False to be run again. */
  abstract boolean scan(Consumer<@Nullable String[]> rows);

  /** As far as the rows so far show. Empty if there is no table. */
  public abstract List<DataColumn> columns();

  /** A row for the columns that were last given. */
  abstract @Nullable String[] typed(@Nullable String[] row);

  /** How the table was read, wherever that was not plain. Complete once it has been copied. */
  public abstract List<String> notes();

  /** Ends with the sink holding every row, under the types of {@link #columns}. */
  public final void copyTo(Sink sink) {
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      CopyPass copy = new CopyPass(sink);
      if (scan(copy::add) && copy.flush()) {
        return;
      }
    }
    throw Failure.unavailable("it kept changing while it was read. Try again when it is saved.");
  }

  static void checkWidth(int columns) {
    if (columns > MAX_COLUMNS) {
      throw Failure.tooLarge(
          "it has over " + Wording.count(MAX_COLUMNS) + " columns. Save it with fewer.");
    }
  }

  private final class CopyPass {
    private final Sink sink;
    private final List<@Nullable String[]> batch = new ArrayList<>();
    private @Nullable List<DataColumn> started;
    private boolean outdated;
    private long cells;
    private long chars;

    CopyPass(Sink sink) {
      this.sink = sink;
    }

    void add(@Nullable String[] row) {
      if (outdated) {
        return;
      }
      batch.add(row);
      cells += row.length + 1;
      for (String cell : row) {
        chars += cell == null ? 0 : cell.length();
      }
      if (cells > BATCH_CELLS || chars > BATCH_CHARS) {
        flush();
      }
    }

    /** Says whether the rows that were sent are still right. */
    boolean flush() {
      List<DataColumn> columns = columns();
      if (started == null) {
        started = columns;
        sink.start(columns);
      }
      outdated |= !readAlike(started, columns);
      if (!outdated && !columns.isEmpty()) {
        sink.append(batch.stream().map(DataTable.this::typed).toList());
      }
      batch.clear();
      cells = 0;
      chars = 0;
      return !outdated;
    }

    /** A note can tell of another decimal mark or date order under the same type. */
    private static boolean readAlike(List<DataColumn> before, List<DataColumn> now) {
      return before.size() == now.size()
          && IntStream.range(0, now.size())
              .allMatch(
                  i ->
                      before.get(i).equals(now.get(i))
                          || (before.get(i).name().equals(now.get(i).name())
                              && before.get(i).type().equals(DataColumn.TEXT)
                              && now.get(i).type().equals(DataColumn.TEXT)));
    }
  }
}
