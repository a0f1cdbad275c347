package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.profile.ValueCounts.ValueCount;
import dev.porthole.insight.stored.Words;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Something that a profile says about a column, on a line of its own.
 *
 * @param words given how many examples there is room for
 */
record ColumnFinding(boolean isHazard, IntFunction<String> words) {
  static ColumnFinding hazard(IntFunction<String> words) {
    return new ColumnFinding(true, words);
  }

  static ColumnFinding hazard(String words) {
    return hazard(_ -> words);
  }

  static ColumnFinding fact(IntFunction<String> words) {
    return new ColumnFinding(false, words);
  }

  /** A few values, shorter where room is short. */
  static String examples(List<ValueCount> entries, int most, int room) {
    return entries.stream()
        .limit(Math.min(most, room))
        .map(entry -> example(entry.value(), room))
        .collect(joining(", "));
  }

  static String example(Value value, int room) {
    return Words.of(value, 14 + 4 * room);
  }
}
