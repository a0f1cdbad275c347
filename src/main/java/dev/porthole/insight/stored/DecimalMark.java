package dev.porthole.insight.stored;

import dev.porthole.database.Value;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What stands before a number's fraction. The other mark may group thousands, so 1,234 and 1.234
 * have two readings each, and only the rest of their column can tell which is meant.
 */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private static final int MAX_LENGTH = 40;
  private static final String UNIT = "(?:\\p{Sc}|[A-Z]{1,2}\\$|USD|EUR|GBP|CHF|JPY|CAD|AUD)";

  private final Pattern pattern;

  DecimalMark(char mark, char grouping) {
    // A group has three digits, or in India two before the last. No grouped number starts with 0.
    String groups = "(?:(?:\\d{3}\\k<gap>)*|(?:\\d\\d\\k<gap>)+)\\d{3}";
    String whole = "\\d*|[1-9]\\d{0,2}(?<gap>[" + grouping + "'’\\h])" + groups;
    String before = "\\h*(?<open>\\()?\\h*(?<sign>-)?\\h*" + UNIT + "?\\h*(?<late>-)?";
    String digits = "(?=[.,]?\\d)(?<whole>" + whole + ")(?:[" + mark + "](?<fraction>\\d+))?";
    pattern = Pattern.compile(before + digits + "\\h*(?:" + UNIT + "|%)?\\h*(?<close>\\))?\\h*");
  }

  /** The marks with which all the numerals among these can be read: none if they are mixed. */
  public static List<DecimalMark> fitting(Collection<Value> values) {
    List<Value> numerals =
        values.stream()
            .filter(value -> value instanceof Value.Text && Numeral.meant(value).isPresent())
            .toList();
    return Stream.of(values())
        .filter(mark -> numerals.stream().allMatch(value -> mark.read(value.asText()).isPresent()))
        .toList();
  }

  /** Whether a value is one number with a decimal point and another with a decimal comma. */
  public static boolean isAmbiguous(Value value) {
    OptionalDouble point = POINT.read(value.asText());
    OptionalDouble comma = COMMA.read(value.asText());
    return value instanceof Value.Text
        && point.isPresent()
        && comma.isPresent()
        && !point.equals(comma);
  }

  /** A value that leaves the mark in doubt. Plain numbers such as 1.234 alone raise none. */
  public static Optional<Value> inDoubt(Collection<Value> values) {
    return values.stream()
        .filter(value -> !Numeral.isPlain(value.asText()) && isAmbiguous(value))
        .findFirst()
        .filter(_ -> fitting(values).size() > 1);
  }

  /** The number that a reader sees, through a currency sign and separators. */
  public OptionalDouble read(String text) {
    if (Numeral.isPlain(text) && (this == POINT || !text.contains("."))) {
      return OptionalDouble.of(Numeral.read(text));
    }
    Matcher parts = pattern.matcher(text);
    if (text.length() > MAX_LENGTH || !parts.matches()) {
      return OptionalDouble.empty();
    }
    long signs =
        Stream.of("open", "sign", "late").filter(name -> parts.group(name) != null).count();
    if (signs > 1 || (parts.group("open") == null) != (parts.group("close") == null)) {
      return OptionalDouble.empty();
    }
    String fraction = parts.group("fraction") == null ? "0" : parts.group("fraction");
    double size = Double.parseDouble(parts.group("whole").replaceAll("\\D", "") + "." + fraction);
    return OptionalDouble.of(signs == 0 ? size : -size);
  }
}
