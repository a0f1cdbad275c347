package dev.porthole.postgres.write;

import dev.porthole.postgres.guard.Transaction;
import dev.porthole.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the rows that a statement changes in all, from the statistics that the backend keeps for
 * its transaction. The server's report covers only the statement's own table.
 */
final class ChangedRowCounter {
  /** The counters may still hold earlier transactions, so only their growth is of use. */
  private static final String COUNTERS =
      """
      SELECT oid, changed FROM (
        SELECT oid, pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid)
          + pg_stat_get_xact_tuples_deleted(oid) AS changed
        FROM pg_class WHERE relkind IN ('r', 'm') AND relnamespace <> 'pg_catalog'::regnamespace
      ) counters WHERE changed > 0\
      """;

  private final Transaction transaction;
  private final boolean counts;
  private final boolean tracked;
  private final Map<Long, Long> before;

  /** Starts counting. */
  ChangedRowCounter(Transaction transaction, Statement statement) {
    this.transaction = transaction;
    counts = statement.kind() == Statement.Kind.ROW_CHANGE;
    tracked = counts && transaction.value("SHOW track_counts").asText().equals("on");
    before = counters();
  }

  long total(long affected) {
    long grown =
        counters().entrySet().stream()
            .mapToLong(
                counter ->
                    Math.max(0, counter.getValue() - before.getOrDefault(counter.getKey(), 0L)))
            .sum();
    // A foreign table has no counters.
    return Math.max(affected, grown);
  }

  List<String> notes() {
    return counts && !tracked
        ? List.of(
            "total_rows leaves out cascades and triggers, since the server's track_counts is off.")
        : List.of();
  }

  private Map<Long, Long> counters() {
    Map<Long, Long> counters = new HashMap<>();
    if (tracked) {
      transaction
          .select(COUNTERS)
          .forEach(row -> counters.put(row.get(0).asLong(), row.get(1).asLong()));
    }
    return counters;
  }
}
