package dev.porthole.sqlite.storage;

import dev.porthole.sqlite.ffi.Connection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * The counter in a database's first page, which no commit lowers. In WAL mode it rises only when
 * that page is written, and the page's latest version may be in the WAL.
 */
public final class ChangeCounter {
  private static final int WAL_HEADER = 32;
  private static final int PAGE_SIZE_IN_WAL_HEADER = 8;
  private static final int SALT_IN_WAL_HEADER = 16;
  private static final int FRAME_HEADER = 24;
  private static final int SALT_IN_FRAME = 8;
  private static final int COUNTER_IN_PAGE = 24;

  private ChangeCounter() {}

  /** As of the last commit. The connection must hold the write lock. */
  public static long read(Connection connection, Path file) throws IOException {
    // SQLite locks no byte of a WAL, so Java may open it.
    try (FileChannel wal = FileChannel.open(Path.of(file.toRealPath() + "-wal"))) {
      ByteBuffer header = ByteBuffer.allocate(WAL_HEADER);
      wal.read(header, 0);
      long frameSize =
          FRAME_HEADER + Integer.toUnsignedLong(header.getInt(PAGE_SIZE_IN_WAL_HEADER));
      ByteBuffer frame = ByteBuffer.allocate(FRAME_HEADER + COUNTER_IN_PAGE + Integer.BYTES);
      // Frames with another salt are left over from before the WAL was reset, and come last.
      long current = 0;
      for (long stale = (wal.size() - WAL_HEADER) / frameSize; current < stale; ) {
        long middle = (current + stale) / 2;
        wal.read(frame.clear(), WAL_HEADER + middle * frameSize);
        if (frame.getLong(SALT_IN_FRAME) == header.getLong(SALT_IN_WAL_HEADER)) {
          current = middle + 1;
        } else {
          stale = middle;
        }
      }
      for (long index = current - 1; index >= 0; index--) {
        wal.read(frame.clear(), WAL_HEADER + index * frameSize);
        if (frame.getInt(0) == 1) {
          return Integer.toUnsignedLong(frame.getInt(FRAME_HEADER + COUNTER_IN_PAGE));
        }
      }
    } catch (NoSuchFileException e) {
      // Not in WAL mode.
    }
    return Integer.toUnsignedLong(new FileHeader(connection).changeCounter());
  }
}
