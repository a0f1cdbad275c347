package dev.porthole.files;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the type of a column of text from all of its values. */
final class ColumnEvidence {
  /** A type, and how to write a value in its notation. */
  record Reading(String type, String note, UnaryOperator<String> standard) {
    static Reading asText(String note) {
      return new Reading(DataColumn.TEXT, note, UnaryOperator.identity());
    }

    @Nullable String apply(@Nullable String cell) {
      if (cell == null || cell.isEmpty()) {
        return null;
      }
      if (type.equals(DataColumn.TEXT)) {
        return cell;
      }
      String text = trimmed(cell);
      return text.isEmpty() ? null : standard.apply(text);
    }
  }

  private final List<NumberEvidence> numbers;
  private final List<DateEvidence> dates;
  private final TypeEvidence[] all;
  private final boolean ownersDates;
  private boolean booleans = true;
  private String example = "";

  ColumnEvidence(ReadOptions options) {
    numbers =
        (options.decimalMark() == null ? Stream.of('.', ',') : Stream.of(options.decimalMark()))
            .map(NumberEvidence::new)
            .toList();
    ownersDates = options.dateFormat() != null;
    dates =
        options.dateFormat() == null
            ? Stream.of(DateEvidence.FieldOrder.values()).map(DateEvidence::new).toList()
            : List.of(new DateEvidence(options.dateFormat()));
    all = Stream.concat(numbers.stream(), dates.stream()).toArray(TypeEvidence[]::new);
  }

  /** Without white space at its ends, non-breaking spaces included. */
  static String trimmed(String cell) {
    return cell.isEmpty()
            || (isVisible(cell.charAt(0)) && isVisible(cell.charAt(cell.length() - 1)))
        ? cell
        : cell.replace('\u00a0', ' ').strip();
  }

  private static boolean isVisible(char c) {
    return c > ' ' && c < 0x7f;
  }

  void observe(String cell) {
    String text = trimmed(cell);
    if (text.isEmpty()) {
      return;
    }
    if (example.isEmpty()
        || (!isMarked(example) && numbers.getFirst().fitsAll() && isMarked(text))) {
      example = text;
    }
    booleans = booleans && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    for (TypeEvidence evidence : all) {
      evidence.observe(text);
    }
  }

  private static boolean isMarked(String text) {
    return text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
  }

  boolean isEmpty() {
    return example.isEmpty();
  }

  /**
   * The reading of each column. One that could be read in two ways follows the others, if they
   * agree.
   *
   * @param pointByDefault whether 1.234 is a fraction where no column tells
   */
  static List<Reading> readings(List<ColumnEvidence> columns, boolean pointByDefault) {
    int mark = convention(columns, column -> column.numbers, pointByDefault ? 0 : -1);
    int order = convention(columns, column -> column.dates, -1);
    return columns.stream().map(column -> column.reading(mark, order)).toList();
  }

  /** The index of the one way of reading that some columns need, or -1 if they need several. */
  private static int convention(
      List<ColumnEvidence> columns,
      Function<ColumnEvidence, List<? extends TypeEvidence>> ways,
      int otherwise) {
    Set<Integer> needed = new HashSet<>();
    for (ColumnEvidence column : columns) {
      List<? extends TypeEvidence> fitting = fitting(ways.apply(column));
      if (fitting.size() == 1 && fitting.getFirst().dependsOnConvention()) {
        needed.add(ways.apply(column).indexOf(fitting.getFirst()));
      }
    }
    return needed.isEmpty() ? otherwise : needed.size() == 1 ? needed.iterator().next() : -1;
  }

  private static List<? extends TypeEvidence> fitting(List<? extends TypeEvidence> ways) {
    return ways.stream().filter(TypeEvidence::fitsAll).toList();
  }

  private Reading reading(int mark, int order) {
    if (isEmpty()) {
      return Reading.asText("");
    }
    if (booleans) {
      return new Reading("BOOLEAN", "", UnaryOperator.identity());
    }
    Optional<Reading> number =
        settled(numbers, mark, "may have a decimal or a thousands mark", "decimal_mark");
    Optional<Reading> date =
        settled(dates, order, "may be day first or month first", "date_format");
    return (ownersDates ? date.or(() -> number) : number.or(() -> date)).orElseGet(this::mixed);
  }

  private Optional<Reading> settled(
      List<? extends TypeEvidence> ways, int convention, String doubt, String key) {
    List<? extends TypeEvidence> fitting = fitting(ways);
    if (fitting.isEmpty()) {
      return Optional.empty();
    }
    TypeEvidence way = fitting.getFirst();
    if (fitting.size() > 1 && way.dependsOnConvention()) {
      if (convention < 0 || !ways.get(convention).fitsAll()) {
        return Optional.of(
            Reading.asText(
                "text, ambiguous: %s %s; the owner can set %s in the configuration file"
                    .formatted(TypeEvidence.quoted(example), doubt, key)));
      }
      way = ways.get(convention);
    }
    return Optional.of(new Reading(way.type(), way.note(), way::standard));
  }

  private Reading mixed() {
    TypeEvidence best =
        Stream.of(all).max(Comparator.comparingLong(TypeEvidence::fitting)).orElseThrow();
    return Reading.asText(
        best.fitsMost()
            ? "text, as %s is not a %s like the rest"
                .formatted(
                    TypeEvidence.quoted(best.firstMisfit()),
                    best instanceof NumberEvidence ? "number" : "date")
            : "");
  }

  /** The sums of the numbers since the last call, one for each decimal mark. */
  double[] takeSums() {
    return numbers.stream().mapToDouble(NumberEvidence::takeSum).toArray();
  }
}
