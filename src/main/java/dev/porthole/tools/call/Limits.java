package dev.porthole.tools.call;

import dev.porthole.render.Budget;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The bounds on every call.
 *
 * @param maxRows where set, both the default and the ceiling of {@code limit}
 * @param exportTimeout for an export whose rows keep coming
 */
public record Limits(
    OptionalInt maxRows,
    int cellCharacters,
    Budget budget,
    Duration timeout,
    Duration exportTimeout) {
  private static final int CEILING = 1000;

  /** With no more time for an export than for any call. */
  public Limits(OptionalInt maxRows, int cellCharacters, Budget budget, Duration timeout) {
    this(maxRows, cellCharacters, budget, timeout, timeout);
  }

  /** How many rows a page holds, given the call's {@code limit} and the tool's own default. */
  public int rows(OptionalLong asked, int defaultValue) {
    return (int) Math.min(asked.orElse(maxRows.orElse(defaultValue)), maxRows.orElse(CEILING));
  }
}
