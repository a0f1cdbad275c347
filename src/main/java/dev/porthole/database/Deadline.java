package dev.porthole.database;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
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
import java.util.function.LongSupplier;
import java.util.function.Supplier;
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
    private final LongSupplier nanosLeft;
    private @Nullable ScheduledFuture<?> timer;
    private boolean armed = true;

    private Alarm(LongSupplier nanosLeft, Runnable action) {
      this.action = action;
      this.nanosLeft = nanosLeft;
      schedule();
    }

    private synchronized void schedule() {
      timer = TIMER.schedule(this::ringIfDue, nanosLeft.getAsLong(), TimeUnit.NANOSECONDS);
    }

    /** The deadline may have been renewed since this was scheduled. */
    private synchronized void ringIfDue() {
      if (armed && nanosLeft.getAsLong() > 0) {
        schedule();
      } else {
        ring();
      }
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
      requireNonNull(timer).cancel(false);
      onCancel.remove(this);
    }
  }

  private final TimeLimit time;
  private final Set<Alarm> onCancel = ConcurrentHashMap.newKeySet();
  private final @Nullable Deadline parent;
  private final List<Deadline> children = new CopyOnWriteArrayList<>();
  private volatile boolean cancelled;
  private boolean committing;
  private volatile BiConsumer<Long, String> progress = (_, _) -> {};

  public Deadline(Duration limit) {
    this(new TimeLimit(limit), null);
  }

  private Deadline(TimeLimit time, @Nullable Deadline parent) {
    this.time = time;
    this.parent = parent;
  }

  /** For one attempt at the call's work: it ends when this does, and can be cancelled alone. */
  public Deadline attempt() {
    Deadline child = new Deadline(time, this);
    children.add(child);
    if (cancelled) {
      child.cancel();
    }
    return child;
  }

  /**
   * Makes this an export's deadline, which {@link #renew} can move until the call has taken so long
   * in all.
   */
  public void allowUpTo(Duration total) {
    time.allowUpTo(total);
  }

  /** Gives an export that has advanced its whole limit again, or throws if it must stop. */
  public void renew() {
    time.renew();
    check();
  }

  /**
   * Runs a statement whose rows will renew this deadline. An engine needs no code for that: it
   * takes its server's limit from {@link #remaining}, and {@link #onStop} tells it of a stall.
   */
  public <T> T streaming(Supplier<T> work) {
    time.setStreaming(true);
    try {
      return work.get();
    } finally {
      time.setStreaming(false);
    }
  }

  /** Whether an export has run for longer than another call could. */
  public boolean isInOvertime() {
    return time.isInOvertime();
  }

  /** The most time that the work under way can still get, never negative. */
  public Duration remaining() {
    return Duration.ofNanos(cancelled ? 0 : Math.max(0, time.mostNanosLeft()));
  }

  /** The time left if no row comes. Only while {@link #streaming} is it less than what remains. */
  public Duration untilStalled() {
    return Duration.ofNanos(cancelled ? 0 : Math.max(0, time.nanosLeft()));
  }

  /** One of so many equal parts of the time left, but no more than the given time. */
  public Duration share(int parts, Duration atMost) {
    Duration share = untilStalled().dividedBy(parts);
    return share.compareTo(atMost) < 0 ? share : atMost;
  }

  public boolean isOver() {
    return cancelled || time.nanosLeft() <= 0;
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
    progress.accept(time.elapsed().toSeconds(), message);
  }

  /** Why the call stopped. */
  public Failure failure() {
    return cancelled && time.nanosLeft() > 0
        ? new Failure(Failure.Kind.CANCELLED, "the client cancelled the call.")
        : time.timedOut();
  }

  /** Runs a quick action on another thread when the time is up or the call is cancelled. */
  public Alarm onStop(Runnable action) {
    return onStop(time::nanosLeft, action);
  }

  /** The same, but after the given time if that comes first. */
  public Alarm onStop(Duration atLatest, Runnable action) {
    TimeLimit own = new TimeLimit(Collections.min(List.of(atLatest, remaining())));
    return onStop(() -> Math.min(own.nanosLeft(), time.nanosLeft()), action);
  }

  private Alarm onStop(LongSupplier nanosLeft, Runnable action) {
    Alarm alarm = new Alarm(nanosLeft, action);
    onCancel.add(alarm);
    if (cancelled) {
      alarm.ring();
    }
    return alarm;
  }

  /** Runs a quick action once the call is late by the given time, cancelled or not. */
  public Alarm whenLateBy(Duration grace, Runnable action) {
    TimeLimit watched = isOver() ? new TimeLimit(Duration.ZERO) : time;
    return new Alarm(() -> watched.nanosLeft() + grace.toNanos(), action);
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
