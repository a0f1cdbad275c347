package dev.porthole.render.chart;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which column of a result is what, each counted from 0.
 *
 * @param group the column whose values are the series, or {@link #NONE}
 * @param label the column that names a scatter's points, or {@link #NONE}
 */
record ColumnRoles(int x, List<Integer> numbers, int group, int label) {
  static final int NONE = -1;

  private static final int MAX_NAME_LENGTH = 60;

  /** Digits that name a period or are a code, as strftime gives them. */
  private static final Pattern YEAR_OR_CODE = Pattern.compile("(19|20)\\d\\d|0\\d+");

  private static final Pattern LOCAL_MIDNIGHT =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]00:00(:00)?[+-][\\d:]+");

  static List<String> shortened(List<String> columns) {
    return columns.stream()
        .map(name -> name.isEmpty() ? "''" : Cells.oneLine(Wording.excerpt(name, MAX_NAME_LENGTH)))
        .toList();
  }

  /** The column that the {@code series} argument names, or {@link #NONE} if that is empty. */
  static int named(List<String> columns, String series) {
    if (series.isEmpty()) {
      return NONE;
    }
    return IntStream.concat(
            IntStream.of(columns.indexOf(series)).filter(at -> at != NONE),
            IntStream.range(0, columns.size()).filter(at -> Names.same(columns.get(at), series)))
        .findFirst()
        .orElseThrow(
            () ->
                Failure.invalidArgument(
                    "series must name a column of the result: "
                        + Wording.some(shortened(columns), 10)
                        + "."));
  }

  /** Judges by the values what the {@code series} argument has left open. */
  static ColumnRoles of(ChartKind kind, List<List<Value>> rows, int named) {
    int width = rows.getFirst().size();
    int group = named;
    int label = NONE;
    List<Integer> words = kind == ChartKind.SCATTER ? wordsBesideAxes(rows, named) : List.of();
    if (!words.isEmpty()) {
      // Of two columns of text, the one that repeats more makes the series.
      int first = words.getFirst();
      long distinct = distinct(rows, first);
      boolean repeats = 2 * distinct <= rows.size();
      boolean middle = first == 1 && (distinct < rows.size() || distinct <= Charting.MAX_SERIES);
      if (group == NONE && width == 4 && words.size() == 2) {
        group = first;
        label = words.getLast();
      } else if (group == NONE && width == 3 && (repeats || middle)) {
        group = first;
      } else {
        label = first;
      }
    }
    if (group == NONE && label == NONE && width == 3 && namesSeries(rows)) {
      group = 1;
    }
    List<Integer> rest = new ArrayList<>(IntStream.range(0, width).boxed().toList());
    rest.removeAll(List.of(group, label));
    return new ColumnRoles(rest.getFirst(), rest.subList(1, rest.size()), group, label);
  }

  /** The columns of text that a scatter does not need for x and y, from the fewest values up. */
  private static List<Integer> wordsBesideAxes(List<List<Value>> rows, int named) {
    List<Integer> all =
        IntStream.range(0, rows.getFirst().size()).filter(at -> at != named).boxed().toList();
    List<Integer> words =
        new ArrayList<>(all.stream().filter(at -> isWords(column(rows, at))).toList());
    int x = all.getFirst();
    if (all.size() - words.size() < 2 || AxisScale.of(column(rows, x)) == AxisScale.DATES) {
      words.remove(Integer.valueOf(x));
    }
    words.sort(Comparator.comparingLong(at -> distinct(rows, at)));
    return all.size() - words.size() < 2 ? List.of() : words;
  }

  private static long distinct(List<List<Value>> rows, int at) {
    return column(rows, at).stream().distinct().count();
  }

  /** Text that is all numbers may be amounts from printf, unless the x values repeat. */
  private static boolean namesSeries(List<List<Value>> rows) {
    List<Value> middle = column(rows, 1);
    boolean years =
        present(middle).findAny().isPresent()
            && present(middle).allMatch(value -> value.asText().matches("(19|20)\\d\\d"));
    return isWords(middle)
        || (years && distinct(rows, 0) < rows.size())
        || (isText(middle)
            && (distinct(rows, 0) < rows.size()
                || present(middle)
                    .allMatch(value -> YEAR_OR_CODE.matcher(value.asText()).matches())));
  }

  private static boolean isWords(List<Value> values) {
    return isText(values) && !present(values).allMatch(AxisScale.NUMBERS::takes);
  }

  private static boolean isText(List<Value> values) {
    return present(values).findAny().isPresent()
        && present(values)
            .allMatch(value -> value instanceof Value.Text || value instanceof Value.Bool);
  }

  private static Stream<Value> present(List<Value> values) {
    return values.stream().filter(value -> !(value instanceof Value.Null));
  }

  private static List<Value> column(List<List<Value>> rows, int at) {
    return rows.stream().map(row -> row.get(at)).toList();
  }

  /** Midnights of a time zone, as date_trunc gives them, are that zone's days and not UTC's. */
  List<List<Value>> withLocalDays(List<List<Value>> rows) {
    if (!present(column(rows, x))
        .allMatch(value -> LOCAL_MIDNIGHT.matcher(value.asText()).matches())) {
      return rows;
    }
    List<List<Value>> days = new ArrayList<>();
    for (List<Value> row : rows) {
      days.add(new ArrayList<>(row));
      if (row.get(x) instanceof Value.Text text) {
        days.getLast().set(x, new Value.Text(text.value().substring(0, "yyyy-mm-dd".length())));
      }
    }
    return days;
  }

  /** A row as its x value, its numbers, and then its label if there is one. */
  List<Value> arrange(List<Value> row) {
    List<Value> arranged = new ArrayList<>(List.of(row.get(x)));
    numbers.forEach(at -> arranged.add(row.get(at)));
    if (label != NONE) {
      arranged.add(row.get(label));
    }
    return arranged;
  }
}
