package dev.porthole.postgres.guard;

import dev.porthole.database.Deadline;
import dev.porthole.postgres.wire.Bound;
import java.time.Duration;
import java.util.List;

/** The server's time limits for one statement, in milliseconds. To PostgreSQL, 0 is no limit. */
record StatementLimits(long statementMillis, long lockMillis) {
  /** A lock wait ends this much before the call, so that the answer can name who holds the lock. */
  private static final long LOCK_MARGIN_MILLIS = 300;

  /** On a busy server, even a rollback can take longer than a limit below this. */
  private static final long TIGHT_MILLIS = 250;

  /** For the time that is left. In a slice of the call, a lock wait just uses the slice up. */
  static StatementLimits of(Deadline deadline, boolean inSlice) {
    long wait = millis(deadline.untilStalled());
    return new StatementLimits(
        millis(deadline.remaining()), inSlice ? 0 : Math.max(wait - LOCK_MARGIN_MILLIS, wait / 2));
  }

  private static long millis(Duration left) {
    return Math.min(Integer.MAX_VALUE, left.toMillis() + 1);
  }

  /** The stricter of these limits and others. */
  StatementLimits within(long otherStatementMillis, long otherLockMillis) {
    return new StatementLimits(
        stricter(statementMillis, otherStatementMillis), stricter(lockMillis, otherLockMillis));
  }

  private static long stricter(long one, long other) {
    return one == 0 || other == 0 ? one + other : Math.min(one, other);
  }

  boolean isTight() {
    return statementMillis < TIGHT_MILLIS;
  }

  List<Bound> settings() {
    return List.of(
        Bound.of("SET LOCAL statement_timeout = " + statementMillis),
        Bound.of("SET LOCAL lock_timeout = " + lockMillis));
  }
}
