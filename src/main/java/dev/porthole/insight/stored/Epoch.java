package dev.porthole.insight.stored;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A way of counting time from another day than Unix's, 1 January 1970. */
public enum Epoch {
  APPLE_SECONDS("seconds from 2001 (Apple)", 1, 978_307_200L),
  /** Before Apple's nanoseconds, within whose range all ticks lie. */
  DOTNET_TICKS(".NET ticks from the year 1", 10_000_000, -62_135_596_800L),
  APPLE_NANOSECONDS("nanoseconds from 2001 (Apple)", 1_000_000_000, 978_307_200L),
  CHROME("microseconds from 1601 (Chrome)", 1_000_000, -11_644_473_600L),
  WINDOWS("100-nanosecond units from 1601 (Windows)", 10_000_000, -11_644_473_600L),
  JULIAN_DAYS("Julian days from 4714 BC", 0, 0);

  /**
   * The epoch that a column counts from.
   *
   * @param certain false where the same numbers could be Unix times, or no times at all
   */
  public record Guess(Epoch epoch, boolean certain) {
    /** The epoch's label, with "may be" before it if need be. */
    public String words() {
      return (certain ? "" : "may be ") + epoch.label;
    }
  }

  private static final double JULIAN_1970 = 2_440_587.5;
  private static final int SECONDS_A_DAY = 86_400;

  /** No time by any of these is a smaller number. */
  private static final int SMALLEST = 2_400_000;

  private static final int MIN_UNNAMED = 5;

  /** The first iPhone's year. Smaller numbers are too often durations and amounts. */
  private static final int FIRST_APPLE_YEAR = 2007;

  /** Nine digits are an ordinary birthday in Unix time, and an ordinary size or duration. */
  private static final Pattern NOT_APPLE =
      Pattern.compile("(?i)birth|born|dob|byte|size|elapsed|duration|total|amount|count");

  private final String label;
  private final long perSecond;
  private final long unixSecondsAtZero;

  Epoch(String label, long perSecond, long unixSecondsAtZero) {
    this.label = label;
    this.perSecond = perSecond;
    this.unixSecondsAtZero = unixSecondsAtZero;
  }

  /** The epoch of a column that holds these values, unless that is Unix's or none. */
  public static Optional<Guess> of(Table table, Column column, Collection<Value> values) {
    // Zero and less stand for "never".
    List<Value> numbers =
        values.stream()
            .filter(value -> Numeral.isNumber(value) && Numeral.meant(value).orElseThrow() > 0)
            .toList();
    if (numbers.stream().noneMatch(value -> Numeral.meant(value).orElseThrow() > SMALLEST)) {
      return Optional.empty();
    }
    boolean named = Declared.asTime(column);
    if (!named && (Declared.asCode(column) || numbers.size() < MIN_UNNAMED)) {
      return Optional.empty();
    }
    if (named && isCoreData(table) && numbers.stream().anyMatch(APPLE_SECONDS::describes)) {
      return Optional.of(new Guess(APPLE_SECONDS, true));
    }
    return Stream.of(values())
        .filter(
            epoch -> numbers.stream().filter(epoch::describes).count() * 10 >= numbers.size() * 9L)
        .filter(epoch -> !epoch.isApple() || (named && !NOT_APPLE.matcher(column.name()).find()))
        .filter(epoch -> epoch != JULIAN_DAYS || named || numbers.getFirst() instanceof Value.Real)
        .findFirst()
        .map(epoch -> new Guess(epoch, named && epoch.isEvident(column, numbers.getFirst())));
  }

  /** Whether no other reading of a time column's numbers is likely. */
  private boolean isEvident(Column column, Value number) {
    String name = Names.fold(column.name());
    return switch (this) {
      case CHROME, WINDOWS -> true;
      case APPLE_SECONDS, APPLE_NANOSECONDS -> false;
      case DOTNET_TICKS -> name.contains("tick");
      case JULIAN_DAYS -> name.contains("julian") || number instanceof Value.Real;
    };
  }

  private static boolean isCoreData(Table table) {
    return table.column("Z_PK").isPresent() && table.column("Z_ENT").isPresent();
  }

  /** Apple's numbers are also Unix times, 31 years earlier. */
  public boolean isApple() {
    return this == APPLE_SECONDS || this == APPLE_NANOSECONDS;
  }

  /**
   * Whether a number is a likely time by this epoch. Apple's must not lie years ahead, to be told
   * from Unix's.
   */
  public boolean describes(Value value) {
    double year = year(Numeral.meant(value).orElse(Double.NaN));
    return isApple()
        ? year >= FIRST_APPLE_YEAR && year < Year.now(ZoneOffset.UTC).getValue() + 2
        : year >= (this == JULIAN_DAYS ? 1900 : 1990) && year < 2050;
  }

  public double year(double number) {
    return 1970 + unixSeconds(number) / SECONDS_A_DAY / 365.2425;
  }

  public String day(double number) {
    return LocalDate.ofEpochDay((long) Math.floor(unixSeconds(number) / SECONDS_A_DAY)).toString();
  }

  /** The day that the same number of the same units is, counted from 1970. */
  public String unixDay(double number) {
    return Notation.SECONDS.day(number / (double) perSecond);
  }

  private double unixSeconds(double number) {
    return this == JULIAN_DAYS
        ? (number - JULIAN_1970) * SECONDS_A_DAY
        : number / (double) perSecond + (double) unixSecondsAtZero;
  }

  /** SQL that gives a time from an expression in this epoch. */
  public String conversion(String expression, Dialect dialect) {
    if (this == JULIAN_DAYS && dialect.has(Trait.TEXT_DATE_FUNCTIONS)) {
      return "datetime(" + expression + ")";
    }
    String seconds =
        this == JULIAN_DAYS
            ? "(%s - %s) * %s".formatted(expression, JULIAN_1970, SECONDS_A_DAY)
            : expression
                + (perSecond == 1 ? "" : " / " + perSecond)
                + (unixSecondsAtZero < 0 ? " - " : " + ")
                + Math.abs(unixSecondsAtZero);
    return dialect.sql(Fragment.FROM_UNIX_SECONDS, seconds);
  }
}
