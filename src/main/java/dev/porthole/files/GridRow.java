package dev.porthole.files;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row of a sheet or a record of delimited text, with its number in the file. */
final class GridRow {
  /** What a cell looks like, which tells a heading or a remark from data. */
  enum CellKind {
    /** Empty, or a word for a missing value. */
    MISSING,
    NUMBER,
    DATE,
    BOOLEAN,
    TEXT
  }

  private static final Pattern MISSING =
      Pattern.compile("(?i)|#?n/?a|nan|null|none|\\\\N|[-.?–]{1,3}");
  private static final Pattern NUMBER =
      Pattern.compile(
          "[-+(\u2212$€£¥₹ ]{0,3}[.,]?\\d[\\d.,'’\\h]{0,60}+(?:[eE][-+]?\\d+)?[-%$€£)]?");

  final long number;
  final String[] cells;

  /** Whether an empty row comes before it. */
  boolean afterGap;

  GridRow(long number, String[] cells) {
    this.number = number;
    this.cells = cells;
  }

  /** Trimmed, and empty beyond the row's end. */
  String cell(int column) {
    return column < cells.length ? ColumnEvidence.trimmed(cells[column]) : "";
  }

  /** The first cell that holds something, or nothing if the row is empty. */
  String label() {
    for (int column = 0; column < cells.length; column++) {
      if (!cell(column).isEmpty()) {
        return cell(column);
      }
    }
    return "";
  }

  /** Up to its last cell that holds something. */
  int width() {
    int width = cells.length;
    while (width > 0 && cells[width - 1].isEmpty()) {
      width--;
    }
    return width;
  }

  int filled() {
    return (int) texts().count();
  }

  Stream<String> texts() {
    return IntStream.range(0, cells.length).mapToObj(this::cell).filter(text -> !text.isEmpty());
  }

  CellKind kind(int column) {
    return kind(cell(column));
  }

  static CellKind kind(String text) {
    if (MISSING.matcher(text).matches()) {
      return CellKind.MISSING;
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return CellKind.BOOLEAN;
    } else if (new DateEvidence(DateEvidence.FieldOrder.DAY_FIRST).fits(text)
        || new DateEvidence(DateEvidence.FieldOrder.MONTH_FIRST).fits(text)) {
      return CellKind.DATE;
    }
    return NUMBER.matcher(text).matches() ? CellKind.NUMBER : CellKind.TEXT;
  }

  /** Such as {@code rows 1-3 ('Sales for 2025')}. */
  static String describe(List<GridRow> rows) {
    String text =
        TypeEvidence.quoted(rows.stream().flatMap(GridRow::texts).limit(20).collect(joining(" ")));
    return rows.size() == 1
        ? "row %d (%s)".formatted(rows.getFirst().number, text)
        : "rows %d-%d (%s)".formatted(rows.getFirst().number, rows.getLast().number, text);
  }
}
