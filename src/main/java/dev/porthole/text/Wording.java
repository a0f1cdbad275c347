package dev.porthole.text;

import java.util.List;

/** How every answer words a count, a list and a text that is cut. */
public final class Wording {
  private static final int MAX_LISTED = 25;

  private Wording() {}

  /** A count with thousands separators. */
  public static String count(long number) {
    StringBuilder digits = new StringBuilder(Long.toString(number));
    for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Such as "1 row" or "2,500 rows". */
  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** The first few items, and how many were left out. */
  public static String some(List<String> items, int max) {
    return String.join(", ", items.subList(0, Math.min(items.size(), max)))
        + more(items.size() - max);
  }

  /** Such as " and 3 more", or nothing if none were left out. */
  public static String more(long count) {
    return count > 0 ? " and " + count(count) + " more" : "";
  }

  /** The names after a lead, or the other words where there are none or too many to list. */
  public static String listing(String lead, List<String> names, String otherwise) {
    return names.isEmpty() || names.size() > MAX_LISTED
        ? otherwise
        : lead + String.join(", ", names) + ".";
  }

  /** At most so many code points of a text. */
  public static String start(String text, int max) {
    return text.length() <= max || text.codePointCount(0, text.length()) <= max
        ? text
        : text.substring(0, text.offsetByCodePoints(0, max));
  }

  /** The same, with an ellipsis if that is not all of it. */
  public static String excerpt(String text, int max) {
    String start = start(text, max);
    return start.length() < text.length() ? start + "…" : text;
  }
}
