package dev.porthole.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a column's values show when read as dates or times with their fields in one order. */
public final class DateEvidence extends TypeEvidence {
  /** For dates that do not start with a four-digit year or name their month. */
  public enum FieldOrder {
    DAY_FIRST,
    MONTH_FIRST,
    YEAR_FIRST
  }

  private static final int MAX_LENGTH = 60;
  private static final int MAX_KNOWN = 10_000;
  private static final int FIRST_SHORT_YEAR = 1950;
  private static final int MICROSECOND_DIGITS = 6;
  private static final String TIME =
      """
      (?<hour>\\d\\d?) : (?<minute>\\d\\d) (?: :(?<second>\\d\\d) (?:[.,](?<fraction>\\d{1,9}))? )?
      (?:\\h?(?<half>[ap])\\.?m\\.?)? (?:\\h?(?<zone>Z|UTC|GMT|[-+](?:0\\d|1[0-4])(?::?[0-5]\\d)?))?
      """;
  private static final Pattern DATE =
      Pattern.compile(
          """
          (?ix) (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+,?\\h)?
          (?<a>\\d{1,4}+|[a-z]{3,9}+) (?:st|nd|rd|th)? (?<first>[-/]|\\.\\h?|\\h)
          (?<b>\\d\\d?|[a-z]{3,9}+) (?:st|nd|rd|th)? (?<between>[-/]|[.,]\\h?|\\h) (?<c>\\d{1,4}+)
          (?: (?:T|,?\\h++) %s )?
          """
              .formatted(TIME));
  private static final Pattern TIME_ALONE = Pattern.compile("(?ix)" + TIME);

  private final Map<String, String> known = new HashMap<>();
  private final FieldOrder order;
  private final @Nullable DateTimeFormatter ownersFormat;
  private boolean rewritten;
  private boolean ordered;
  private boolean shortYears;
  private boolean dates;
  private boolean times;
  private boolean timesAlone;
  private boolean local;
  private boolean zoned;
  private boolean nanoseconds;

  public DateEvidence(FieldOrder order) {
    this.order = order;
    ownersFormat = null;
  }

  /** The pattern also gives the order for dates that are spelt a little differently. */
  DateEvidence(String pattern) {
    order =
        pattern.matches("[^dM]*[yu].*")
            ? FieldOrder.YEAR_FIRST
            : pattern.indexOf('d') < pattern.indexOf('M')
                ? FieldOrder.DAY_FIRST
                : FieldOrder.MONTH_FIRST;
    ownersFormat =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern.replace('y', 'u'))
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  @Override
  boolean fits(String text) {
    if (DateShapes.isIso(text)) {
      dates = true;
      local = true;
      times |= text.length() > "2000-01-01".length();
      return true;
    }
    boolean fits =
        text.length() <= MAX_LENGTH
            && (ownersFormat != null || DateShapes.mayBeDate(text))
            && parsed(text) != null;
    rewritten |= fits;
    return fits;
  }

  @Override
  public String standard(String text) {
    return !rewritten || DateShapes.isIso(text) ? text : requireNonNull(parsed(text));
  }

  /** Dates repeat, and parsing one takes far longer than finding it again. */
  private @Nullable String parsed(String text) {
    if (known.size() > MAX_KNOWN) {
      known.clear();
    }
    return known.computeIfAbsent(text, this::parse);
  }

  private @Nullable String parse(String text) {
    try {
      Matcher parts = DATE.matcher(text);
      if (parts.matches()) {
        String date = date(parts).toString();
        String time = parts.group("hour") == null ? "" : " " + time(parts);
        dates = true;
        local |= time.isEmpty();
        return date + time;
      }
      // 12:30 could be a score, a ratio or minutes and seconds.
      if (parts.usePattern(TIME_ALONE).matches()
          && parts.group("zone") == null
          && (parts.group("second") != null || parts.group("half") != null)) {
        String time = time(parts);
        timesAlone = true;
        return time;
      }
      return ownersFormat == null ? null : owners(ownersFormat.parse(text));
    } catch (DateTimeException | NumberFormatException e) {
      return null;
    }
  }

