package dev.porthole.insight.stored;

import dev.porthole.database.Value;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A way of storing a date. */
public enum Notation {
  ISO("YYYY-MM-DD", "\\d{4}-\\d\\d(-\\d\\d([ T]\\d.*| )?)?"),
  UNPADDED("YYYY-M-D", "\\d{4}-\\d\\d?-\\d\\d?([ T].*)?"),
  YEAR_FIRST("YYYY/MM/DD", "\\d{4}[/.]\\d\\d?[/.]\\d\\d?([ T].*)?"),
  SLASHED("MM/DD/YYYY or DD/MM/YYYY", "[0-3]?\\d/[0-3]?\\d/(\\d\\d|\\d{4})([ T,].*)?"),
  DOTTED("DD.MM.YYYY", "[0-3]?\\d\\. ?[01]?\\d\\. ?[12]\\d{3}([ T,].*)?"),
  DASHED("DD-MM-YYYY or MM-DD-YYYY", "[0-3]?\\d-[0-3]?\\d-[12]\\d{3}([ T,].*)?"),
  NAMED(
      "month names",
      "(?i)([a-z]{3,9},? )?(\\d\\d?(st|nd|rd|th|\\.)?["
          + " -/]?)?(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\\.?(["
          + " -/]+\\d\\d?(st|nd|rd|th)?)?[ -/]+(\\d\\d|\\d{4})([ :,].*)?"),
  COMPACT("YYYYMMDD", "(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])(T\\d{4}.*)?"),
  JULIAN("Julian days", 0),
  SECONDS("Unix seconds", 1),
  MILLISECONDS("Unix milliseconds", 1_000),
  MICROSECONDS("Unix microseconds", 1_000_000),
  NANOSECONDS("Unix nanoseconds", 1_000_000_000);

  private static final List<Notation> ALL = List.of(values());
  private static final int MIN_DIGITS = 3;
  private static final int MIN_LENGTH = 6;
  private static final int MAX_LENGTH = 50;

  /** A number is taken for a time from 1990 to 2050; a wider window would catch more by chance. */
  private static final long EARLIEST = 631_152_000;

  private static final long LATEST = 2_524_608_000L;
  private static final double JULIAN_1900 = 2_415_020;
  private static final double JULIAN_2100 = 2_488_070;

  private final String label;
  private final @Nullable Pattern pattern;
  private final long perSecond;

  Notation(String label, String pattern) {
    this.label = label;
    this.pattern = Pattern.compile(pattern);
    this.perSecond = 0;
  }

  Notation(String label, long perSecond) {
    this.label = label;
    this.pattern = null;
    this.perSecond = perSecond;
  }

  /** How a value is written, if it could be a date. */
  public static Optional<Notation> of(Value value) {
    if (value instanceof Value.Text text) {
      if (text.length() < MIN_LENGTH
          || text.length() > MAX_LENGTH
          || digits(text.value()) < MIN_DIGITS) {
        return Optional.empty();
      }
      for (Notation notation : ALL) {
        if (notation.pattern != null && notation.pattern.matcher(text.value()).matches()) {
          return Optional.of(notation);
        }
      }
      if (!Numeral.isPlain(text.value())) {
        return Optional.empty();
      }
    }
    double number = Numeral.meant(value).orElse(0);
    if (number < JULIAN_1900) {
      return Optional.empty();
    }
    for (Notation notation : ALL) {
      if (number >= (double) (EARLIEST * notation.perSecond)
          && number < (double) (LATEST * notation.perSecond)) {
        return Optional.of(notation);
      }
    }
    if (value instanceof Value.Int whole && whole.value() < EARLIEST) {
      return of(new Value.Text(whole.asText())).filter(COMPACT::equals);
    }
    return Optional.of(JULIAN).filter(_ -> value instanceof Value.Real && number < JULIAN_2100);
  }

  static int digits(String text) {
    int digits = 0;
    for (int i = 0; i < text.length(); i++) {
      digits += text.charAt(i) >= '0' && text.charAt(i) <= '9' ? 1 : 0;
    }
    return digits;
  }

  /** The epoch notation that gives seconds when divided by this. */
  public static Optional<Notation> dividedBy(Value divisor) {
    return ALL.stream()
        .filter(
            unit -> unit.isEpoch() && Numeral.meant(divisor).orElse(0) == (double) unit.perSecond)
        .findFirst();
  }

  /** SQL for the ends of an epoch notation's range, to follow BETWEEN. */
  public String range() {
    return EARLIEST * perSecond + " AND " + LATEST * perSecond;
  }

  /** A LIKE pattern for any other notation, which few of the rest fit. */
  public String likePattern() {
    return switch (this) {
      case ISO -> "____-__-__%";
      case YEAR_FIRST -> "____/%";
      case SLASHED -> "%/%/%";
      case DOTTED -> "%.%.%";
      case DASHED -> "__-__-%";
      case COMPACT -> "________";
      case UNPADDED, NAMED, JULIAN, SECONDS, MILLISECONDS, MICROSECONDS, NANOSECONDS -> "";
    };
  }

  public boolean describes(Value value) {
    return of(value).filter(this::equals).isPresent();
  }

  public boolean isEpoch() {
    return perSecond > 0;
  }

  /** Whether any other number could look like this by chance. */
  public boolean isNumeric() {
    return isEpoch() || this == JULIAN || this == COMPACT;
  }

  /** Whether values in this notation alone sort in order of time. */
  public boolean sorts() {
    return isNumeric() || this == ISO || this == YEAR_FIRST;
  }

  /** The notation's name. Values tell whether the day or the month comes first, if any can. */
  public String label(Collection<Value> values) {
    if (!label.contains(" or ")) {
      return label;
    }
    String separator = this == SLASHED ? "/" : "-";
    boolean dayFirst = passesTwelve(values, 0, separator);
    return dayFirst == passesTwelve(values, 1, separator)
        ? dayFirst ? label.replace(" or ", " and ") : label
        : String.join(separator, dayFirst ? "DD" : "MM", dayFirst ? "MM" : "DD", "YYYY");
  }

  private static boolean passesTwelve(Collection<Value> values, int part, String separator) {
    return values.stream()
        .anyMatch(value -> Integer.parseInt(value.asText().split(separator, -1)[part]) > 12);
  }

  /** The day of a number in this epoch notation. */
  public String day(double number) {
    return LocalDate.ofEpochDay((long) (number / (double) perSecond / 86_400)).toString();
  }

  /** SQL that turns an expression in this epoch notation into another one. */
  public String inUnitOf(Notation other, String expression) {
    return expression
        + (perSecond > other.perSecond
            ? " / " + perSecond / other.perSecond
            : " * " + other.perSecond / perSecond);
  }

  /** SQL that gives a time from an expression in this epoch notation. */
  public String conversion(String expression, Dialect dialect) {
    String seconds = perSecond == 1 ? expression : expression + " / " + perSecond;
    return dialect.sql(Fragment.FROM_UNIX_SECONDS, seconds);
  }
}
