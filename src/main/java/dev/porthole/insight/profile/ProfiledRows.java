package dev.porthole.insight.profile;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.Sampling;
import dev.porthole.insight.profile.ValueCounts.ValueCount;
import dev.porthole.insight.stored.Words;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The rows of a table that a profile is computed from, with each column's value counts.
 *
 * @param source SQL for those rows
 * @param notes what the engine did to them, such as masking what a view is made from
 */
record ProfiledRows(
    String source, List<ValueCounts> valueCounts, long rows, Extent extent, List<String> notes) {
  private static final int WHOLE_TABLE_CELLS = 400_000;
  private static final int SAMPLE_CELLS = 30_000;
  private static final int MIN_SAMPLED = 1_000;
  private static final int LAST_RESORT = 200;
  private static final int MAX_TEXT_LENGTH = 10_000;
  private static final long MAX_CHARACTERS = 20_000_000;

  /** Which of the table's rows these are. */
  enum Extent {
    ALL,
    SPREAD,
    PERHAPS_FIRST
  }

  /** Reads a small table whole and samples a large one. Slow or huge rows mean fewer of them. */
  static ProfiledRows of(
      Session session, Table table, RowCount count, List<String> columns, Deadline call) {
    int sample = Math.max(MIN_SAMPLED, SAMPLE_CELLS / columns.size());
    int whole = Math.max(sample, WHOLE_TABLE_CELLS / columns.size());
    boolean counted = count.accuracy() == RowCount.Accuracy.EXACT;
    for (int size : List.of(counted && count.rows() <= whole ? whole : sample, MIN_SAMPLED)) {
      LongFunction<Extent> extent = rows -> extent(count, rows, size);
      Supplier<Optional<ProfiledRows>> read =
          () -> read(session, table, columns.size(), session.sample(table, columns, size), extent);
      var profiled = session.within(call.remaining().dividedBy(5), read).flatMap(rows -> rows);
      if (profiled.isPresent()) {
        return profiled.get();
      }
    }
    String first = Sampling.firstRows(session.dialect(), table, columns, LAST_RESORT);
    LongFunction<Extent> extent = rows -> rows < LAST_RESORT ? Extent.ALL : Extent.PERHAPS_FIRST;
    String tooWide = "these rows are too wide to profile. Name some of them in columns.";
    return read(session, table, columns.size(), first, extent)
        .orElseThrow(() -> Failure.tooLarge(tooWide));
  }

  /** A table of unknown size may not lend itself to an even sample. */
  private static Extent extent(RowCount count, long read, int asked) {
    return switch (count.accuracy()) {
      case EXACT -> read >= count.rows() ? Extent.ALL : Extent.SPREAD;
      case ESTIMATE -> Extent.SPREAD;
      case AT_LEAST -> Extent.PERHAPS_FIRST;
      case SLOW, UNREADABLE -> read * 2 < asked ? Extent.ALL : Extent.PERHAPS_FIRST;
    };
  }

  private static Optional<ProfiledRows> read(
      Session session, Table table, int width, String source, LongFunction<Extent> extent) {
    List<ValueCounts> valueCounts = Stream.generate(ValueCounts::new).limit(width).toList();
    long read = 0;
    long characters = 0;
    List<String> notes;
    try (Rows rows = session.query(new Query("SELECT * FROM " + source + " AS s"))) {
      for (; rows.next(); read++) {
        for (int column = 0; column < valueCounts.size(); column++) {
          Value value = rows.value(column, MAX_TEXT_LENGTH);
          characters +=
              switch (value) {
                case Value.Text text -> text.value().length();
                case Value.Blob blob -> blob.head().remaining();
                default -> 0;
              };
          valueCounts.get(column).add(value);
        }
        if (characters > MAX_CHARACTERS) {
          return Optional.empty();
        }
      }
      notes = table.kind() == Table.Kind.VIEW ? rows.notes() : List.of();
    }
    return Optional.of(new ProfiledRows(source, valueCounts, read, extent.apply(read), notes));
  }

  /** So many of these rows: a count where that is the table's own, otherwise a share. */
  String amount(long some) {
    return extent == Extent.ALL ? Wording.count(some) : Words.share(some, rows);
  }

  /** The same, as the subject of a phrase. */
  String rowsOf(long some) {
    return extent == Extent.ALL ? Wording.count(some, "row") : Words.share(some, rows) + " of rows";
  }

  /** How many of these rows hold the values, with a few as examples. */
  String suchAs(List<ValueCount> values, int maxExamples, int room) {
    return rowsOf(ValueCounts.rows(values))
        + ", such as "
        + ColumnFinding.examples(values, maxExamples, room);
  }
}
