package dev.porthole.duckdb.process;

import dev.porthole.database.Failure;

/** The child ended under a call, which may not be the one that caused it. */
public final class ProcessEnded extends RuntimeException {
  /** Why it ended. */
  public enum EndCause {
    /** Porthole ended it, as it was idle or a statement would not stop. */
    KILLED,
    MEMORY,
    CRASH
  }

  private final EndCause endCause;
  private final boolean shared;

  ProcessEnded(EndCause endCause, boolean shared) {
    super(endCause.name(), null, false, false);
    this.endCause = endCause;
    this.shared = shared;
  }

  /** For an end whose cause was dealt with, so that the work is worth another try. */
  public static ProcessEnded retriable() {
    return new ProcessEnded(EndCause.KILLED, false);
  }

  public EndCause endCause() {
    return endCause;
  }

  /** Whether it also held other calls or other databases. */
  public boolean wasShared() {
    return shared;
  }

  public Failure failure() {
    return endCause == EndCause.MEMORY
        ? DuckDbError.outOfMemory()
        : Failure.unavailable(
            "DuckDB stopped unexpectedly, and starts again with the next call. If this repeats, a"
                + " file may be damaged.");
  }
}
