package dev.porthole.render.chart;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Counts any number of values in bounded memory. Once there are too many distinct ones, they are
 * rounded down to a power of ten of which every bin's edge is a multiple, so the counts stay exact.
 */
public final class Histogram {
  private static final int MAX_CELLS = 20_000;
  private static final int CELLS_A_GROUP = 200;
  private static final int MAX_GROUPS = 1000;
  private static final int EXACT = Integer.MIN_VALUE;

  /** Of a double, whose whole numbers end a little above this many digits. */
  private static final int DIGITS = 15;

  private final List<String> columns;
  private final int valueColumn;
  private int groupColumn;
  private final DoubleSummaryStatistics values = new DoubleSummaryStatistics();

  /** By series, how often each value came. The array is a counter. */
  private final Map<Value, Map<Double, long[]>> counts = new HashMap<>();

  private int cells;
  private double unit;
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
    Map<Double, long[]> own = counts.computeIfAbsent(group, _ -> new HashMap<>());
    if (counts.size() > MAX_GROUPS) {
      throw Failure.invalidArgument(
          "%s has over %s values, too many for series. Leave that column out."
              .formatted(columns.get(groupColumn), Wording.count(MAX_GROUPS)));
    }
    values.accept(number);
    whole = whole && number == Math.rint(number);
    count(own, number, 1);
    while (cells > MAX_CELLS + CELLS_A_GROUP * counts.size()) {
      coarsen();
    }
  }

  private void count(Map<Double, long[]> own, double number, long times) {
    long[] count = own.computeIfAbsent(roundedDown(number), _ -> new long[1]);
    cells += count[0] == 0 ? 1 : 0;
    count[0] += times;
  }

  private void coarsen() {
    if (power == EXACT) {
      double[] sizes =
          counts.values().stream()
              .flatMap(own -> own.keySet().stream())
              .mapToDouble(Math::abs)
              .sorted()
              .toArray();
      power = (int) Math.max(-300, Math.log10(sizes[sizes.length / 2]) - DIGITS);
    }
    unit = Math.pow(10, Math.abs(++power));
    cells = 0;
    counts.replaceAll(
        (_, own) -> {
          Map<Double, long[]> coarser = new HashMap<>();
          own.forEach((number, count) -> count(coarser, number, count[0]));
          return coarser;
        });
  }

  private double roundedDown(double number) {
    // Adding zero makes one value of 0 and -0.
    if (power == EXACT) {
      return number + 0.0;
    }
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
    counts
        .values()
        .forEach(own -> own.forEach((number, count) -> sorted.merge(number, count[0], Long::sum)));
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
    List<Value> named =
        counts.keySet().stream().sorted(Comparator.comparing(Value::asText)).toList();
    bins.numbers().forEach(bin -> binned.put(bin, new HashMap<>()));
    counts.forEach(
        (group, own) ->
            own.forEach(
                (number, count) ->
                    requireNonNull(binned.get(bins.of(number))).merge(group, count[0], Long::sum)));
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