  private String owners(TemporalAccessor parsed) {
    LocalDate date = LocalDate.from(parsed);
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (parsed.query(TemporalQueries.zone()) != null) {
      throw new DateTimeException("The zone would be lost.");
    }
    dates = true;
    local = true;
    times |= time != null;
    nanoseconds |= time != null && time.toNanoOfDay() % 1000 != 0;
    return time == null
        ? date.toString()
        : date + " " + time.format(DateTimeFormatter.ISO_LOCAL_TIME);
  }

  private LocalDate date(Matcher parts) {
    String a = parts.group("a");
    String b = parts.group("b");
    String c = parts.group("c");
    if (isWord(a)) {
      return date(c, a, b);
    }
    if (isWord(b)) {
      return a.length() == 4 ? date(a, b, c) : date(c, b, a);
    }
    String separator = parts.group("first");
    // Not 1 2 30, nor a version such as 1.2.10.
    if (!separator.equals(parts.group("between"))
        || separator.isBlank()
        || (separator.equals(".") && a.length() + b.length() + c.length() < 6)) {
      throw new DateTimeException("Not a date.");
    }
    if (a.length() == 4) {
      return date(a, b, c);
    }
    LocalDate date =
        switch (order) {
          case DAY_FIRST -> date(c, b, a);
          case MONTH_FIRST -> date(c, a, b);
          // Unless the owner says so, only 25-01-31 is ever taken to start with its year.
          case YEAR_FIRST -> date(separator.equals("-") || ownersFormat != null ? a : "", b, c);
        };
    ordered = true;
    return date;
  }

  private LocalDate date(String year, String month, String day) {
    int number = Integer.parseInt(year);
    if (year.length() % 2 != 0 || day.length() > 2 || (year.length() == 4 && number == 0)) {
      throw new DateTimeException("Not a date.");
    }
    LocalDate date =
        LocalDate.of(
            year.length() == 4
                ? number
                : FIRST_SHORT_YEAR + Math.floorMod(number - FIRST_SHORT_YEAR, 100),
            isWord(month) ? monthNamed(month) : Integer.parseInt(month),
            Integer.parseInt(day));
    shortYears |= year.length() == 2;
    return date;
  }

  private static int monthNamed(String word) {
    return Stream.of(Month.values())
        .filter(month -> month.name().regionMatches(true, 0, word, 0, word.length()))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  private static boolean isWord(String part) {
    return Character.isLetter(part.charAt(0));
  }

  private String time(Matcher parts) {
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    int second = Integer.parseInt(Objects.requireNonNullElse(parts.group("second"), "0"));
    String minutes = LocalTime.of(hour, Integer.parseInt(parts.group("minute")), second).toString();
    String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
    String zone = parts.group("zone");
    times = true;
    local |= zone == null;
    zoned |= zone != null;
    nanoseconds |=
        fraction.length() > MICROSECOND_DIGITS
            && Integer.parseInt(fraction.substring(MICROSECOND_DIGITS)) > 0;
    return minutes
        + (second == 0 ? ":00" : "")
        + (fraction.isEmpty() ? "" : "." + fraction)
        + (zone == null ? "" : isWord(zone) ? "+00" : zone);
  }

  @Override
  public String type() {
    if ((timesAlone && dates) || (zoned && local) || (nanoseconds && (zoned || timesAlone))) {
      return DataColumn.TEXT;
    }
    return timesAlone
        ? "TIME"
        : zoned ? "TIMESTAMPTZ" : nanoseconds ? "TIMESTAMP_NS" : times ? "TIMESTAMP" : "DATE";
  }

  @Override
  String note() {
    if (type().equals(DataColumn.TEXT)) {
      return "text, as no one type holds all of its dates, times and zones";
    }
    return Stream.of(
            ordered ? order.name().toLowerCase(Locale.ROOT).replace('_', ' ') : "",
            shortYears
                ? "two-digit years read as " + FIRST_SHORT_YEAR + " to " + (FIRST_SHORT_YEAR + 99)
                : "",
            zoned ? "shown in UTC" : "")
        .filter(part -> !part.isEmpty())
        .collect(joining(", "));
  }

  @Override
  boolean dependsOnConvention() {
    return ordered;
  }
}
