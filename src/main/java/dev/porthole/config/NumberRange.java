package dev.porthole.config;

import java.math.BigDecimal;
import java.time.Duration;

/** The numeric settings and their ranges. */
enum NumberRange {
  MAX_ROWS(1, Integer.MAX_VALUE),
  MAX_CELL_CHARS(1, 100_000_000),
  MAX_OUTPUT_CHARS(100, 100_000_000),
  CONFIRM_ABOVE(0, Long.MAX_VALUE);

  private static final BigDecimal MIN_SECONDS = new BigDecimal("0.001");
  private static final BigDecimal MAX_SECONDS = BigDecimal.valueOf(1_000_000);

  private final long least;
  private final long most;

  NumberRange(long least, long most) {
    this.least = least;
    this.most = most;
  }

  /** Reads a value; the label says where it came from. */
  long parse(String label, String text) {
    String digits = text.strip();
    if (!digits.matches("\\d{1,18}")
        || Long.parseLong(digits) < least
        || Long.parseLong(digits) > most) {
      String range =
          most >= Integer.MAX_VALUE ? least + " or more" : "from " + least + " to " + most;
      throw new ConfigException(
          label + " must be a whole number, " + range + ", not \"" + text + "\".");
    }
    return Long.parseLong(digits);
  }

  static Duration seconds(String label, String text) {
    BigDecimal seconds =
        text.strip().matches("\\d*\\.?\\d+") ? new BigDecimal(text.strip()) : BigDecimal.ZERO;
    if (seconds.compareTo(MIN_SECONDS) < 0 || seconds.compareTo(MAX_SECONDS) > 0) {
      throw new ConfigException(
          label + " must be a number of seconds above 0, such as 10 or 0.5, not \"" + text + "\".");
    }
    return Duration.ofMillis(seconds.movePointRight(3).longValue());
  }
}
