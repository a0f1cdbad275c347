package dev.porthole.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a column's values show when read as numbers with one decimal mark. */
public final class NumberEvidence extends TypeEvidence {
  private static final int MAX_LENGTH = 400;
  private static final int LONG_DIGITS = 18;
  private static final int DECIMAL_DIGITS = 38;
  private static final int DOUBLE_DIGITS = 15;

  /** More places are a measurement, and products of such decimals overflow. */
  private static final int MAX_MONEY_SCALE = 4;

  private static final String WRITTEN =
      """
      (?x) (?<open>\\()? (?<sign>[-+\u2212])? (?:(?<before>[$€£¥₹])\\h?)? (?<minus>-)?
      (?<whole> [1-9]\\d{0,2} (?<group>[%s'’\\h]) (?:\\d\\d\\k<group>)*+ \\d{3} (?:\\k<group>\\d{3})*+ | \\d*+ )
      (?:[%s](?<fraction>\\d++))? (?<exponent>[eE][-+]?\\d{1,3})? (?<trailing>-)?
      (?:\\h?(?<after>[%%$€£¥₹]))? (?<close>\\))?
      """;
  private static final Pattern WITH_POINT = Pattern.compile(WRITTEN.formatted(',', '.'));
  private static final Pattern WITH_COMMA = Pattern.compile(WRITTEN.formatted('.', ','));

  private final char mark;
  private int wholeDigits;
  private int scale;
  private double sum;
  private boolean rewritten;
  private boolean marked;
  private boolean grouped;
  private boolean negative;
  private boolean exponent;
  private boolean beyondLong;
  private boolean beyondDouble;
  private @Nullable String unit;
  private @Nullable String code;

  /** A value such as 1E5, +4930 or (12), which among whole numbers may be a code. */
  private @Nullable String doubtful;

  public NumberEvidence(char mark) {
    this.mark = mark;
  }

  @Override
  boolean fits(String text) {
    return text.length() < MAX_LENGTH && (measure(text, mark, "") || measureWritten(text));
  }

