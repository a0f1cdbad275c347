package dev.porthole.sqlite.guard;

import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs a quick check at intervals, on another thread. Once closed, the check is not running. */
public final class PeriodicCheck implements AutoCloseable {
  /** Apart from the deadlines' timer, because a check may wait for a slow disk. */
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("porthole-check").daemon().factory());

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final Runnable check;
  private final ScheduledFuture<?> timer;
  private boolean closed;

  public PeriodicCheck(Duration interval, Runnable check) {
    this.check = check;
    long nanos = interval.toNanos();
    timer = TIMER.scheduleWithFixedDelay(this::run, nanos, nanos, TimeUnit.NANOSECONDS);
  }

  private synchronized void run() {
    if (!closed) {
      check.run();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel(false);
  }
}
