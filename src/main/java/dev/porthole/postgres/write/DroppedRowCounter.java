package dev.porthole.postgres.write;

import dev.porthole.database.Value;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the rows that a schema change destroys: those of each table that goes, loses a column, or
 * is rewritten to give one another type.
 */
final class DroppedRowCounter {
  /** A partitioned table holds no rows itself; its partitions are listed. */
  private static final String TABLES =
      """
      SELECT c.oid, c.oid::regclass::text,
        c.relfilenode || ' ' || (SELECT count(*) FROM pg_attribute WHERE attrelid = c.oid AND attisdropped)
      FROM pg_class c WHERE c.relkind = 'r' AND c.relnamespace <> 'pg_catalog'::regnamespace\
      """;

  private DroppedRowCounter() {}

  /** Only running it shows how far CASCADE reaches. The change is left undone. */
  static long of(Statement statement, Transaction transaction, Runnable change) {
    if (statement.kind() != Statement.Kind.SCHEMA_CHANGE
        || statement.tokens().stream()
            .noneMatch(
                token ->
                    token.is("drop") || (token.is("type") && statement.verb().equals("alter")))) {
      return 0;
    }
    List<List<Value>> before = transaction.select(TABLES);
    transaction.select("SAVEPOINT trial");
    change.run();
    Map<Value, Value> after = new HashMap<>();
    transaction.select(TABLES).forEach(row -> after.put(row.get(0), row.get(2)));
    transaction.select("ROLLBACK TO trial");
    long lost =
        before.stream()
            .filter(row -> !row.get(2).equals(after.get(row.get(0))))
            .mapToLong(
                row ->
                    transaction.value("SELECT count(*) FROM ONLY " + row.get(1).asText()).asLong())
            .sum();
    // This also ends the last count, which would otherwise keep its table in use.
    transaction.select("RELEASE trial");
    return lost;
  }
}
