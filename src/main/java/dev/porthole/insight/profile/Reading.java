package dev.porthole.insight.profile;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Words;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The rows of a table that a profile rests on, tallied by column.
 *
 * @param source SQL for those rows
 * @param whole whether they are all of the table's rows
 * @param notes what the engine did to them, such as masking what a view is made from
 */
record Reading(String source, List<Tally> tallies, long rows, boolean whole, List<String> notes) {
  private static final int WHOLE_TABLE_CELLS = 400_000;
  private static final int SAMPLE_CELLS = 40_000;
  private static final int FEWEST_SAMPLED = 1_000;
  private static final int LAST_RESORT = 100;
  private static final int LONGEST_TEXT = 10_000;
  private static final long MOST_CHARACTERS = 20_000_000;
  private static final Duration ONE_TRY = Duration.ofSeconds(2);

  /** Reads a small table whole and samples a large one. Slow or huge rows mean fewer of them. */
  static Reading of(
      Session session, Table table, RowCount count, List<String> columns, Deadline call) {
    int sample = Math.max(FEWEST_SAMPLED, SAMPLE_CELLS / columns.size());
    int whole = Math.max(sample, WHOLE_TABLE_CELLS / columns.size());
    boolean counted = count.accuracy() == RowCount.Accuracy.EXACT;
    for (int size : List.of(counted && count.rows() <= whole ? whole : sample, FEWEST_SAMPLED)) {
      Duration slice = Collections.min(List.of(ONE_TRY, call.remaining().dividedBy(3)));
      Optional<Reading> reading =
          session
              .within(slice, () -> read(session, table, count, columns, size))
              .flatMap(Function.identity());
      if (reading.isPresent()) {
        return reading.get();
      }
    }
    return read(session, table, count, columns, LAST_RESORT)
        .orElseThrow(
            () ->
                Failure.tooLarge(
                    "these rows are too wide to profile. Name some of them in columns."));
  }

  private static Optional<Reading> read(
      Session session, Table table, RowCount count, List<String> columns, int size) {
    String source = session.sample(table, columns, size);
    List<Tally> tallies = Stream.generate(Tally::new).limit(columns.size()).toList();
    long read = 0;
    long characters = 0;
    List<String> notes;
    try (Rows rows = session.query(new Query("SELECT * FROM " + source + " AS s"))) {
      for (; rows.next(); read++) {
        for (int column = 0; column < tallies.size(); column++) {
          Value value = rows.value(column, LONGEST_TEXT);
          characters +=
              switch (value) {
                case Value.Text text -> text.value().length();
                case Value.Blob blob -> blob.head().remaining();
                default -> 0;
              };
          tallies.get(column).add(value);
        }
        if (characters > MOST_CHARACTERS) {
          return Optional.empty();
        }
      }
      notes = table.kind() == Table.Kind.VIEW ? rows.notes() : List.of();
    }
    boolean whole =
        switch (count.accuracy()) {
          case EXACT -> read >= count.rows();
          case ESTIMATE, AT_LEAST -> false;
          case SLOW, UNREADABLE -> table.kind() == Table.Kind.VIEW && read < size;
        };
    return Optional.of(new Reading(source, tallies, read, whole, notes));
  }

  /** So many of these rows: a count where that is the table's own, otherwise a share. */
  String amount(long some) {
    return whole ? Words.count(some) : Words.share(some, rows);
  }

  /** The same, as the subject of a phrase. */
  String rowsOf(long some) {
    return whole ? Words.count(some, "row") : Words.share(some, rows) + " of rows";
  }
}
