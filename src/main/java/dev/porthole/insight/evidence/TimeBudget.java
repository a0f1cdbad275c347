package dev.porthole.insight.evidence;

import dev.porthole.database.Deadline;
import dev.porthole.database.Session;
import dev.porthole.sql.Trait;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The time that one call may spend on its notes. An embedded engine works on the calling thread, so
 * there only that thread's processor time counts: a busy machine then delays a note, and does not
 * lose it.
 */
public final class TimeBudget {
  private static final long MIN_NANOS = 1_000_000;

  private final Session session;
  private final Deadline atLatest;
  private final LongSupplier clock;
  private long end;

  /** Time on the wall for each unit of work, as last seen. */
  private double delay = 1;

  /** Starts the clock. */
  public TimeBudget(Session session, Duration budget, Deadline atLatest) {
    this.session = session;
    this.atLatest = atLatest;
    this.clock =
        session.dialect().has(Trait.EMBEDDED)
            ? ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime
            : System::nanoTime;
    restart(budget);
  }

  /** Forgets the time that was spent so far. */
  public void restart(Duration budget) {
    end = clock.getAsLong() + budget.toNanos();
  }

  public boolean isSpent() {
    return left() < MIN_NANOS || atLatest.isOver();
  }

  /**
   * Does work in a share of what is left; again, if a busy machine stopped it before it had used
   * that share.
   */
  public <T> Optional<T> spend(double share, Supplier<T> work) {
    while (!isSpent()) {
      long before = left();
      double allowed = (double) before * share;
      long start = System.nanoTime();
      long slice = Math.min((long) (allowed * delay), atLatest.remaining().toNanos());
      Optional<T> result = session.within(Duration.ofNanos(slice), work);
      double used = (double) Math.max(1, before - left());
      if (result.isPresent() || used > allowed * 0.7) {
        return result;
      }
      delay = Math.clamp((double) (System.nanoTime() - start) / used, 1, 10);
    }
    return Optional.empty();
  }

  private long left() {
    return end - clock.getAsLong();
  }
}
