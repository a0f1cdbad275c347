package dev.porthole.postgres.write;

import dev.porthole.database.Value;
import dev.porthole.postgres.guard.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Counts the rows that a transaction changes in all, from the statistics that the backend keeps for
 * it. The server's report on a statement covers only the statement's own table.
 */
final class ChangedRowCounter {
  /** The counters may still hold earlier transactions, so only their growth is of use. */
  private static final String COUNTERS =
      """
      SELECT oid, changed, pg_stat_get_xact_tuples_updated(oid), coalesce(pg_partition_root(oid), oid)::regclass::text FROM (
        SELECT oid, pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid)
          + pg_stat_get_xact_tuples_deleted(oid) AS changed
        FROM pg_class WHERE relkind IN ('r', 'm') AND relnamespace <> 'pg_catalog'::regnamespace
      ) counters WHERE changed > 0\
      """;

  /**
   * The rows that changed between two readings.
   *
   * @param tables as SQL names them
   */
  record RowGrowth(long changed, long updated, Set<String> tables) {}

  private final Transaction transaction;
  private final boolean tracked;
  private final Map<Value, List<Value>> latest = new HashMap<>();

  /** Starts counting. */
  ChangedRowCounter(Transaction transaction) {
    this.transaction = transaction;
    tracked = transaction.value("SHOW track_counts").asText().equals("on");
    next();
  }

  /** If not, it counts nothing. Nor has a foreign table any counters. */
  boolean isTracked() {
    return tracked;
  }

  /** What has changed since it was last asked. */
  RowGrowth next() {
    long changed = 0;
    long updated = 0;
    Set<String> tables = new TreeSet<>();
    for (List<Value> now : tracked ? transaction.select(COUNTERS) : List.<List<Value>>of()) {
      List<Value> before = latest.put(now.getFirst(), now);
      long growth = now.get(1).asLong() - (before == null ? 0 : before.get(1).asLong());
      if (growth > 0) {
        changed += growth;
        updated += now.get(2).asLong() - (before == null ? 0 : before.get(2).asLong());
        tables.add(now.get(3).asText());
      }
    }
    return new RowGrowth(changed, updated, tables);
  }
}
