package dev.porthole.insight.evidence;

import dev.porthole.database.Deadline;
import dev.porthole.database.Session;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The time that one call may spend on its notes. SQLite works on the calling thread, so there only
 * that thread's processor time counts: a busy machine then delays a note, and does not lose it.
 */
public final class TimeBudget {
  private static final long SHORTEST_NANOS = 1_000_000;

  private final Session session;
  private final Deadline atLatest;
  private final LongSupplier clock;
  private long nanosLeft;

  /** Time on the clock for each unit of work, as last seen. */
  private double delay = 1;

  public TimeBudget(Session session, Duration budget, Deadline atLatest) {
    this.session = session;
    this.atLatest = atLatest;
    this.nanosLeft = budget.toNanos();
    this.clock =
        switch (session.dialect()) {
          case SQLITE -> ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime;
          case POSTGRES -> System::nanoTime;
        };
  }

  /** Does work that nothing can stand in for, and takes its time from what is left. */
  public <T> Optional<T> charge(Supplier<T> work) {
    return timed(atLatest.remaining().toNanos(), work);
  }

  boolean isSpent() {
    return nanosLeft < SHORTEST_NANOS || atLatest.isOver();
  }

  /** Does work in a share of what is left; again, if it was stopped before it had its turn. */
  <T> Optional<T> spend(double share, Supplier<T> work) {
    while (!isSpent()) {
      long before = nanosLeft;
      double allowed = (double) nanosLeft * share;
      long start = System.nanoTime();
      Optional<T> result = timed((long) (allowed * delay), work);
      double used = (double) Math.max(1, before - nanosLeft);
      if (result.isPresent() || used > allowed * 0.7) {
        return result;
      }
      delay = Math.clamp((double) (System.nanoTime() - start) / used, 1, 10);
    }
    return Optional.empty();
  }

  private <T> Optional<T> timed(long nanos, Supplier<T> work) {
    long start = clock.getAsLong();
    try {
      return session.within(
          Duration.ofNanos(Math.min(nanos, atLatest.remaining().toNanos())), work);
    } finally {
      nanosLeft -= clock.getAsLong() - start;
    }
  }
}