  /** Takes a sign, digits and a fraction. This is the path of nearly every value. */
  private boolean measure(String text, char point, String symbol) {
    int start = text.charAt(0) == '-' ? 1 : 0;
    int pointAt = -1;
    double digits = 0;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        digits = digits * 10 + (c - '0');
      } else if (c == point && pointAt < 0 && i + 1 < text.length()) {
        pointAt = i;
      } else {
        return false;
      }
    }
    if (text.length() == start || (unit != null && !unit.equals(symbol))) {
      return false;
    }
    int whole = (pointAt < 0 ? text.length() : pointAt) - start;
    int places = pointAt < 0 ? 0 : text.length() - pointAt - 1;
    if (whole > 1 && text.charAt(start) == '0' && code == null) {
      code = text;
    }
    if (whole + places > DOUBLE_DIGITS) {
      BigDecimal exact = new BigDecimal(text.replace(point, '.'));
      beyondLong |= whole > LONG_DIGITS && exact.toBigInteger().bitLength() >= Long.SIZE;
      beyondDouble = beyondDouble || !fitsDouble(exact);
    }
    unit = symbol;
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, places);
    negative |= start > 0;
    marked |= pointAt >= 0;
    sum += (start > 0 ? -digits : digits) / (places == 0 ? 1 : Math.pow(10, places));
    return true;
  }

  private boolean measureWritten(String text) {
    Matcher parts = parts(text);
    if (parts == null) {
      return false;
    }
    String symbol = part(parts, "before") + part(parts, "after");
    String standard = standard(parts);
    boolean scientific = parts.group("exponent") != null;
    if (!measure(scientific ? new BigDecimal(standard).toPlainString() : standard, '.', symbol)) {
      return false;
    }
    rewritten = true;
    exponent |= scientific;
    grouped |= parts.group("group") != null;
    marked |= text.contains(".") || text.contains(",");
    if (doubtful == null && text.matches("\\d+[eE]\\d+|\\+[\\d ]+|\\(\\d+\\)|\\d+-")) {
      doubtful = text;
    }
    return true;
  }

  private @Nullable Matcher parts(String text) {
    if (Character.isLetter(text.charAt(0))) {
      return null;
    }
    Matcher parts = (mark == '.' ? WITH_POINT : WITH_COMMA).matcher(text);
    return parts.matches()
            && !(part(parts, "whole") + part(parts, "fraction")).isEmpty()
            && part(parts, "open").length() == part(parts, "close").length()
            && signs(parts).length() <= 1
        ? parts
        : null;
  }

  private static String signs(Matcher parts) {
    return part(parts, "open")
        + part(parts, "sign")
        + part(parts, "minus")
        + part(parts, "trailing");
  }

  private static String standard(Matcher parts) {
    String whole = part(parts, "whole");
    return (signs(parts).isEmpty() || signs(parts).equals("+") ? "" : "-")
        + (parts.group("group") == null ? whole : whole.replace(parts.group("group"), ""))
        + (parts.group("fraction") == null ? "" : "." + parts.group("fraction"))
        + part(parts, "exponent");
  }

  private static String part(Matcher parts, String name) {
    return Objects.requireNonNullElse(parts.group(name), "");
  }

  /** Whether the nearest double, printed to as many digits, is this number again. */
  private static boolean fitsDouble(BigDecimal exact) {
    double near = exact.doubleValue();
    return Double.isFinite(near)
        && (BigDecimal.valueOf(near).compareTo(exact) == 0
            || new BigDecimal(near).round(new MathContext(exact.precision())).compareTo(exact)
                == 0);
  }

  @Override
  public String standard(String text) {
    if (!rewritten) {
      return mark == '.' ? text : text.replace(mark, '.');
    }
    String standard = standard(requireNonNull(parts(text)));
    return exponent ? new BigDecimal(standard).toPlainString() : standard;
  }

  @Override
  public String type() {
    if (code != null || isDoubtful()) {
      return DataColumn.TEXT;
    } else if (exponent && !beyondDouble) {
      return "DOUBLE";
    } else if (scale == 0) {
      return beyondLong ? DataColumn.TEXT : "BIGINT";
    } else if (scale <= MAX_MONEY_SCALE && wholeDigits + scale <= LONG_DIGITS) {
      return "DECIMAL(" + LONG_DIGITS + "," + scale + ")";
    } else if (!beyondDouble) {
      return "DOUBLE";
    }
    return decimalType();
  }

  /** The DECIMAL type that holds every value, or text if there is none. */
  public String decimalType() {
    return wholeDigits + scale <= DECIMAL_DIGITS
        ? "DECIMAL(" + DECIMAL_DIGITS + "," + scale + ")"
        : DataColumn.TEXT;
  }

  private boolean isDoubtful() {
    return doubtful != null && !marked && !(negative && doubtful.startsWith("+"));
  }

  @Override
  String note() {
    if (type().equals(DataColumn.TEXT)) {
      return code != null
          ? "text, to keep the zeros of " + quoted(code)
          : isDoubtful()
              ? "text, as " + quoted(requireNonNull(doubtful)) + " may be a code"
              : "text, to keep every digit";
    }
    return Stream.of(
            marked && mark == ',' ? "decimal comma" : "",
            grouped ? "thousands marks removed" : "",
            unit == null || unit.isEmpty() ? "" : "in " + unit)
        .filter(part -> !part.isEmpty())
        .collect(joining(", "));
  }

  @Override
  boolean dependsOnConvention() {
    return marked;
  }

  /** Whether every value is one that a 64-bit floating-point number holds. */
  public boolean fitsDouble() {
    return !beyondDouble;
  }

  /** Of the values since the last call. */
  double takeSum() {
    double taken = sum;
    sum = 0;
    return taken;
  }
}
