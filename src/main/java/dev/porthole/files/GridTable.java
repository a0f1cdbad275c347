package dev.porthole.files;

import static java.util.stream.Collectors.toSet;

import dev.porthole.text.Wording;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table in rows of cells, as people lay one out: with a title, a header, a total and remarks. */
abstract class GridTable extends DataTable {
  /** So many rows are held back, since only the end of the file shows which are remarks. */
  private static final int MAX_REMARK_ROWS = 40;

  private static final Pattern TOTAL = Pattern.compile("(?iu)" + PlainCsv.TOTAL_LABEL);

  private final ReadOptions options;
  private final List<ColumnEvidence> evidence = new ArrayList<>();
  private List<ColumnEvidence.Reading> readings = List.of();
  private int[] kept = {};
  private GridScan scan = new GridScan(_ -> {});

  GridTable(ReadOptions options) {
    this.options = options;
  }

  /** Passes on every row in order, empty ones too. False to be run again. */
  abstract boolean readRows(Consumer<GridRow> rows);

  /** Whether 1.234 is a fraction where no column tells. */
  abstract boolean pointByDefault();

  /** How the rows themselves were read. */
  abstract List<String> sourceNotes();

  @Override
  final boolean scan(Consumer<@Nullable String[]> rows) {
    evidence.forEach(ColumnEvidence::takeSums);
    scan = new GridScan(rows);
    if (!readRows(scan::add)) {
      evidence.clear();
      return false;
    }
    scan.finish();
    return true;
  }

  @Override
  public final List<DataColumn> columns() {
    GridLayout layout = scan.layout();
    // Margins and trailing separators make columns with neither a heading nor a value.
    kept =
        IntStream.range(0, evidence.size())
            .filter(column -> !evidence.get(column).isEmpty() || !layout.heading(column).isEmpty())
            .toArray();
    readings =
        ColumnEvidence.readings(
            IntStream.of(kept).mapToObj(evidence::get).toList(), pointByDefault());
    List<String> names =
        DataColumn.uniqueNames(IntStream.of(kept).mapToObj(layout::heading).toList());
    return IntStream.range(0, kept.length)
        .mapToObj(i -> new DataColumn(names.get(i), readings.get(i).type(), readings.get(i).note()))
        .toList();
  }

  @Override
  final @Nullable String[] typed(@Nullable String[] row) {
    @Nullable String[] typed = new String[kept.length];
    for (int i = 0; i < kept.length; i++) {
      typed[i] = kept[i] < row.length ? readings.get(i).apply(row[kept[i]]) : null;
    }
    return typed;
  }

  @Override
  public final List<String> notes() {
    return Stream.concat(sourceNotes().stream(), scan.notes().stream()).toList();
  }

  /** Whether the first row is the header, of just these columns, and no row was special. */
  final boolean hasPlainLayout() {
    return scan.header instanceof GridRow header
        && header.number == 1
        && header.cells.length == kept.length
        && scan.notes().isEmpty();
  }

  final Set<Integer> emptyColumns() {
    return IntStream.range(0, kept.length)
        .filter(i -> evidence.get(kept[i]).isEmpty())
        .boxed()
        .collect(toSet());
  }

  private void widen(int columns) {
    checkWidth(columns);
    while (evidence.size() < columns) {
      evidence.add(new ColumnEvidence(options));
    }
  }

  /** One pass over the rows. */
  private final class GridScan {
    private final Consumer<@Nullable String[]> data;
    private final List<GridRow> first = new ArrayList<>();
    private final ArrayDeque<GridRow> last = new ArrayDeque<>();
    private final List<GridRow> below = new ArrayList<>();
    private final RowTally repeatedHeaders = new RowTally();
    private final RowTally totals = new RowTally();
    private final RowTally ragged = new RowTally();
    private final RowTally afterGaps = new RowTally();
    private @Nullable GridLayout layout;
    private @Nullable GridRow header;
    private boolean gap;
    private long rows;

    GridScan(Consumer<@Nullable String[]> data) {
      this.data = data;
    }

    void add(GridRow row) {
      if (row.label().isEmpty()) {
        gap = true;
        return;
      }
      row.afterGap = gap;
      gap = false;
      if (layout != null) {
        hold(row);
        return;
      }
      checkWidth(row.filled());
      first.add(row);
      if (first.size() == GridLayout.SAMPLE_ROWS) {
        layout();
      }
    }

