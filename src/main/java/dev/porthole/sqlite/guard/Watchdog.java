package dev.porthole.sqlite.guard;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.SqliteException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stops a connection's work when the call's time, or a slice of it, ends. */
final class Watchdog implements AutoCloseable {

  private static final int INSTRUCTIONS_BETWEEN_LOOKS = 20_000;

  private final Connection connection;
  private final Deadline deadline;
  private final Deadline.Alarm alarm;

  private @Nullable Deadline slice;
  private boolean waits = true;

  Watchdog(Connection connection, Deadline deadline) {
    this.connection = connection;
    this.deadline = deadline;
    // An interrupt between two statements is lost, and count(*) never calls the progress handler.
    connection.hooks().onProgress(INSTRUCTIONS_BETWEEN_LOOKS, this::isOver);
    connection.hooks().onBusy(this::waitForLock);
    alarm = deadline.onStop(connection::abort);
  }

  boolean isOver() {
    return deadline.isOver() || (slice != null && slice.isOver());
  }

  <T> Optional<T> within(Duration time, Supplier<T> work) {
    Deadline outer = slice;
    Deadline inner = new Deadline(outer == null ? time : outer.share(1, time));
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

  <T> T withoutWaiting(Supplier<T> work) {
    waits = false;
    try {
      return work.get();
    } finally {
      waits = true;
    }
  }

  private boolean waitForLock(int tries) {
    if (!waits || isOver() || deadline.remaining().compareTo(Faults.LOCK_MARGIN) < 0) {
      return false;
    }
    LockSupport.parkNanos(Duration.ofMillis(Math.min(tries + 1, 10)).toNanos());
    return true;
  }

  @Override
  public void close() {
    alarm.close();
  }
}
