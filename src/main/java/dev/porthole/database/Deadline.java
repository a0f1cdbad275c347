package dev.porthole.database;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** When a call must stop: at its time limit, or as soon as its client cancels it. */
public final class Deadline {
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("porthole-timer").daemon().factory());

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  /**
   * A scheduled action, pending until it is closed. Once closed, its action is not running and
   * never will.
   */
  public final class Alarm implements AutoCloseable {
    private final Runnable action;
    private final ScheduledFuture<?> timer;
    private boolean armed = true;

    private Alarm(Duration delay, Runnable action) {
      this.action = action;
      this.timer = TIMER.schedule(this::ring, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private synchronized void ring() {
      if (armed) {
        armed = false;
        action.run();
      }
    }

    @Override
    public synchronized void close() {
      armed = false;
      timer.cancel(false);
      onCancel.remove(this);
    }
  }

  private final Duration limit;
  private final long end;
  private final Set<Alarm> onCancel = ConcurrentHashMap.newKeySet();
  private final @Nullable Deadline parent;
  private final List<Deadline> children = new CopyOnWriteArrayList<>();
  private volatile boolean cancelled;
  private boolean committing;
  private volatile BiConsumer<Long, String> progress = (_, _) -> {};

  public Deadline(Duration limit) {
    this(limit, System.nanoTime() + limit.toNanos(), null);
  }

  private Deadline(Duration limit, long end, @Nullable Deadline parent) {
    this.limit = limit;
    this.end = end;
    this.parent = parent;
  }

  /** For one attempt at the call's work: it ends when this does, and can be cancelled alone. */
  public Deadline attempt() {
    Deadline child = new Deadline(limit, end, this);
    children.add(child);
    if (cancelled) {
      child.cancel();
    }
    return child;
  }

  /** The time left, never negative. */
  public Duration remaining() {
    return Duration.ofNanos(cancelled ? 0 : Math.max(0, end - System.nanoTime()));
  }

  /** One of so many equal parts of the time left, but no more than the given time. */
  public Duration share(int parts, Duration atMost) {
    Duration share = remaining().dividedBy(parts);
    return share.compareTo(atMost) < 0 ? share : atMost;
  }

  public boolean isOver() {
    return cancelled || System.nanoTime() - end >= 0;
  }

  /** Throws if the call must stop. */
  public void check() {
    if (isOver()) {
      throw failure();
    }
  }

  /** Takes a lock, or throws if the call must stop first. */
  public void lock(Lock lock) {
    await(lock::tryLock);
  }

  /** Tries until it succeeds, or throws if the call must stop first. */
  public void await(BooleanSupplier attempt) {
    while (!attempt.getAsBoolean()) {
      check();
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
  }

  /** Has an engine's reports of a long wait passed on, each with the seconds so far. */
  public void onProgress(BiConsumer<Long, String> listener) {
    progress = listener;
  }

  /** Tells the caller what it is waiting for. At most once a second, as the count must grow. */
  public void reportProgress(String message) {
    progress.accept(limit.minus(remaining()).toSeconds(), message);
  }

  /** Why the call stopped. */
  public Failure failure() {
    return cancelled && System.nanoTime() - end < 0
        ? new Failure(Failure.Kind.CANCELLED, "the client cancelled the call.")
        : new Failure(
            Failure.Kind.TIMED_OUT,
            "the call passed its limit of "
                + BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString()
                + " s (--timeout). Narrow the query with WHERE or LIMIT, or see explain_query.");
  }

  /** Runs a quick action on another thread when the time is up or the call is cancelled. */
  public Alarm onStop(Runnable action) {
    return onStop(limit, action);
  }

  /** The same, but after the given time if that comes first. */
  public Alarm onStop(Duration atLatest, Runnable action) {
    Alarm alarm = new Alarm(share(1, atLatest), action);
    onCancel.add(alarm);
    if (cancelled) {
      alarm.ring();
    }
    return alarm;
  }

  /** Runs a quick action once the call is late by the given time, cancelled or not. */
  public Alarm whenLateBy(Duration grace, Runnable action) {
    return new Alarm(remaining().plus(grace), action);
  }

  /** Stops the call, unless it is already saving its work. Says whether it did. */
  public boolean cancel() {
    synchronized (this) {
      if (committing) {
        return false;
      }
      cancelled = true;
    }
    onCancel.forEach(Alarm::ring);
    children.forEach(Deadline::cancel);
    return true;
  }

  /**
   * Marks the point of no return, just before a change is saved. From here on only the worker
   * answers, so that nothing saved is ever reported as timed out. Throws if it is too late.
   */
  public synchronized void commit() {
    check();
    if (parent != null) {
      parent.commit();
    }
    committing = true;
  }
}
