package dev.porthole.render.chart;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Counts any number of values in bounded memory. Once there are too many distinct ones, they are
 * rounded down to a power of ten of which every bin's edge is a multiple, so the counts stay exact.
 */
public final class Histogram {
  private static final int MAX_CELLS = 50_000;
  private static final int MAX_GROUPS = 1000;
  private static final int EXACT = Integer.MIN_VALUE;

  /** Of a double, whose whole numbers end a little above this many digits. */
  private static final int DIGITS = 15;

  private record Cell(double value, Value group) {}

  private final List<String> columns;
  private final int valueColumn;
  private int groupColumn;
  private final Set<Value> groups = new HashSet<>();
  private final DoubleSummaryStatistics values = new DoubleSummaryStatistics();
  private Map<Cell, Long> counts = new HashMap<>();
  private int power = EXACT;
  private boolean whole = true;
  private long rows;

  /**
   * Refuses columns that cannot make a histogram.
   *
   * @param series the column whose values are the series; if empty, a second column of text
   */
  public Histogram(List<String> columns, String series) {
    this.columns = ColumnRoles.shortened(columns);
    groupColumn = ColumnRoles.named(columns, series);
    valueColumn = groupColumn == 0 ? 1 : 0;
    if (columns.size() > 2 || columns.size() <= (groupColumn == ColumnRoles.NONE ? 0 : 1)) {
      throw wrongColumns();
    }
  }

  private Failure wrongColumns() {
    return Failure.invalidArgument(
        "sql gives %s. A histogram counts one column of numbers, a row for each value, and another only as its series. For counts that are already made, use kind=bar."
            .formatted(Wording.count(columns.size(), "column")));
  }

  public void add(List<Value> row) {
    rows++;
    Value value = row.get(valueColumn);
    Charting.requireNumber(
        columns.get(valueColumn),
        value,
        "A histogram counts the numbers in its first column. For dates or text, use GROUP BY and"
            + " kind=bar.");
    if (row.size() == 2 && groupColumn == ColumnRoles.NONE && !(row.get(1) instanceof Value.Null)) {
      if (!(row.get(1) instanceof Value.Text || row.get(1) instanceof Value.Bool)) {
        throw wrongColumns();
      }
      groupColumn = 1;
    }
    double number = AxisScale.NUMBERS.position(value);
    if (Double.isNaN(number)) {
      return;
    }
    Value group = row.size() == 2 ? row.get(1 - valueColumn) : Value.Null.NULL;
    if (groups.add(group) && groups.size() > MAX_GROUPS) {
      throw Failure.invalidArgument(
          "%s has over %s values, too many for series. Leave that column out."
              .formatted(columns.get(groupColumn), Wording.count(MAX_GROUPS)));
    }
    values.accept(number);
    whole = whole && number == Math.rint(number);
    counts.merge(new Cell(roundedDown(number), group), 1L, Long::sum);
    while (counts.size() > MAX_CELLS) {
      coarsen();
    }
  }

  private void coarsen() {
    if (power == EXACT) {
      double[] sizes =
          counts.keySet().stream().mapToDouble(cell -> Math.abs(cell.value())).sorted().toArray();
      power = (int) Math.max(-300, Math.log10(sizes[sizes.length / 2]) - DIGITS);
    }
    power++;
    Map<Cell, Long> coarser = new HashMap<>();
    counts.forEach(
        (cell, count) ->
            coarser.merge(new Cell(roundedDown(cell.value()), cell.group()), count, Long::sum));
    counts = coarser;
  }

  private double roundedDown(double number) {
    // Adding zero makes one value of 0 and -0.
    if (power == EXACT) {
      return number + 0.0;
    }
    double unit = Math.pow(10, Math.abs(power));
    double steps = Math.rint(power < 0 ? number * unit : number / unit);
    if (Math.abs(steps) > 1e15) {
      return number;
    }
    // Compared as values, since 0.29 times 100 is less than 29.
    double nearest = power < 0 ? steps / unit : steps * unit;
    return nearest <= number ? nearest + 0.0 : power < 0 ? (steps - 1) / unit : (steps - 1) * unit;
  }

  public Chart chart() {
    if (values.getCount() == 0) {
      throw rows == 0 ? Charting.noRows() : Charting.noNumbers();
    }
    NavigableMap<Double, Long> sorted = new TreeMap<>();
    counts.forEach((cell, count) -> sorted.merge(cell.value(), count, Long::sum));
    Bins bins = new Bins(sorted, values, whole, power == EXACT ? 0 : Math.pow(10, power));
    ChartRemarks remarks = new ChartRemarks();
    ChartTable table = table(bins, remarks);
    List<ChartPoint> points = new ArrayList<>();
    for (List<Value> row : table.rows()) {
      int bin = (int) row.getFirst().asLong();
      List<Value> cells = new ArrayList<>(row);
      cells.set(0, new Value.Text(bins.label(bin)));
      points.add(ChartPoint.of(cells, bins.position(bin), table.series().size()));
    }
    points.sort(Comparator.comparingDouble(ChartPoint::position));
    bins.describe(remarks);
    if (rows > values.getCount()) {
      remarks.note(
          "Left out %s where %s is NULL or infinite."
              .formatted(Wording.count(rows - values.getCount(), "row"), table.xName()));
    }
    return new Chart(
        ChartKind.HISTOGRAM, table, AxisScale.NUMBERS, points, values.getCount(), remarks, bins);
  }

  /** The counts by the number of their bin, empty bins included. */
  private ChartTable table(Bins bins, ChartRemarks remarks) {
    Map<Integer, Map<Value, Long>> binned = new TreeMap<>();
    List<Value> named = groups.stream().sorted(Comparator.comparing(Value::asText)).toList();
    bins.numbers().forEach(bin -> binned.put(bin, new HashMap<>()));
    counts.forEach(
        (cell, count) ->
            requireNonNull(binned.get(bins.of(cell.value())))
                .merge(cell.group(), count, Long::sum));
    List<List<Value>> longForm = new ArrayList<>();
    binned.forEach(
        (bin, each) ->
            named.forEach(
                group ->
                    longForm.add(
                        List.of(
                            new Value.Int(bin),
                            group,
                            new Value.Int(each.getOrDefault(group, 0L))))));
    String name = columns.get(valueColumn);
    if (groupColumn == ColumnRoles.NONE) {
      return new ChartTable(
          name,
          List.of("rows"),
          "",
          "",
          longForm.stream().map(row -> List.of(row.getFirst(), row.getLast())).toList());
    }
    ColumnRoles roles = new ColumnRoles(0, List.of(2), 1, ColumnRoles.NONE);
    return new SeriesPivot(
            ChartKind.HISTOGRAM,
            List.of(name, columns.get(groupColumn), "rows"),
            roles,
            false,
            remarks)
        .of(longForm);
  }
}
