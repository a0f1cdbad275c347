package dev.porthole.tools.call;

import dev.porthole.render.Budget;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The bounds on every call.
 *
 * @param maxRows where set, both the default and the ceiling of {@code limit}
 */
public record Limits(OptionalInt maxRows, int cellCharacters, Budget budget, Duration timeout) {
  private static final int CEILING = 1000;

  /** How many rows a page holds, given the call's {@code limit} and the tool's own default. */
  public int rows(OptionalLong asked, int defaultValue) {
    return (int) Math.min(asked.orElse(maxRows.orElse(defaultValue)), maxRows.orElse(CEILING));
  }
}
