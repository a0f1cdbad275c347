package dev.porthole.render.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Value;
import dev.porthole.render.Csv;
import dev.porthole.text.Wording;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A CSV file that is safe to open in a spreadsheet, unless it is asked for raw. */
final class CsvWriter implements RowWriter {
  /** What starts a formula, also in full width and after blanks that an import may trim. */
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\p{Z}\\p{C}]*+[-=+@－＝＋＠]");

  private static final Pattern DIGITS = Pattern.compile("[+-]?\\d++(\\.\\d++)?");

  private final Csv csv;
  private final ColumnNotes changes;
  private final Matcher digits = DIGITS.matcher("");
  private final boolean raw;
  private final ExportValueFormatter whole = new ExportValueFormatter();
  private final Matcher formula = FORMULA.matcher("");
  private long guarded;

  CsvWriter(OutputStream out, List<String> columns, boolean raw) throws IOException {
    this.raw = raw;
    changes = new ColumnNotes(columns);
    Writer text = new OutputStreamWriter(out, UTF_8);
    // Without a byte order mark, Excel reads the file in the system's legacy code page.
    text.write(raw ? "" : "\ufeff");
    csv = new Csv(text);
    csv.write(columns.stream().map(this::guard).toList());
  }

  @Override
  public void write(List<Value> row) {
    List<@Nullable String> fields = new ArrayList<>(row.size());
    for (Value value : row) {
      String field = value instanceof Value.Null ? null : whole.of(value);
      String written = field != null && value instanceof Value.Text ? guard(field) : field;
      // A REAL's last digits are noise, and nearly every sum has some.
      if (!raw && written != null && !(value instanceof Value.Real)) {
        countLostDigits(written, fields.size());
      }
      fields.add(written);
    }
    csv.write(fields);
  }

  private void countLostDigits(String field, int column) {
    if (field.length() > 1
        && field.charAt(0) == '0'
        && field.charAt(1) != '.'
        && digits.reset(field).matches()) {
      changes.count(ColumnNotes.CellChange.LEADING_ZEROS, column);
    }
    if (field.length() > ColumnNotes.MAX_DIGITS
        && digits.reset(field).matches()
        && ColumnNotes.hasTooManyDigits(field)) {
      changes.count(ColumnNotes.CellChange.LONG_NUMBER, column);
    }
  }

  private String guard(String text) {
    if (raw || !formula.reset(text).lookingAt()) {
      return text;
    }
    guarded++;
    return "'" + text;
  }

  @Override
  public void finish() {
    csv.close();
  }

  @Override
  public List<String> notes() {
    List<String> notes =
        whole.notes(
            guarded,
            Wording.count(guarded, "text")
                + " that a spreadsheet would run as a formula got a leading '. For text as stored,"
                + " use raw=true or .xlsx.");
    notes.addAll(changes.notes());
    return notes;
  }
}
