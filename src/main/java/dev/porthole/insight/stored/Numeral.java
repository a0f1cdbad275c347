package dev.porthole.insight.stored;

import dev.porthole.database.Value;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as people write them, and as an engine reads the same text. */
public final class Numeral {
  private static final int MAX_LENGTH = 40;
  private static final Pattern PLAIN =
      Pattern.compile("\\s*[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?\\s*");

  private Numeral() {}

  public static boolean isNumber(Value value) {
    return value instanceof Value.Int
        || value instanceof Value.Real
        || value instanceof Value.Decimal;
  }

  /** Whether an engine reads the whole of this text as a number. */
  public static boolean isPlain(String text) {
    return text.length() <= MAX_LENGTH && PLAIN.matcher(text).matches();
  }

  /** The number that a reader sees in one value, with a decimal point if that can be. */
  public static OptionalDouble meant(Value value) {
    return switch (value) {
      case Value.Int number -> OptionalDouble.of((double) number.value());
      case Value.Real number -> OptionalDouble.of(number.value());
      case Value.Decimal number -> OptionalDouble.of(Double.parseDouble(number.digits()));
      case Value.Text text when Notation.digits(text.value()) == 0 -> OptionalDouble.empty();
      case Value.Text text when isPlain(text.value()) -> OptionalDouble.of(read(text.value()));
      case Value.Text text when text.length() <= MAX_LENGTH -> dressed(text.value());
      case Value.Text _, Value.Null _, Value.Blob _, Value.Bool _ -> OptionalDouble.empty();
    };
  }

  /** The same, where the value's column has shown which decimal marks fit it. */
  public static OptionalDouble meant(Value value, List<DecimalMark> marks) {
    return value instanceof Value.Text text && marks.size() == 1
        ? marks.getFirst().read(text.value())
        : meant(value);
  }

  /** What SQLite's arithmetic makes of text: the number that it starts with, or 0. */
  public static double read(String text) {
    Matcher start = PLAIN.matcher(text);
    return start.lookingAt() ? Double.parseDouble(start.group()) : 0;
  }

  /** Whether text is a number to a reader, and a different one to SQLite. */
  public static boolean isMisread(Value value) {
    return value instanceof Value.Text text
        && meant(text).stream().anyMatch(meant -> meant != read(text.value()));
  }

  /** What SQLite's arithmetic makes of text, in words. */
  public static String reading(String text) {
    return Words.of(new Value.Real(read(text))).replaceFirst("\\.0$", "");
  }

  /** Digits that name something, such as a postal code, which no one would add up. */
  public static boolean isCode(String text) {
    return text.length() > 1
        && (text.charAt(0) == '+' || (text.charAt(0) == '0' && Character.isDigit(text.charAt(1))));
  }

  private static OptionalDouble dressed(String text) {
    OptionalDouble point = DecimalMark.POINT.read(text);
    return point.isPresent() ? point : DecimalMark.COMMA.read(text);
  }
}
