package dev.porthole.insight.compare;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Table;
import dev.porthole.text.Wording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Row counts by {@code count(*)}, for as many tables as half of the time left allows. */
record ExactCounts(Map<String, Long> rows, List<String> notes) {
  private static final Duration FIRST_TRY = Duration.ofMillis(250);

  /** Each table gets a short try first, so that a large one cannot use up the others' time. */
  static ExactCounts of(Session session, List<Table> tables, Deadline call) {
    ExactCounts counts = new ExactCounts(new HashMap<>(), new ArrayList<>());
    Deadline time = new Deadline(call.remaining().dividedBy(2));
    List<Table> slow = new ArrayList<>();
    for (Table table : tables) {
      if (!counts.settle(session, table, time.share(1, FIRST_TRY))) {
        slow.add(table);
      }
    }
    slow.forEach(table -> counts.settle(session, table, time.remaining()));
    return counts;
  }

  /** False if there was not the time. */
  private boolean settle(Session session, Table table, Duration slice) {
    try {
      return slice.isPositive() && session.within(slice, () -> count(session, table)).isPresent();
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.TIMED_OUT || failure.kind() == Failure.Kind.CANCELLED) {
        throw failure;
      }
      notes.add(table.name() + " could not be counted: " + Wording.excerpt(failure.reason(), 200));
      return true;
    }
  }

  private long count(Session session, Table table) {
    try (Rows result = session.query(new Query("SELECT count(*) FROM " + table.sqlName()))) {
      long count = 0;
      while (result.next()) {
        count = result.value(0, 0).asLong();
      }
      rows.put(table.name(), count);
      result.notes().stream().filter(note -> !notes.contains(note)).forEach(notes::add);
      return count;
    }
  }
}
