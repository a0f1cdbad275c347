package dev.porthole.insight.compare;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** An external merge sort of the hashes of one side's rows. */
final class SortedRowHashes implements AutoCloseable {
  private static final int RUN_ROWS = 1 << 15;
  private static final int ENTRY_BYTES = 3 * Long.BYTES;
  private static final int READ_BYTES = 128 * ENTRY_BYTES;

  /** The hashes of a row's key and of all of it, and where {@link ScannedRows} has its values. */
  record RowHash(long key, long row, long position) implements Comparable<RowHash> {
    @Override
    public int compareTo(RowHash other) {
      return key != other.key ? Long.compare(key, other.key) : Long.compare(row, other.row);
    }
  }

  private final class SortedRun {
    private final long end = file.size();
    private long position;
    private ByteBuffer read = ByteBuffer.allocate(0);
    private RowHash head;

    SortedRun(RowHash first, long rest) {
      head = first;
      position = rest;
    }

    boolean advance() {
      if (position == end) {
        return false;
      }
      if (!read.hasRemaining()) {
        read = file.read(position, READ_BYTES);
      }
      head = new RowHash(read.getLong(), read.getLong(), read.getLong());
      position += ENTRY_BYTES;
      return true;
    }
  }

  private final SpillFile file = new SpillFile();
  private final List<RowHash> unsorted = new ArrayList<>();
  private final PriorityQueue<SortedRun> runs =
      new PriorityQueue<>((one, other) -> one.head.compareTo(other.head));

  void add(RowHash hash) {
    unsorted.add(hash);
    if (unsorted.size() == RUN_ROWS) {
      endRun();
    }
  }

  /** Must follow the last row. */
  void endRun() {
    if (unsorted.isEmpty()) {
      return;
    }
    Collections.sort(unsorted);
    long start = file.size();
    for (RowHash hash : unsorted.subList(1, unsorted.size())) {
      file.append(ENTRY_BYTES).putLong(hash.key).putLong(hash.row).putLong(hash.position);
    }
    runs.add(new SortedRun(unsorted.getFirst(), start));
    unsorted.clear();
  }

  /** The smallest that has not been taken, if any. */
  @Nullable RowHash peek() {
    return runs.isEmpty() ? null : runs.element().head;
  }

  RowHash take() {
    SortedRun run = runs.remove();
    RowHash smallest = run.head;
    if (run.advance()) {
      runs.add(run);
    }
    return smallest;
  }

  /** Empties it. It can be used again. */
  @Override
  public void close() {
    unsorted.clear();
    runs.clear();
    file.close();
  }
}
