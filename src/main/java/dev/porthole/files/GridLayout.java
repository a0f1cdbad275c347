package dev.porthole.files;

import static java.util.stream.Collectors.toSet;

import dev.porthole.files.GridRow.CellKind;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the header and the remarks of a table, by how they differ from its first rows. */
final class GridLayout {
  static final int SAMPLE_ROWS = ReadOptions.MAX_HEADER_ROW + 20;
  private static final int MAX_TITLE_ROWS = 60;
  private static final int TYPED_ROWS = 60;
  private static final int MAX_HEADER_ROWS = 3;

  /** More full rows than this above a better header are a table of their own, and are kept. */
  private static final int MAX_PREAMBLE_ROWS = 12;

  private static final Pattern YEAR = Pattern.compile("(?:1[89]|2[01])\\d\\d");
  private static final Pattern REMARK =
      Pattern.compile(
          "(?is)(?:[*#©†]|```|(?:sources?|notes?|quelle|generated|printed|exported)\\b|\\(\\d+"
              + " row).*");
  private static final Pattern UNIT = Pattern.compile("[(\\[].*[)\\]]|\\S{1,4}|\\S{1,4}/\\S{1,4}");
  private static final Pattern SENTENCE = Pattern.compile("(?s)(?:\\S++\\s++){4}.*");

  private final List<GridRow> rows;
  private final List<GridRow> body;
  private final int usualFilled;

  /** Each column's kind, where nearly all of its values are of one that is not text. */
  private final Map<Integer, CellKind> kinds = new HashMap<>();

  private final int header;
  private final int firstData;
  private final Set<String> repeatedHeadings;

  /** From the first rows that are not empty. */
  GridLayout(List<GridRow> rows, @Nullable Integer ownersHeader) {
    this.rows = rows;
    int[] filled = rows.stream().mapToInt(GridRow::filled).sorted().toArray();
    usualFilled = filled.length == 0 ? 0 : filled[filled.length / 2];
    List<GridRow> full = rows.stream().filter(this::isFull).toList();
    body = full.subList(Math.min(full.size(), Math.max(1, full.size() - TYPED_ROWS)), full.size());
    findKinds();
    if (ownersHeader == null) {
      int start = start();
      header = findHeader(start);
      firstData = header >= 0 ? header + 1 : start;
    } else {
      firstData = first(0, row -> row.number > ownersHeader);
      header = firstData > 0 && rows.get(firstData - 1).number == ownersHeader ? firstData - 1 : -1;
    }
    Set<String> seen = new HashSet<>();
    repeatedHeadings =
        header().stream().flatMap(GridRow::texts).filter(text -> !seen.add(text)).collect(toSet());
  }

  private void findKinds() {
    int width = body.stream().mapToInt(row -> row.cells.length).max().orElse(0);
    for (int column = 0; column < width; column++) {
      Map<CellKind, Integer> counts = new EnumMap<>(CellKind.class);
      for (GridRow row : body) {
        counts.merge(row.kind(column), 1, Integer::sum);
      }
      int present = body.size() - counts.getOrDefault(CellKind.MISSING, 0);
      for (CellKind kind : List.of(CellKind.NUMBER, CellKind.DATE, CellKind.BOOLEAN)) {
        if (counts.getOrDefault(kind, 0) * 2 > present) {
          kinds.put(column, kind);
        }
      }
    }
  }

  private boolean isFull(GridRow row) {
    return row.filled() >= Math.max(Math.min(2, usualFilled), usualFilled * 0.6);
  }

  /** The first row that is as full as the table's, or the first of some sparse data above that. */
  private int start() {
    int start = first(0, row -> isFull(row) && !isComment(row));
    if (start >= Math.min(rows.size(), MAX_TITLE_ROWS)) {
      return 0;
    }
    while (start > 0 && isData(rows.get(start)) && isData(rows.get(start - 1))) {
      start--;
    }
    return start;
  }

  /** A header may start with # too, but then it is as wide as the table, whose rows do not. */
  private boolean isComment(GridRow row) {
    int next = rows.indexOf(row) + 1;
    return row.label().startsWith("#")
        && next < rows.size()
        && !rows.getLast().label().startsWith("#")
        && (row.width() < usualFilled
            || row.width() > rows.get(next).cells.length
            || rows.get(next).label().startsWith("#"));
  }

  /** The row at the start, or a fuller one just above the data; -1 if the data starts at once. */
  private int findHeader(int start) {
    int data = first(start, this::isData);
    if (data == start) {
      // A header leaves cells empty where an index, or columns of notes, have no name.
      GridRow above = start == 0 || rows.get(start).afterGap ? null : rows.get(start - 1);
      return above != null && !isComment(above) && (above.filled() > 1 || above.cell(0).isEmpty())
          ? start - 1
          : -1;
    }
    // With no types to go by, only an empty row shows that what came before was a preamble.
    int end = data < rows.size() ? data : first(start + 1, row -> row.afterGap) + 1;
    if (end > rows.size()
        || rows.subList(start, end).stream().filter(this::isFull).count() > MAX_PREAMBLE_ROWS) {
      return start;
    }
    int best = start;
    for (int i = Math.max(start + 1, end - MAX_HEADER_ROWS); i < end; i++) {
      GridRow row = rows.get(i);
      boolean fits =
          data < rows.size()
              ? differing(row) > 0 || hasNumberedHeadings(row)
              : row.afterGap && rows.get(start).filled() < usualFilled;
      boolean fuller =
          rows.subList(start, i).stream().allMatch(above -> above.filled() < row.filled());
      if (fits
          && !isComment(row)
          && (fuller || (row.afterGap && i == start + 1 && i + 1 == data))) {
        best = i;
      }
    }
    return best;
  }

