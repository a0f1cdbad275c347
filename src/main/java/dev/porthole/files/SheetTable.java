package dev.porthole.files;

import dev.porthole.text.Wording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook. Its cells are written as text, and typed as a CSV file's are. */
final class SheetTable extends GridTable {
  /** What a cell's format says about its number. */
  private enum NumberFormat {
    PLAIN,
    DATE,
    TIME,
    DURATION,
    ZERO_PADDED
  }

  private static final long DAY_MILLIS = 86_400_000;
  private static final double LAST_DAY = 2_958_466;

  /** Excel counts a 29 February 1900, which did not exist, as day 60. */
  private static final int AFTER_FALSE_LEAP_DAY = 61;

  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final Sheet sheet;
  private final boolean from1904;
  private final Map<Integer, NumberFormat> formats = new HashMap<>();
  private long uncalculated;
  private long hidden;

  SheetTable(Sheet sheet, boolean from1904, ReadOptions options) {
    // Number cells are written here with a point, so no column's text may suggest a comma.
    super(new ReadOptions(null, null, '.', options.dateFormat(), options.headerRow()));
    this.sheet = sheet;
    this.from1904 = from1904;
  }

  @Override
  boolean readRows(Consumer<GridRow> rows) {
    uncalculated = 0;
    hidden = 0;
    try (Stream<Row> stream = sheet.openStream()) {
      long number = 0;
      for (Iterator<Row> each = stream.iterator(); each.hasNext(); ) {
        Row row = each.next();
        if (row.getRowNum() > ++number) {
          rows.accept(new GridRow(number, new String[0]));
          number = row.getRowNum();
        }
        GridRow cells = new GridRow(number, row.stream().map(this::text).toArray(String[]::new));
        hidden += row.isHidden() && cells.width() > 0 ? 1 : 0;
        rows.accept(cells);
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String text(@Nullable Cell cell) {
    if (cell == null) {
      return "";
    }
    return switch (cell.getValue()) {
      case null -> {
        uncalculated += cell.getType() == CellType.FORMULA && cell.getRawValue() == null ? 1 : 0;
        yield Objects.requireNonNullElse(cell.getRawValue(), "");
      }
      case BigDecimal number -> number(cell, number);
      case String text when text.contains("_x") ->
          ESCAPE
              .matcher(text)
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(found.group(1), 16))));
      case Object other -> other.toString();
    };
  }

  private String number(Cell cell, BigDecimal stored) {
    Integer id = cell.getDataFormatId();
    String code = Objects.requireNonNullElse(cell.getDataFormatString(), "");
    NumberFormat format =
        id == null ? NumberFormat.PLAIN : formats.computeIfAbsent(id, _ -> format(id, code));
    double value = stored.doubleValue();
    // Excel writes 1.1 as 1.1000000000000001.
    BigDecimal meant =
        (stored.scale() == 0 || !Double.isFinite(value))
            ? stored
            : BigDecimal.valueOf(value).stripTrailingZeros();
    String digits = Math.abs(meant.scale()) > 20 ? meant.toString() : meant.toPlainString();
    if (value < 0 || (value >= LAST_DAY && format != NumberFormat.ZERO_PADDED)) {
      return digits;
    }
    long millis = Math.round(value * DAY_MILLIS);
    return switch (format) {
      case PLAIN -> digits;
      case ZERO_PADDED ->
          digits.contains(".")
              ? digits
              : "0".repeat(Math.max(0, code.length() - digits.length())) + digits;
      case DURATION -> clock(millis);
      case TIME -> value < 1 ? clock(millis) : date(millis);
      case DATE -> date(millis);
    };
  }

  private String date(long millis) {
    LocalDate start =
        from1904
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, millis < AFTER_FALSE_LEAP_DAY * DAY_MILLIS ? 31 : 30);
    return start.plusDays(millis / DAY_MILLIS)
        + (millis % DAY_MILLIS == 0 ? "" : " " + clock(millis % DAY_MILLIS));
  }

  private static String clock(long millis) {
    Duration time = Duration.ofMillis(millis);
    return String.format(
            Locale.ROOT,
            "%02d:%02d:%02d",
            time.toHours(),
            time.toMinutesPart(),
            time.toSecondsPart())
        + (time.toMillisPart() == 0
            ? ""
            : String.format(Locale.ROOT, ".%03d", time.toMillisPart()));
  }

  private static NumberFormat format(int id, String code) {
    // Built-in East Asian date formats have a number and no code.
    if (code.isEmpty()) {
      return (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
          ? NumberFormat.DATE
          : NumberFormat.PLAIN;
    }
    String fields =
        code.replaceAll("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|(?i:general)", "")
            .toLowerCase(Locale.ROOT);
    if (code.matches("00+")) {
      return NumberFormat.ZERO_PADDED;
    } else if (fields.contains("[")) {
      return NumberFormat.DURATION;
    } else if (fields.matches(".*[dy].*")) {
      return NumberFormat.DATE;
    }
    return fields.matches(".*[hs].*")
        ? NumberFormat.TIME
        : fields.contains("m") ? NumberFormat.DATE : NumberFormat.PLAIN;
  }

  @Override
  boolean pointByDefault() {
    return true;
  }

  @Override
  List<String> sourceNotes() {
    List<String> notes = new ArrayList<>();
    if (uncalculated > 0) {
      notes.add(
          Wording.count(uncalculated, "formula")
              + " with no saved result read as NULL (save the workbook in a spreadsheet)");
    }
    if (hidden > 0) {
      notes.add(Wording.count(hidden, "hidden row") + " included");
    }
    return notes;
  }
}
