package dev.porthole.render.file;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import dev.porthole.text.Wording;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** A workbook of one sheet, in which text is never a formula and no number loses a digit. */
final class WorkbookWriter implements RowWriter {
  private static final int MAX_ROWS = 1_048_575;
  private static final int MAX_CELL_LENGTH = 32_767;
  private static final int MAX_DIGITS = 15;
  private static final int MAX_DECIMALS = 300;
  private static final long MAX_INTEGER = 999_999_999_999_999L;
  private static final int HELD_CHARACTERS = 200_000;
  private static final int NARROWEST = 9;
  private static final int WIDEST = 60;
  private static final String ALTERNATIVE = " Export to .csv or .jsonl, which have no such limit.";

  /** What XML cannot hold, and an underscore that would read as the start of its escape. */
  private static final Pattern ESCAPED =
      Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\ufffe\\uffff]|_(?=x\\p{XDigit}{4})");

  private final Workbook book;
  private final Worksheet sheet;
  private final List<String> columns;
  private final ExportValueFormatter whole = new ExportValueFormatter();

  private final int[] widths;
  private int row;
  private int held;
  private long numbersAsText;

  WorkbookWriter(OutputStream out, List<String> columns) {
    this.columns = columns;
    widths = new int[columns.size()];
    book = new Workbook(out, "Porthole", null);
    book.setCompressionLevel(1);
    sheet = book.newWorksheet("Result");
    sheet.freezePane(0, 1);
    for (int column = 0; column < columns.size(); column++) {
      put(column, new Value.Text(columns.get(column)));
      sheet.style(0, column).bold().set();
    }
  }

  @Override
  public void write(List<Value> values) throws IOException {
    if (++row > MAX_ROWS) {
      throw Failure.tooLarge(
          "a workbook holds %s below its heading, and the result has more.%s"
              .formatted(Wording.count(MAX_ROWS, "row"), ALTERNATIVE));
    }
    for (int column = 0; column < values.size(); column++) {
      put(column, values.get(column));
    }
    if (held > HELD_CHARACTERS) {
      held = 0;
      sheet.flush();
    }
  }

  private void put(int column, Value value) {
    String text = whole.of(value);
    switch (value) {
      case Value.Null _ -> {}
      case Value.Bool(boolean truth) -> sheet.value(row, column, truth);
      case Value.Int(long number) when number >= -MAX_INTEGER && number <= MAX_INTEGER ->
          sheet.value(row, column, number);
      case Value.Real(double number) when Double.isFinite(number) ->
          sheet.value(row, column, number);
      case Value.Decimal(String digits) when fits(digits) ->
          sheet.value(row, column, new BigDecimal(digits));
      case Value.Int _, Value.Real _, Value.Decimal _ -> {
        numbersAsText++;
        putText(column, text);
      }
      case Value.Text _, Value.Blob _ -> putText(column, text);
    }
    held += text.length() + NARROWEST;
    // Widths are written with the first rows, so only those count.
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
                  Cells.plain(new Value.Text(columns.get(column)).cut(WIDEST)),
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
    book.finish();
  }

  @Override
  public List<String> notes() {
    return whole.notes(
        numbersAsText,
        "Numbers that a spreadsheet cannot hold exactly are written as text ("
            + Wording.count(numbersAsText)
            + ").");
  }
}
