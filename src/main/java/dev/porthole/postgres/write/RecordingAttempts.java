package dev.porthole.postgres.write;

import dev.porthole.database.change.Written;
import dev.porthole.postgres.guard.Transaction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The attempts at one change, each in a new transaction, and what each leaves to the next. */
public final class RecordingAttempts {
  private static final int MAX_ATTEMPTS = 4;

  /** Ends an attempt, whose transaction is rolled back. */
  private static final class RepeatAttempt extends RuntimeException {}

  private final Map<Integer, Set<String>> contendedKeys = new HashMap<>();
  private Optional<String> refusal = Optional.empty();
  private boolean inOrder;
  private int made;

  RecordingAttempts() {}

  /** Makes attempts until one needs no other. */
  public static Written repeating(Function<RecordingAttempts, Written> attempt) {
    RecordingAttempts attempts = new RecordingAttempts();
    while (true) {
      try {
        return attempt.apply(attempts);
      } catch (RepeatAttempt e) {
        attempts.made++;
      }
    }
  }

  /** Why the change cannot be undone, if an earlier attempt has found out. */
  Optional<String> refusal() {
    return refusal;
  }

  /**
   * The keys of a step's rows that another session was using. The next attempt locks them first.
   */
  Set<String> contendedKeys(int step) {
    return contendedKeys.computeIfAbsent(step, _ -> new HashSet<>());
  }

  /** Throw it to have the change run again, and not recorded. */
  RuntimeException repeatUnrecorded(String reason) {
    refusal = Optional.of(reason);
    return new RepeatAttempt();
  }

  /** Tries the undo in the ways that the real one would, each in an attempt of its own. */
  void rehearseUndo(RecordedChange change, Transaction transaction) {
    try {
      change.rehearseUndo(transaction, inOrder);
    } catch (ChangeReversal.ReversalConflict e) {
      if (inOrder || !e.orderMayMatter) {
        throw repeatUnrecorded("its undo would fail, as " + e.what);
      }
      inOrder = true;
      throw new RepeatAttempt();
    }
  }

  void repeatUnlessLast() {
    if (made + 1 < MAX_ATTEMPTS) {
      throw new RepeatAttempt();
    }
  }
}
