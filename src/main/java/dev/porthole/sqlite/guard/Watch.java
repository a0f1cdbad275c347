package dev.porthole.sqlite.guard;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.SqliteException;
import java.io.File;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stops a connection's work when the call's time, a slice of it, or the room for sorting ends. */
final class Watch implements AutoCloseable {
  static final long MOST_SPILLED_BYTES = 2L << 30;
  private static final int INSTRUCTIONS_BETWEEN_LOOKS = 20_000;
  private static final long NANOS_BETWEEN_DISK_LOOKS = Duration.ofMillis(200).toNanos();

  /** A lock is given up this long before the limit, so that it is reported as a lock. */
  private static final Duration LOCK_MARGIN = Duration.ofMillis(30);

  private final Connection connection;
  private final Deadline deadline;
  private final Deadline.Alarm alarm;
  private final long mostSpilledBytes;
  private @Nullable Deadline slice;
  private long nextDiskLook = System.nanoTime() + NANOS_BETWEEN_DISK_LOOKS;
  private long mostFreeBytes;
  private boolean spilled;

  Watch(Connection connection, Deadline deadline, long mostSpilledBytes) {
    this.mostSpilledBytes = mostSpilledBytes;
    this.connection = connection;
    this.deadline = deadline;
    // An interrupt between two statements is lost, and count(*) never calls the progress handler.
    connection.hooks().onProgress(INSTRUCTIONS_BETWEEN_LOOKS, () -> isOver() || diskIsFilling());
    connection.hooks().onBusy(this::waitForLock);
    alarm = deadline.onStop(connection::interrupt);
  }

  boolean isOver() {
    return deadline.isOver() || (slice != null && slice.isOver());
  }

  boolean hasSpilled() {
    return spilled;
  }

  <T> Optional<T> within(Duration time, Supplier<T> work) {
    Deadline outer = slice;
    Deadline inner =
        new Deadline(
            outer == null || time.compareTo(outer.remaining()) < 0 ? time : outer.remaining());
    slice = inner;
    try (Deadline.Alarm _ = inner.onStop(connection::interrupt)) {
      return Optional.of(work.get());
    } catch (Failure | SqliteException e) {
      if (!inner.isOver() || deadline.isOver() || (outer != null && outer.isOver())) {
        throw e;
      }
      return Optional.empty();
    } finally {
      slice = outer;
    }
  }

  private boolean waitForLock(int tries) {
    if (isOver() || deadline.remaining().compareTo(LOCK_MARGIN) < 0) {
      return false;
    }
    LockSupport.parkNanos(Duration.ofMillis(Math.min(tries + 1, 10)).toNanos());
    return true;
  }

  /** SQLite unlinks its sort files at once, so only the disk's free space shows their size. */
  private boolean diskIsFilling() {
    if (System.nanoTime() - nextDiskLook >= 0) {
      nextDiskLook = System.nanoTime() + NANOS_BETWEEN_DISK_LOOKS;
      long free = temporaryFolder().getUsableSpace();
      mostFreeBytes = Math.max(mostFreeBytes, free);
      spilled |= mostFreeBytes - free > mostSpilledBytes;
    }
    return spilled;
  }

  /** The first of the folders that SQLite itself tries. */
  private static File temporaryFolder() {
    return Stream.of(System.getenv("SQLITE_TMPDIR"), System.getenv("TMPDIR"), "/var/tmp")
        .filter(Objects::nonNull)
        .map(File::new)
        .filter(File::canWrite)
        .findFirst()
        .orElseGet(() -> new File(System.getProperty("java.io.tmpdir")));
  }

  @Override
  public void close() {
    alarm.close();
  }
}
