package dev.porthole.render.chart;

import dev.porthole.database.Value;
import dev.porthole.render.IsoTime;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How values find their place along an axis. */
enum AxisScale {
  NUMBERS,
  /** ISO 8601 months, days and times, in milliseconds. One with no offset counts as UTC. */
  DATES,
  /** In the order of the rows. */
  LABELS;

  /** Beyond this, the length of an axis could overflow. */
  private static final double MAX_MAGNITUDE = 1e300;

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

  /** The first scale that takes all of these values. */
  static AxisScale of(List<Value> values) {
    List<Value> present = values.stream().filter(value -> !(value instanceof Value.Null)).toList();
    return Stream.of(NUMBERS, DATES)
        .filter(scale -> !present.isEmpty() && present.stream().allMatch(scale::takes))
        .findFirst()
        .orElse(LABELS);
  }

  boolean takes(Value value) {
    return switch (this) {
      case NUMBERS ->
          switch (value) {
            case Value.Int _, Value.Real _, Value.Decimal _ -> true;
            case Value.Text text -> !text.isCut() && NUMBER.matcher(text.value().strip()).matches();
            case Value.Null _, Value.Bool _, Value.Blob _ -> false;
          };
      case DATES -> !Double.isNaN(position(value));
      case LABELS -> true;
    };
  }

  /** Where a value lies, or NaN if it has no place of its own. */
  double position(Value value) {
    return switch (this) {
      case NUMBERS -> {
        double number =
            switch (value) {
              case Value.Int(long whole) -> (double) whole;
              case Value.Real(double real) -> real;
              default -> takes(value) ? Double.parseDouble(value.asText().strip()) : Double.NaN;
            };
        yield Math.abs(number) <= MAX_MAGNITUDE ? number : Double.NaN;
      }
      case DATES -> value instanceof Value.Text text ? milliseconds(text.value()) : Double.NaN;
      case LABELS -> Double.NaN;
    };
  }

  private static double milliseconds(String text) {
    return IsoTime.parse(text.strip())
        .map(time -> (double) time.toInstant().toEpochMilli())
        .orElse(Double.NaN);
  }
}
