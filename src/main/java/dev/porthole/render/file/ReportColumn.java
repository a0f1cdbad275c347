package dev.porthole.render.file;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.render.IsoTime;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;

/** How a report shows a column, judged by all of its values. */
final class ReportColumn {
  /** Excel takes 1900 for a leap year, so spreadsheets disagree about earlier days. */
  private static final LocalDateTime FIRST_TIME = LocalDate.of(1900, 3, 1).atStartOfDay();

  private static final int LAST_YEAR = 9999;
  private static final int MAX_FIXED_DECIMALS = 4;

  /** From here on, a spreadsheet's own format shows an exponent. */
  private static final int LONG_INTEGER = 12;

  private static final int LONGEST_FIXED = 20;

  /** Leaves out the noise that adding floating-point numbers makes. */
  private static final MathContext SHOWN = new MathContext(14);

  private static final int FILTER_BUTTON = 3;

  private final Optional<Boolean> temporal;
  private long dates;
  private long others;
  private String dateFormat = "yyyy-mm-dd";
  private int textWidth;
  private int units;
  private int decimals;

  /** See {@link Rows#isTemporal}. */
  ReportColumn(Optional<Boolean> temporal) {
    this.temporal = temporal;
  }

  void see(Value value) {
    switch (value) {
      case Value.Null _ -> {
        return;
      }
      case Value.Text text -> {
        textWidth = Math.max(textWidth, widthOf(text.value()));
        if (temporal.orElse(true) && seeDate(text.value())) {
          dates++;
          return;
        }
      }
      case Value.Blob blob ->
          textWidth = (int) Math.max(textWidth, Math.min(SheetWriter.WIDEST, 2 * blob.size()));
      case Value.Int _ -> units = Math.max(units, value.asText().length());
      case Value.Decimal(String digits)
          when Character.isDigit(digits.charAt(digits.length() - 1)) ->
          seeNumber(new BigDecimal(digits));
      case Value.Real(double number) when Double.isFinite(number) -> {
        BigDecimal shown = BigDecimal.valueOf(number).round(SHOWN).stripTrailingZeros();
        seeNumber(shown.scale() == 1 ? shown.setScale(2) : shown);
      }
      case Value.Real _, Value.Decimal _, Value.Bool _ -> {}
    }
    others++;
  }

  private void seeNumber(BigDecimal number) {
    units = Math.max(units, number.precision() - number.scale() + (number.signum() < 0 ? 1 : 0));
    decimals = Math.max(decimals, number.scale());
  }

  private boolean seeDate(String text) {
    LocalDateTime time = dayOrTime(text).orElse(null);
    if (time != null && time.get(ChronoField.MILLI_OF_SECOND) > 0) {
      dateFormat = "yyyy-mm-dd hh:mm:ss.000";
    } else if (time != null
        && time.toLocalTime().toSecondOfDay() > 0
        && !dateFormat.contains(":")) {
      dateFormat = "yyyy-mm-dd hh:mm:ss";
    }
    return time != null;
  }

  /**
   * An engine gives a typed column in one time zone, in which it also cuts days and months. Stored
   * text may mix offsets, and then sorts only in UTC.
   */
  boolean keepsClockTime() {
    return temporal.isPresent();
  }

  /** A month alone, such as 2025-03, names no day and may be a code. */
  private Optional<LocalDateTime> dayOrTime(String text) {
    return text.length() < "yyyy-mm-dd".length()
        ? Optional.empty()
        : IsoTime.parse(text)
            .map(time -> keepsClockTime() ? time : time.withOffsetSameInstant(ZoneOffset.UTC))
            .map(OffsetDateTime::toLocalDateTime);
  }

  /** The time for a date cell, unless no cell can hold it. */
  Optional<LocalDateTime> cellTime(String text) {
    return dayOrTime(text)
        .filter(time -> !time.isBefore(FIRST_TIME) && time.getYear() <= LAST_YEAR);
  }

  /** Characters from the East Asian scripts on take two places. */
  private static int widthOf(String text) {
    int width = 0;
    for (int at = 0; at < text.length() && width < SheetWriter.WIDEST; at++) {
      width += text.charAt(at) >= 0x2e80 ? 2 : 1;
    }
    return width;
  }

  boolean holdsDates() {
    return temporal.orElse(dates > 0 && others == 0);
  }

  /** How many values keep a column that is mostly dates from being dates. */
  long strays() {
    return !holdsDates() && dates >= others ? others : 0;
  }

  /** Empty for the spreadsheet's own. Integers get no separators, as they may be years or ids. */
  String format() {
    if (holdsDates()) {
      return dateFormat;
    }
    if (decimals > MAX_FIXED_DECIMALS || units > LONGEST_FIXED) {
      return "";
    }
    return decimals > 0 ? "#,##0." + "0".repeat(decimals) : units >= LONG_INTEGER ? "0" : "";
  }

  int width(String heading) {
    int number = decimals == 0 ? units : units + units / 3 + 1 + Math.min(decimals, 9);
    int values = holdsDates() ? dateFormat.length() : Math.max(textWidth, number);
    return Math.clamp(
        Math.max(values, widthOf(heading) + FILTER_BUTTON) + 2L,
        SheetWriter.NARROWEST,
        SheetWriter.WIDEST);
  }
}
