package dev.porthole.render.file;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.render.IsoTime;
import dev.porthole.text.Wording;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** A workbook's sheet, in which text is never a formula and no digit is lost without a note. */
final class SheetWriter implements RowWriter {
  private static final int MAX_ROWS = 1_048_575;
  private static final int MAX_CELL_LENGTH = 32_767;
  private static final int MAX_COLUMNS = 16_384;
  private static final int MAX_DIGITS = ColumnNotes.MAX_DIGITS;
  private static final int MAX_DECIMALS = 300;
  private static final long MAX_INTEGER = 999_999_999_999_999L;
  private static final int HELD_CHARACTERS = 200_000;
  static final int NARROWEST = 9;
  static final int WIDEST = 60;
  private static final LocalDateTime DAY_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();
  private static final String ALTERNATIVE = " Export to .csv or .jsonl, which have no such limit.";

  /** What XML cannot hold, and an underscore that would read as the start of its escape. */
  private static final Pattern ESCAPED =
      Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\ufffe\\uffff]|_(?=x\\p{XDigit}{4})");

  private final Worksheet sheet;
  private final ExportValueFormatter whole = new ExportValueFormatter();
  private final ColumnNotes changes;

  /** One for each column in a report, and none in a plain export. */
  private final List<ReportColumn> styles;

  private final int[] widths;
  private int row;
  private int held;
  private int formatted;
  private long numbersAsText;

  /** The only sheet of a plain export. Finishing it finishes its workbook. */
  SheetWriter(OutputStream out, List<String> columns) {
    this(workbook(out).newWorksheet("Result"), columns, List.of());
  }

  SheetWriter(Worksheet sheet, List<String> columns, List<ReportColumn> styles) {
    if (columns.size() > MAX_COLUMNS) {
      throw Failure.tooLarge(
          "a sheet holds %s.%s".formatted(Wording.count(MAX_COLUMNS, "column"), ALTERNATIVE));
    }
    this.sheet = sheet;
    this.styles = styles;
    changes = new ColumnNotes(columns);
    widths = new int[columns.size()];
    sheet.freezePane(0, 1);
    for (int column = 0; column < columns.size(); column++) {
      putText(column, columns.get(column));
      sheet.style(0, column).bold().set();
      if (styles.isEmpty()) {
        fit(column, columns.get(column));
      } else {
        sheet.style(0, column).fillColor("E7ECF2").set();
        sheet.width(column, styles.get(column).width(columns.get(column)));
      }
    }
  }

  static Workbook workbook(OutputStream out) {
    Workbook book = new Workbook(out, "Porthole", null);
    book.setCompressionLevel(1);
    return book;
  }

  static void requireRoom(int row) {
    if (row > MAX_ROWS) {
      throw Failure.tooLarge(
          "a workbook holds %s below its heading, and the result has more.%s"
              .formatted(Wording.count(MAX_ROWS, "row"), ALTERNATIVE));
    }
  }

  @Override
  public void write(List<Value> values) throws IOException {
    requireRoom(++row);
    for (int column = 0; column < values.size(); column++) {
      Value value = values.get(column);
      String text = whole.of(value);
      held += text.length() + NARROWEST;
      if (styles.isEmpty()) {
        put(column, value, text);
        fit(column, text);
      } else {
        putStyled(column, value, text);
      }
    }
    if (held > HELD_CHARACTERS) {
      held = 0;
      formatHeldRows();
      sheet.flush();
    }
  }

  /** Formats the rows since the last flush, a column at a time: a cell at a time is slow. */
  void formatHeldRows() {
    for (int column = 0; column < styles.size() && formatted < row; column++) {
      String format = styles.get(column).format();
      if (!format.isEmpty()) {
        sheet.range(formatted + 1, column, row, column).style().format(format).set();
      }
    }
    formatted = row;
  }

  private void putStyled(int column, Value value, String text) {
    ReportColumn style = styles.get(column);
    if (value instanceof Value.Text && style.holdsDates()) {
      putDate(column, text, style);
      return;
    }
    // A server's averages and quotients have more digits than anyone wants, and must still add up.
    boolean rounds = value instanceof Value.Decimal && !fits(text) && isFraction(text);
    put(column, rounds ? new Value.Real(Double.parseDouble(text)) : value, text);
  }

  private static boolean isFraction(String digits) {
    int point = digits.indexOf('.');
    return point >= 0
        && point - (digits.startsWith("-") ? 1 : 0) < MAX_DIGITS
        && digits.length() <= MAX_DECIMALS;
  }

  private void putDate(int column, String text, ReportColumn style) {
    LocalDateTime time = style.cellTime(text).orElse(null);
    if (time == null) {
      changes.count(ColumnNotes.CellChange.DATE_AS_TEXT, column);
      putText(column, text);
      return;
    }
    if (IsoTime.hasOffset(text)) {
      changes.count(
          style.keepsClockTime()
              ? ColumnNotes.CellChange.CLOCK_TIME
              : ColumnNotes.CellChange.IN_UTC,
          column);
    }
    if (time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 != 0) {
      changes.count(ColumnNotes.CellChange.FINE_TIME, column);
    }
    long millis = ChronoUnit.MILLIS.between(DAY_ZERO, time);
    sheet.value(row, column, millis / (double) Duration.ofDays(1).toMillis());
  }

  private void put(int column, Value value, String text) {
    switch (value) {
      case Value.Null _ -> {}
      case Value.Bool(boolean truth) -> sheet.value(row, column, truth);
      case Value.Int(long number) when number >= -MAX_INTEGER && number <= MAX_INTEGER ->
          sheet.value(row, column, number);
      case Value.Real(double number) when Double.isFinite(number) -> {
        if (ColumnNotes.hasTooManyDigits(text)) {
          changes.count(ColumnNotes.CellChange.ROUNDED, column);
        }
        sheet.value(row, column, number);
      }
      case Value.Decimal(String digits) when fits(digits) ->
          sheet.value(row, column, new BigDecimal(digits));
      case Value.Int _, Value.Real _, Value.Decimal _ -> {
        numbersAsText++;
        putText(column, text);
      }
      case Value.Text _, Value.Blob _ -> putText(column, text);
    }
  }

  /** Widths are written with the first rows, so only those count. */
  private void fit(int column, String text) {
    int width = Math.clamp(text.length() + 2L, NARROWEST, WIDEST);
    if (width > widths[column]) {
      widths[column] = width;
      sheet.width(column, width);
    }
  }

  /** Whether a decimal, which may also be NaN or infinite, survives as a spreadsheet's number. */
  private static boolean fits(String digits) {
    if (!Character.isDigit(digits.charAt(digits.length() - 1))) {
      return false;
    }
    BigDecimal number = new BigDecimal(digits).stripTrailingZeros();
    return number.precision() <= MAX_DIGITS
        && number.precision() - number.scale() <= MAX_DIGITS
        && number.scale() <= MAX_DECIMALS;
  }

  /** Inline, since shared strings stay in memory to the end. Only a run keeps its edge spaces. */
  private void putText(int column, String text) {
    if (text.length() > MAX_CELL_LENGTH) {
      throw Failure.tooLarge(
          "a workbook's cell holds %s, and row %s has %s in %s.%s"
              .formatted(
                  Wording.count(MAX_CELL_LENGTH, "character"),
                  Wording.count(row),
                  Wording.count(text.length()),
                  changes.name(column),
                  ALTERNATIVE));
    }
    if (isPlain(text)) {
      sheet.inlineString(row, column, text);
    } else {
      String safe =
          ESCAPED
              .matcher(text)
              .replaceAll(match -> "_x%04X_".formatted((int) match.group().charAt(0)));
      sheet.inlineString(row, column, RichText.builder().run(safe).end().build());
    }
  }

  private static boolean isPlain(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) < ' ' || text.charAt(at) >= 0xfffe) {
        return false;
      }
    }
    return !text.startsWith(" ") && !text.endsWith(" ") && !text.contains("_x");
  }

  @Override
  public void finish() throws IOException {
    sheet.getWorkbook().finish();
  }

  @Override
  public List<String> notes() {
    List<String> notes =
        whole.notes(
            numbersAsText,
            "Numbers that a spreadsheet cannot hold exactly are written as text ("
                + Wording.count(numbersAsText)
                + ").");
    notes.addAll(changes.notes());
    return notes;
  }
}
