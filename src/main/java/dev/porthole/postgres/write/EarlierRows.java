package dev.porthole.postgres.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.postgres.wire.ServerError;
import dev.porthole.sql.Names;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Cursors that are opened before a statement runs, and so still see its table as it was. */
final class EarlierRows {
  /** True of a version of {@code t} that this transaction has replaced, deleted or locked. */
  static final String IS_OURS = "t.xmax::text = (txid_current() % 4294967296)::text";

  private static final int MIN_FETCH = 16;
  private static final int MAX_FETCH = 5000;

  /** A column of the primary key, with its type as SQL. */
  record KeyColumn(String name, String type) {}

  private final Transaction transaction;
  private final String table;
  private final List<KeyColumn> key;

  EarlierRows(Transaction transaction, String sqlName, List<KeyColumn> key) {
    this.transaction = transaction;
    this.table = sqlName;
    this.key = key;
  }

  /** SQL for a row's key, as the JSON that {@link #fetch} takes. */
  String keyOf(String reference) {
    return "json_build_object("
        + eachKey(
            ", ",
            (name, column) -> "'" + name + "', " + reference + "." + Names.quote(column.name()))
        + ")";
  }

  /**
   * Opens a cursor that gives a row for each key: {@link #IS_OURS} and the outputs, or NULLs where
   * the table had no such row. The keys arrive later, through a setting.
   */
  void declareByKey(String cursor, String outputs) {
    transaction.select("SET LOCAL porthole.keys = '[]'");
    transaction.select(
        """
        DECLARE %s NO SCROLL CURSOR FOR SELECT earlier.*
        FROM ROWS FROM (json_to_recordset(current_setting('porthole.keys')::json) AS (%s)) WITH ORDINALITY wanted
        LEFT JOIN LATERAL (SELECT %s, %s FROM %s t WHERE %s ORDER BY 1 DESC LIMIT 1) earlier ON true
        ORDER BY wanted.ordinality\
        """
            .formatted(cursor, keyColumns(), IS_OURS, outputs, table, isWanted()));
  }

  /** Locks the rows with these keys as an UPDATE would, and gives the keys of those that exist. */
  Set<String> lock(Collection<String> keys) {
    if (keys.isEmpty()) {
      return Set.of();
    }
    String sql =
        "SELECT %s FROM %s t JOIN json_to_recordset($1::json) wanted(%s) ON %s FOR NO KEY UPDATE OF t"
            .formatted(keyOf("t"), table, keyColumns(), isWanted());
    return transaction.open(Bound.of(sql, jsonArray(keys)), ServerError::account).all().stream()
        .map(row -> row.getFirst().asText())
        .collect(toSet());
  }

  private String keyColumns() {
    return eachKey(", ", (name, column) -> name + " " + column.type());
  }

  private String isWanted() {
    return eachKey(
        " AND ", (name, column) -> "t." + Names.quote(column.name()) + " = wanted." + name);
  }

  private static String jsonArray(Collection<String> keys) {
    return "[" + String.join(",", keys) + "]";
  }

  /** Gives the keys to the cursors that have not been read yet. */
  void setKeys(Collection<String> keys) {
    transaction.select("SELECT set_config('porthole.keys', $1, true) IS NULL", jsonArray(keys));
  }

  /** Reads a cursor for as long as the consumer says to go on. */
  void fetch(String cursor, int maxChars, Predicate<List<Value>> consumer) {
    for (int count = MIN_FETCH; ; count = Math.min(count * 4, MAX_FETCH)) {
      int fetched = 0;
      try (Rows rows =
          transaction.open(Bound.of("FETCH " + count + " " + cursor), ServerError::account)) {
        for (; rows.next(); fetched++) {
          if (!consumer.test(rows.row(maxChars))) {
            return;
          }
        }
      }
      if (fetched < count) {
        return;
      }
    }
  }

  private String eachKey(String separator, BiFunction<String, KeyColumn, String> words) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> words.apply("key" + i, key.get(i)))
        .collect(joining(separator));
  }
}
