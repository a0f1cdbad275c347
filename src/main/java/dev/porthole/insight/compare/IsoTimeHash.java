package dev.porthole.insight.compare;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.OptionalLong;

/** Hashes an ISO date or time by its instant. Parsed by hand, as a formatter is far slower. */
final class IsoTimeHash {
  private static final long SECONDS_A_DAY = 86_400;

  private final String text;
  private int position;
  private boolean valid = true;

  private IsoTimeHash(String text) {
    this.text = text;
  }

  /** A date is its midnight, and a time with no zone is in UTC. Empty for any other text. */
  static OptionalLong of(String text) {
    return new IsoTimeHash(text).parse();
  }

  private OptionalLong parse() {
    boolean dated = text.startsWith("-", 4);
    long seconds = dated ? days() * SECONDS_A_DAY : 0;
    long nanos = 0;
    if (!dated || take('T') || take(' ')) {
      seconds += digits(2, 0, 24) * 3600L;
      valid &= take(':');
      seconds += digits(2, 0, 59) * 60L + (take(':') ? digits(2, 0, 59) : 0);
      if (take('.')) {
        for (int unit = 100_000_000; unit > 0 && atDigit(); unit /= 10) {
          nanos += (long) unit * digits(1, 0, 9);
        }
      }
      seconds -= offset();
    }
    return valid && position == text.length()
        ? OptionalLong.of(Hash64.add(Hash64.of(dated ? 'D' : 'T', seconds), nanos))
        : OptionalLong.empty();
  }

  private long days() {
    int year = digits(4, 0, 9999);
    valid &= take('-');
    int month = digits(2, 1, 12);
    valid &= take('-');
    return LocalDate.of(year, month, digits(2, 1, Month.of(month).length(Year.isLeap(year))))
        .toEpochDay();
  }

  private int offset() {
    take(' ');
    int sign = take('+') ? 1 : take('-') ? -1 : 0;
    if (sign == 0) {
      take('Z');
      return 0;
    }
    int seconds = digits(2, 0, 23) * 3600;
    for (int unit = 60; unit > 0 && (take(':') || atDigit()); unit /= 60) {
      seconds += unit * digits(2, 0, 59);
    }
    return sign * seconds;
  }

  /** Always within the range, so that parsing can go on after a mistake. */
  private int digits(int count, int min, int max) {
    int number = 0;
    for (int i = 0; i < count; i++) {
      valid &= atDigit();
      number = number * 10 + (valid ? text.charAt(position++) - '0' : 0);
    }
    valid &= number >= min && number <= max;
    return valid ? number : min;
  }

  private boolean atDigit() {
    return position < text.length() && text.charAt(position) >= '0' && text.charAt(position) <= '9';
  }

  private boolean take(char expected) {
    boolean found = position < text.length() && text.charAt(position) == expected;
    position += found ? 1 : 0;
    return found;
  }
}
