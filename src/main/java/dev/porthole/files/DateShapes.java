package dev.porthole.files;

import java.time.Month;
import java.time.Year;

/** Tests that spare most values the pattern for dates. */
final class DateShapes {
  private DateShapes() {}

  /** A date or time has three runs of digits, or two and a word. Most other values do not. */
  static boolean mayBeDate(String text) {
    int runs = 0;
    for (int i = 0; i < text.length(); i++) {
      runs +=
          Character.isDigit(text.charAt(i)) && (i == 0 || !Character.isDigit(text.charAt(i - 1)))
              ? 1
              : 0;
    }
    return runs > 2 || (runs == 2 && text.chars().anyMatch(Character::isLetter));
  }

  /** A date, or one with a time in whole seconds. This is the path of most values. */
  static boolean isIso(String text) {
    if ((text.length() != 10 && text.length() != 19)
        || text.charAt(4) != '-'
        || text.charAt(7) != '-') {
      return false;
    }
    int century = pair(text, 0, 99);
    int year = pair(text, 2, 99);
    int month = pair(text, 5, 12);
    int day = pair(text, 8, 31);
    return century > 0
        && year >= 0
        && month > 0
        && day > 0
        && day <= Month.of(month).length(Year.isLeap(century * 100L + year))
        && (text.length() == 10
            || ((text.charAt(10) == ' ' || text.charAt(10) == 'T')
                && text.charAt(13) == ':'
                && text.charAt(16) == ':'
                && pair(text, 11, 23) >= 0
                && pair(text, 14, 59) >= 0
                && pair(text, 17, 59) >= 0));
  }

  /** Two digits as a number up to a maximum, or else -1. */
  private static int pair(String text, int at, int max) {
    int tens = text.charAt(at) - '0';
    int ones = text.charAt(at + 1) - '0';
    return tens < 0 || ones < 0 || ones > 9 || tens * 10 + ones > max ? -1 : tens * 10 + ones;
  }
}