  private boolean isData(GridRow row) {
    return agreeing(row) > differing(row) && !hasNumberedHeadings(row);
  }

  /** Such as years over amounts, or 0, 1, 2 where a program numbered the columns. */
  private boolean hasNumberedHeadings(GridRow row) {
    List<Integer> columns =
        kinds.keySet().stream()
            .filter(column -> row.kind(column) == CellKind.NUMBER)
            .sorted()
            .toList();
    if (columns.isEmpty() || body.contains(row)) {
      return false;
    }
    boolean years =
        columns.stream()
            .allMatch(
                column ->
                    isYear(row, column)
                        && body.stream().filter(other -> isYear(other, column)).count() * 2
                            < body.size());
    boolean counted =
        columns.size() > 2
            && row.cell(columns.getFirst()).matches("[01]")
            && IntStream.range(1, columns.size())
                .allMatch(
                    i ->
                        row.cell(columns.get(i))
                            .equals(
                                Integer.toString(
                                    i + Integer.parseInt(row.cell(columns.getFirst())))))
            && (row.cell(0).isEmpty() || row.cell(0).equals("0"));
    return years || counted;
  }

  private static boolean isYear(GridRow row, int column) {
    return YEAR.matcher(row.cell(column)).matches();
  }

  private long agreeing(GridRow row) {
    return kinds.entrySet().stream()
        .filter(kind -> row.kind(kind.getKey()) == kind.getValue())
        .count();
  }

  /** How many of a row's cells are not of their column's kind. */
  long differing(GridRow row) {
    return kinds.keySet().stream().filter(column -> row.kind(column) != CellKind.MISSING).count()
        - agreeing(row);
  }

  private int first(int from, Predicate<GridRow> test) {
    return IntStream.range(from, rows.size())
        .filter(i -> test.test(rows.get(i)))
        .findFirst()
        .orElse(rows.size());
  }

  Optional<GridRow> header() {
    return header < 0 ? Optional.empty() : Optional.of(rows.get(header));
  }

  /** A column's heading. In a header of two rows, the upper adds to an empty or repeated one. */
  String heading(int column) {
    String own = header < 0 ? "" : rows.get(header).cell(column);
    if (header < 1 || rows.get(header).afterGap || rows.get(header - 1).filled() < 2) {
      return own;
    }
    GridRow upper = rows.get(header - 1);
    int group = column;
    while (!own.isEmpty() && group > 0 && upper.cell(group).isEmpty()) {
      group--;
    }
    return own.isEmpty() || repeatedHeadings.contains(own)
        ? (upper.cell(group) + " " + own).strip()
        : own;
  }

  List<GridRow> above() {
    return rows.subList(0, header < 0 ? firstData : header);
  }

  List<GridRow> data() {
    return rows.subList(firstData + units().size(), rows.size());
  }

  /** The row below the header, if it only gives the units of columns of numbers. */
  List<GridRow> units() {
    if (header < 0 || usualFilled < 2 || firstData + 2 >= rows.size()) {
      return List.of();
    }
    GridRow row = rows.get(firstData);
    boolean onlyUnits =
        agreeing(row) == 0
            && differing(row) > 0
            && IntStream.range(0, row.cells.length)
                .allMatch(
                    column ->
                        row.cell(column).isEmpty()
                            || (kinds.containsKey(column)
                                && UNIT.matcher(row.cell(column)).matches()));
    return onlyUnits && isData(rows.get(firstData + 1)) ? List.of(row) : List.of();
  }

  /** The index at which remarks start among a table's last rows, or their number. */
  int remarksStart(List<GridRow> last) {
    int start = last.size();
    while (usualFilled > 1
        && start > 1
        && isSparse(last.get(start - 1))
        && agreeing(last.get(start - 1)) == 0) {
      start--;
    }
    // A short row may be data with cells missing, so it takes one more sign.
    boolean gapsAreRare = body.stream().filter(row -> row.afterGap).count() * 4 <= body.size();
    for (int i = start; i < last.size(); i++) {
      if (last.get(i).afterGap && gapsAreRare) {
        return last.subList(start, i).stream().anyMatch(this::readsAsRemark) ? start : i;
      }
    }
    return last.subList(start, last.size()).stream().anyMatch(this::readsAsRemark)
        ? start
        : last.size();
  }

  private boolean isSparse(GridRow row) {
    return row.filled() == 1 || row.filled() * 2 <= usualFilled;
  }

  private boolean readsAsRemark(GridRow row) {
    return differing(row) > 0
        || REMARK.matcher(row.label()).matches()
        || (!kinds.isEmpty() && row.filled() == 1 && SENTENCE.matcher(row.label()).matches());
  }
}
