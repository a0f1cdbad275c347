package dev.porthole.render.chart;

import dev.porthole.database.Value;
import dev.porthole.text.Wording;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns rows in long form, as GROUP BY gives them, into a column for each series.
 *
 * @param averages whether the values are of a kind that must not be added up
 */
record SeriesPivot(
    ChartKind kind,
    List<String> columns,
    ColumnRoles roles,
    boolean averages,
    ChartRemarks remarks) {
  private static final MathContext DIGITS = new MathContext(15);

  private static final int MAX_MERGED_LABELS = 400;

  private record SeriesPair(Value x, Value group) {}

  ChartTable of(List<List<Value>> rows) {
    List<Value> ranked = ranked(rows);
    List<Value> own =
        new ArrayList<>(
            ranked.size() > Charting.MAX_SERIES
                ? ranked.subList(0, Charting.MAX_SERIES - 1)
                : ranked);
    AxisScale order = AxisScale.of(own);
    if (order != AxisScale.LABELS) {
      own.sort(Comparator.comparingDouble(order::position));
    }
    List<String> series = new ArrayList<>(own.stream().map(this::name).toList());
    if (own.size() < ranked.size()) {
      series.add(other(ranked.subList(own.size(), ranked.size())));
    }
    return new ChartTable(
        columns.get(roles.x()),
        series,
        measure(),
        group(),
        kind == ChartKind.SCATTER
            ? apart(rows, own, series.size())
            : joined(rows, own, series.size()));
  }

  /** A bare 1 or true would tell a reader nothing, though a year does. */
  private String name(Value value) {
    boolean bare =
        value instanceof Value.Bool
            || (AxisScale.NUMBERS.takes(value) && !value.asText().matches("(19|20)\\d\\d"));
    return (bare ? group() + " " : "") + ChartPoint.label(value);
  }

  private String measure() {
    return columns.get(roles.numbers().getFirst());
  }

  private String group() {
    return columns.get(roles.group());
  }

  private Value number(List<Value> row) {
    return row.get(roles.numbers().getFirst());
  }

  /**
   * The series' values, from the largest total or mean down, or in a scatter from the most points.
   */
  private List<Value> ranked(List<List<Value>> rows) {
    Map<Value, DoubleSummaryStatistics> sizes = new LinkedHashMap<>();
    for (List<Value> row : rows) {
      double size = Math.abs(AxisScale.NUMBERS.position(number(row)));
      DoubleSummaryStatistics own =
          sizes.computeIfAbsent(row.get(roles.group()), _ -> new DoubleSummaryStatistics());
      if (!Double.isNaN(size)) {
        own.accept(size);
      }
    }
    Comparator<DoubleSummaryStatistics> bySize =
        Comparator.comparingDouble(
            own ->
                kind == ChartKind.SCATTER
                    ? own.getCount()
                    : averages ? own.getAverage() : own.getSum());
    return sizes.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(bySize.reversed()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private String other(List<Value> gathered) {
    String count = Wording.count(gathered.size());
    String which =
        "The %s smallest series of %s (%s) are gathered as \"other\""
            .formatted(
                count, group(), Wording.some(gathered.stream().map(ChartPoint::label).toList(), 3));
    if (kind == ChartKind.SCATTER || kind == ChartKind.HISTOGRAM) {
      remarks.note(which + ".");
      return "other (" + count + ")";
    }
    remarks.note(
        which
            + (averages
                ? ": their unweighted mean, since averages and rates cannot be added up to a sum."
                    + " For a true figure, group them in the query."
                : ": their sum. If the values cannot be added up, as averages cannot, choose series"
                    + " with WHERE."));
    if (AxisScale.of(gathered) == AxisScale.DATES && roles.x() < roles.group()) {
      remarks.note(
          "To put %s on the x axis, pass series=%s.".formatted(group(), columns.get(roles.x())));
    }
    return "other (" + (averages ? "mean" : "sum") + " of " + count + ")";
  }

  private static int seriesOf(Value group, List<Value> own) {
    return own.contains(group) ? own.indexOf(group) : own.size();
  }

  /** Each row stays a point of its own. */
  private List<List<Value>> apart(List<List<Value>> rows, List<Value> own, int width) {
    List<List<Value>> wide = new ArrayList<>();
    for (List<Value> row : rows) {
      List<Value> cells = new ArrayList<>(roles.arrange(row));
      Value number = cells.remove(1);
      cells.addAll(1, Collections.nCopies(width, Value.Null.NULL));
      cells.set(1 + seriesOf(row.get(roles.group()), own), number);
      wide.add(cells);
    }
    return wide;
  }

  /** One row for each x value. */
  private List<List<Value>> joined(List<List<Value>> rows, List<Value> own, int width) {
    Map<SeriesPair, List<Value>> pairs = new LinkedHashMap<>();
    for (List<Value> row : rows) {
      pairs
          .computeIfAbsent(
              new SeriesPair(row.get(roles.x()), row.get(roles.group())), _ -> new ArrayList<>())
          .add(number(row));
    }
    noteRepeats(pairs);
    Map<Value, List<List<Value>>> cells = new LinkedHashMap<>();
    pairs.forEach(
        (pair, values) ->
            cells
                .computeIfAbsent(
                    pair.x(),
                    _ -> Stream.<List<Value>>generate(ArrayList::new).limit(width).toList())
                .get(seriesOf(pair.group(), own))
                .add(combined(values)));
    List<List<Value>> wide = new ArrayList<>();
    cells.forEach(
        (x, each) ->
            wide.add(Stream.concat(Stream.of(x), each.stream().map(this::combined)).toList()));
    // The order of the rows is no ranking of the x values where each has several rows.
    List<Value> xs = List.copyOf(cells.keySet());
    Comparator<Value> ascending = ascending(xs);
    if (pairs.size() > xs.size()
        && (AxisScale.of(xs) != AxisScale.LABELS
            || Periods.takes(xs)
            || risesWithinSeries(pairs.keySet(), ascending))) {
      wide.sort(Comparator.comparing(List::getFirst, ascending));
    } else if (xs.size() <= MAX_MERGED_LABELS && isSortedBySeries(pairs.keySet())) {
      List<Value> merged = mergedOrder(pairs.keySet());
      wide.sort(Comparator.comparingInt(row -> merged.indexOf(row.getFirst())));
    }
    return wide;
  }

  private static boolean isSortedBySeries(Set<SeriesPair> pairs) {
    List<Value> groups = pairs.stream().map(SeriesPair::group).toList();
    long changes =
        IntStream.range(1, groups.size())
            .filter(at -> !groups.get(at).equals(groups.get(at - 1)))
            .count();
    return changes < groups.stream().distinct().count();
  }

  /**
   * A label that earlier series lack, such as a month's name, goes before the next that they have.
   */
  private static List<Value> mergedOrder(Set<SeriesPair> pairs) {
    Map<Value, List<Value>> bySeries = new LinkedHashMap<>();
    pairs.forEach(
        pair -> bySeries.computeIfAbsent(pair.group(), _ -> new ArrayList<>()).add(pair.x()));
    List<Value> merged = new ArrayList<>();
    for (List<Value> own : bySeries.values()) {
      int next = merged.size();
      for (Value x : own.reversed()) {
        if (merged.contains(x)) {
          next = merged.indexOf(x);
        } else {
          merged.add(next, x);
        }
      }
    }
    return merged;
  }

  private static Comparator<Value> ascending(List<Value> xs) {
    AxisScale scale = AxisScale.of(xs);
    return scale == AxisScale.LABELS
        ? Comparator.comparing(Value::asText)
        : Comparator.comparingDouble(scale::position);
  }

  /** Such rows, if sorted by series first, give the x values out of order where one is missing. */
  private static boolean risesWithinSeries(Set<SeriesPair> pairs, Comparator<Value> ascending) {
    Map<Value, Value> last = new HashMap<>();
    for (SeriesPair pair : pairs) {
      Value before = pair.x() instanceof Value.Null ? null : last.put(pair.group(), pair.x());
      if (before != null && ascending.compare(before, pair.x()) > 0) {
        return false;
      }
    }
    return true;
  }

  private void noteRepeats(Map<SeriesPair, List<Value>> pairs) {
    pairs.entrySet().stream()
        .filter(pair -> pair.getValue().size() > 1)
        .map(Map.Entry::getKey)
        .findFirst()
        .ifPresent(
            pair ->
                remarks.caption(
                    "Rows with the same %s and %s are %s"
                        .formatted(
                            columns.get(roles.x()), group(), averages ? "averaged" : "added up"),
                    "The pair %s, %s repeats. Use GROUP BY to choose how they combine."
                        .formatted(ChartPoint.quoted(pair.x()), ChartPoint.quoted(pair.group()))));
  }

  private Value combined(List<Value> values) {
    List<Value> finite =
        values.stream().filter(value -> !Double.isNaN(AxisScale.NUMBERS.position(value))).toList();
    if (finite.size() < 2) {
      return finite.isEmpty() ? Value.Null.NULL : finite.getFirst();
    }
    BigDecimal sum =
        finite.stream().map(SeriesPivot::decimal).reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal result =
        averages
            ? sum.divide(BigDecimal.valueOf(finite.size()), DIGITS)
            : sum.scale() > 0 ? sum.round(DIGITS) : sum;
    return new Value.Decimal(result.stripTrailingZeros().toPlainString());
  }

  private static BigDecimal decimal(Value value) {
    return value instanceof Value.Int(long whole)
        ? BigDecimal.valueOf(whole)
        : BigDecimal.valueOf(AxisScale.NUMBERS.position(value));
  }
}
