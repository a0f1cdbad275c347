package dev.porthole.render.file;

import dev.porthole.render.Cells;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Counts the values that a spreadsheet holds otherwise than the database, and words a note on each
 * kind.
 */
final class ColumnNotes {
  /** A way in which a value differs. Its text takes the count and the columns. */
  enum CellChange {
    ROUNDED(
        "A spreadsheet keeps 15 digits of a number, and so rounds %s. Use round() to choose the"
            + " digits, or .csv to keep all."),
    LONG_NUMBER(
        "A spreadsheet that opens this file will round numbers of over 15 digits: %s. Use .xlsx for"
            + " people."),
    LEADING_ZEROS(
        "A spreadsheet that opens this file will drop leading zeros: %s. Use .xlsx for people."),
    IN_UTC("A date cell has no time zone, so times with an offset are in UTC: %s."),
    CLOCK_TIME(
        "A date cell has no time zone, so the offset is dropped from %s. They are in the database"
            + " session's time zone; AT TIME ZONE chooses another."),
    FINE_TIME("A date cell keeps milliseconds, so finer digits are cut from %s."),
    DATE_AS_TEXT("Dates before 1900-03-01 or after 9999 have no date cell, and are text: %s.");

    private final String text;

    CellChange(String text) {
      this.text = text;
    }
  }

  /** The digits that a spreadsheet keeps. */
  static final int MAX_DIGITS = 15;

  private static final int MAX_NAMED = 5;

  private final List<String> columns;
  private final Map<CellChange, long[]> counts = new EnumMap<>(CellChange.class);

  ColumnNotes(List<String> columns) {
    this.columns = columns;
  }

  void count(CellChange change, int column) {
    counts.computeIfAbsent(change, _ -> new long[columns.size()])[column]++;
  }

  /** Whether a number, as text, has more digits than that between its first and last above zero. */
  static boolean hasTooManyDigits(String number) {
    int digits = 0;
    for (int at = 0;
        at < number.length() && Character.toLowerCase(number.charAt(at)) != 'e';
        at++) {
      char digit = number.charAt(at);
      if (digit >= '0'
          && digit <= '9'
          && (digits > 0 || digit != '0')
          && ++digits > MAX_DIGITS
          && digit != '0') {
        return true;
      }
    }
    return false;
  }

  String name(int column) {
    return Cells.oneLine(Wording.excerpt(columns.get(column), 60));
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    counts.forEach(
        (change, each) -> {
          List<String> names =
              IntStream.range(0, each.length)
                  .filter(at -> each[at] > 0)
                  .mapToObj(this::name)
                  .toList();
          notes.add(
              change.text.formatted(
                  Wording.count(Arrays.stream(each).sum(), "value")
                      + " in "
                      + Wording.some(names, MAX_NAMED)));
        });
    return notes;
  }
}
