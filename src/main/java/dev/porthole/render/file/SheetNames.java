package dev.porthole.render.file;

import java.util.Set;
import java.util.TreeSet;

/** Makes the names of one workbook's sheets valid, by Excel's rules. */
final class SheetNames {
  private static final int MAX_LENGTH = 31;

  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  SheetNames() {
    // Excel keeps this name for itself.
    taken.add("History");
  }

  String add(String wanted) {
    String clean =
        trimmed(
            wanted
                .replaceAll("[/\\\\?*:]", "-")
                .replace('[', '(')
                .replace(']', ')')
                .replaceAll("[\\p{Cc}\\p{Cs}\\ufffe\\uffff]", " ")
                // This would read as the escape of a character.
                .replaceAll("(_x\\p{XDigit}{4})_", "$1-"));
    // The library would not escape an apostrophe where it refers to the sheet, for its filter.
    clean = clean.replace('\'', '’');
    String base = clean.isEmpty() ? "Sheet" + taken.size() : clean;
    String name = cut(base, MAX_LENGTH);
    for (int copy = 2; !taken.add(name); copy++) {
      String suffix = " (" + copy + ")";
      name = cut(base, MAX_LENGTH - suffix.length()) + suffix;
    }
    return name;
  }

  /** The limit is in UTF-16 units, and a pair of them stays whole. */
  private static String cut(String name, int length) {
    return name.length() <= length
        ? name
        : trimmed(
            name.substring(0, length - (Character.isLowSurrogate(name.charAt(length)) ? 1 : 0)));
  }

  /** A name cannot start or end with an apostrophe. */
  private static String trimmed(String name) {
    return name.replaceAll("^[' ]+|(?<![' ])[' ]++$", "");
  }
}
