package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.WriteStep;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.guard.PeriodicCheck;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stops a write that holds the write lock although it may never be saved: one that has passed its
 * number of rows, a slow one whose size nobody has confirmed, or a script with a slow read.
 */
final class WriteLockLimit {
  /** A write that ends within this time gives its exact count more cheaply than a copy would. */
  private static final Duration GRACE = Duration.ofMillis(100);

  /** SQLite may collect all of a statement's rows before it changes, and so counts, the first. */
  private static final Duration UNCONFIRMED = Duration.ofSeconds(1);

  private static final Duration INTERVAL = Duration.ofMillis(20);

  private final long maxRows;
  private final @Nullable Duration maxTime;
  private final boolean limitsReads;
  private volatile boolean stopped;
  private volatile long rows;

  private WriteLockLimit(long maxRows, @Nullable Duration maxTime, boolean limitsReads) {
    this.limitsReads = limitsReads;
    this.maxRows = maxRows;
    this.maxTime = maxTime;
  }

  /** For a database that no other program has. */
  static WriteLockLimit none() {
    return new WriteLockLimit(Long.MAX_VALUE, null, false);
  }

  static WriteLockLimit ofRows(Write write) {
    return new WriteLockLimit(write.maxRows().orElse(Long.MAX_VALUE), null, false);
  }

  /** For a write that can be tried on a copy instead. */
  static WriteLockLimit ofRowsAndTime(Write write, List<WriteStep> steps) {
    boolean addsOrChangesRows =
        steps.stream().map(WriteStep::statement).anyMatch(WriteLockLimit::addsOrChangesRows);
    return new WriteLockLimit(
        write.maxRows().orElse(Long.MAX_VALUE),
        write.dryRun()
            ? GRACE
            : addsOrChangesRows && write.expectRows().isEmpty() ? UNCONFIRMED : null,
        true);
  }

  private static boolean addsOrChangesRows(Statement statement) {
    return statement.kind() == Statement.Kind.ROW_CHANGE
        || (statement.verb().equals("create")
            && statement.tokens().stream().limit(2).anyMatch(token -> token.is("table")));
  }

  /** Call it once the lock is taken. It stops the write by cancelling the attempt. */
  PeriodicCheck enforce(ScriptExecution script, Deadline attempt) {
    long start = System.nanoTime();
    return new PeriodicCheck(
        INTERVAL,
        () -> {
          long held = System.nanoTime() - start;
          rows = script.rowsSoFar();
          if ((isExceeded() && held > GRACE.toNanos())
              || (maxTime != null && held > maxTime.toNanos())
              || (limitsReads && script.timeReading().compareTo(UNCONFIRMED) > 0)) {
            stopped = true;
            attempt.cancel();
          }
        });
  }

  boolean hasStopped() {
    return stopped;
  }

  boolean isExceeded() {
    return rows > maxRows;
  }

  /** For a write that was stopped past its number of rows, and could not be counted to its end. */
  Failure refusal(Write write, String advice) {
    String limit =
        maxRows + (write.expectRows().isPresent() ? " (expect_rows)" : " (--confirm-above)");
    return Failure.blocked(
        "this changes at least %s rows, more than %s, so it was stopped.".formatted(rows, limit)
            + " Nothing was saved. Change fewer rows at a time, or %s and pass expect_rows."
                .formatted(advice));
  }
}
