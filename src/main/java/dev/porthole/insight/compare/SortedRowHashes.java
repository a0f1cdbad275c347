package dev.porthole.insight.compare;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * An external merge sort of the hashes of one side's rows. Its objects and buffers are reused: new
 * ones would outlive young collections, and the heap would grow with the table.
 */
final class SortedRowHashes implements AutoCloseable {
  private static final int RUN_ROWS = 1 << 15;
  private static final int ENTRY_BYTES = 3 * Long.BYTES;
  private static final int READ_BYTES = 128 * ENTRY_BYTES;

  /** The hashes of a row's key and of all of it, and where {@link ScannedRows} has its values. */
  static final class RowHash {
    long key;
    long row;
    long position;

    void set(long key, long row, long position) {
      this.key = key;
      this.row = row;
      this.position = position;
    }

    int order(RowHash other) {
      return key != other.key ? Long.compare(key, other.key) : Long.compare(row, other.row);
    }
  }

  private final class SortedRun {
    private final RowHash head = new RowHash();
    private final ByteBuffer buffer = ByteBuffer.allocate(READ_BYTES).flip();
    private final long end = file.size();
    private long position;

    SortedRun(long start) {
      position = start;
    }

    /** Moves to its next entry and joins the queue, unless it has ended. */
    void advance() {
      if (position < end) {
        if (!buffer.hasRemaining()) {
          file.read(position, buffer);
        }
        head.set(buffer.getLong(), buffer.getLong(), buffer.getLong());
        position += ENTRY_BYTES;
        runs.add(this);
      }
    }
  }

  private final SpillFile file = new SpillFile();
  private final List<RowHash> slots = new ArrayList<>();
  private final PriorityQueue<SortedRun> runs =
      new PriorityQueue<>((one, other) -> one.head.order(other.head));
  private int filled;

  void add(long key, long row, long position) {
    if (filled == slots.size()) {
      slots.add(new RowHash());
    }
    slots.get(filled++).set(key, row, position);
    if (filled == RUN_ROWS) {
      endRun();
    }
  }

  /** Must follow the last row. */
  void endRun() {
    List<RowHash> run = slots.subList(0, filled);
    run.sort(RowHash::order);
    long start = file.size();
    for (RowHash hash : run) {
      file.append(ENTRY_BYTES).putLong(hash.key).putLong(hash.row).putLong(hash.position);
    }
    new SortedRun(start).advance();
    filled = 0;
  }

  /** The smallest that is left, if any. It is valid until {@link #take}. */
  @Nullable RowHash peek() {
    return runs.isEmpty() ? null : runs.element().head;
  }

  /** Removes the smallest, and gives its position. */
  long take() {
    SortedRun run = runs.remove();
    long position = run.head.position;
    run.advance();
    return position;
  }

  /** Empties it. It can be used again. */
  @Override
  public void close() {
    filled = 0;
    runs.clear();
    file.close();
  }
}