    GridLayout layout() {
      if (layout == null) {
        layout = new GridLayout(first, options.headerRow());
        header = layout.header().orElse(null);
        widen(header == null ? 0 : header.width());
        layout.data().forEach(this::hold);
      }
      return layout;
    }

    private void hold(GridRow row) {
      if (header != null && header.cells.length > 1 && Arrays.equals(row.cells, header.cells)) {
        repeatedHeaders.add(row);
        return;
      }
      last.add(row);
      if (last.size() > MAX_REMARK_ROWS) {
        emit(last.remove());
      }
    }

    private void emit(GridRow row) {
      int width = row.width();
      widen(width);
      for (int column = 0; column < width; column++) {
        evidence.get(column).observe(row.cells[column]);
      }
      if (header != null && isRagged(row, header)) {
        ragged.add(row);
      }
      if (isLabelledTotal(row)) {
        totals.add(row);
      }
      if (row.afterGap) {
        afterGaps.add(row);
      }
      rows++;
      data.accept(row.cells);
    }

    void finish() {
      GridLayout found = layout();
      List<GridRow> rest = new ArrayList<>(last);
      int end = found.remarksStart(rest);
      below.addAll(rest.subList(end, rest.size()));
      if (end > 0) {
        rest.subList(0, end - 1).forEach(this::emit);
        GridRow row = rest.get(end - 1);
        if (isTotal(row, found)) {
          below.addFirst(row);
        } else {
          emit(row);
        }
      }
    }

    /** A label alone is no proof: Total is also a company. */
    private boolean isTotal(GridRow row, GridLayout found) {
      int numbers = 0;
      int sums = 0;
      for (int column = 0; column < evidence.size(); column++) {
        double[] above = evidence.get(column).takeSums();
        if (row.kind(column) == GridRow.CellKind.NUMBER) {
          ColumnEvidence own = new ColumnEvidence(options);
          own.observe(row.cell(column));
          double[] value = own.takeSums();
          numbers++;
          sums +=
              IntStream.range(0, value.length)
                      .anyMatch(
                          i ->
                              value[i] != 0
                                  && Math.abs(value[i] - above[i]) <= Math.abs(value[i]) * 1e-9)
                  ? 1
                  : 0;
        }
      }
      return isLabelledTotal(row)
          ? rows > 0 && (sums > 0 || (numbers > 0 && found.differing(row) > 0))
          : rows > 2
              && sums > 0
              && sums == row.filled()
              && row.filled() < first.get(first.size() / 2).filled();
    }

    private static boolean isLabelledTotal(GridRow row) {
      String label = row.label();
      return "tTsSgGzZiIиИ合".indexOf(label.charAt(0)) >= 0
          && TOTAL.matcher(label).matches()
          && row.texts().anyMatch(text -> GridRow.kind(text) == GridRow.CellKind.NUMBER);
    }

    List<String> notes() {
      List<String> notes = new ArrayList<>();
      if (!layout().above().isEmpty()) {
        notes.add(
            "skipped "
                + GridRow.describe(layout().above())
                + " above the table (the owner can set header_row)");
      }
      if (!layout().units().isEmpty()) {
        notes.add("skipped the units in " + GridRow.describe(layout().units()));
      }
      if (header == null && rows > 0) {
        notes.add(
            "no header row"
                + (options.headerRow() == null ? " (the owner can set header_row)" : ""));
      }
      if (!below.isEmpty()) {
        notes.add("skipped " + GridRow.describe(below) + " below the table");
      }
      repeatedHeaders.say(notes, "skipped the header's repeat in %s");
      totals.say(notes, "what may be a total is kept in %s");
      ragged.say(notes, "more or fewer cells than headings in %s, all kept");
      // In a single column, an empty row may as well be a missing value.
      if (kept.length == 1) {
        afterGaps.say(notes, "skipped the empty rows above %s");
      }
      return notes;
    }
  }

  /** Whether a row's cells do not pair with the headings. */
  boolean isRagged(GridRow row, GridRow header) {
    return false;
  }

  /** Counts rows of some kind, for a note. */
  private static final class RowTally {
    private long count;
    private long firstNumber;

    void add(GridRow row) {
      firstNumber = count++ == 0 ? row.number : firstNumber;
    }

    void say(List<String> notes, String pattern) {
      if (count > 0) {
        notes.add(pattern.formatted("row " + firstNumber + Wording.more(count - 1)));
      }
    }
  }
}
