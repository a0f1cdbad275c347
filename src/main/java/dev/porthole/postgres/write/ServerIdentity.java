package dev.porthole.postgres.write;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.postgres.guard.Transaction;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Tells the database that a change was saved in from a restored or another one at the same address.
 */
final class ServerIdentity {
  private static final String TRANSACTION = "transaction";

  private static final String DATABASE =
      """
      SELECT txid_current(), oid, has_function_privilege('pg_control_system()', 'EXECUTE')
        AND has_function_privilege('pg_control_checkpoint()', 'EXECUTE')
      FROM pg_database WHERE datname = current_database()\
      """;

  /** Recovery to a point in time starts a new timeline, and so does a failover. */
  private static final String CLUSTER =
      "SELECT system_identifier || ' ' || timeline_id FROM pg_control_system(),"
          + " pg_control_checkpoint()";

  /**
   * NULL if the server has forgotten. Asking about a transaction that is yet to come is an error.
   */
  private static final String STATUS =
      "SELECT CASE WHEN $1::bigint < txid_current() THEN txid_status($1::bigint) ELSE 'future' END";

  /** A row's text, and a type's name, read back the same only under these. */
  private static final List<String> SETTINGS =
      List.of("IntervalStyle", "lc_monetary", "search_path");

  private ServerIdentity() {}

  static Map<String, String> read(Transaction transaction) {
    List<Value> row = transaction.select(DATABASE).getFirst();
    Map<String, String> identity = new HashMap<>();
    identity.put(TRANSACTION, row.get(0).asText());
    identity.put("database", row.get(1).asText());
    identity.put(
        "cluster",
        row.get(2).equals(new Value.Bool(true)) ? transaction.value(CLUSTER).asText() : "");
    Iterator<Value> values =
        transaction
            .select(
                SETTINGS.stream()
                    .map(name -> "current_setting('" + name + "')")
                    .collect(joining(", ", "SELECT ", "")))
            .getFirst()
            .iterator();
    SETTINGS.forEach(name -> identity.put(name, values.next().asText()));
    return identity;
  }

  /** For the rest of the transaction. */
  static void restoreSettings(Transaction transaction, ChangeRecord change) {
    for (String name : SETTINGS) {
      transaction.select(
          "SELECT set_config($1, $2, true)", name, change.identity().getOrDefault(name, ""));
    }
  }

  /**
   * Fails unless this very database has committed the change. That settles one that was in doubt.
   */
  static void requireCommitted(
      Transaction transaction, DatabaseHistory history, ChangeRecord change) {
    Map<String, String> now = read(transaction);
    Map<String, String> then = change.identity();
    String id = then.getOrDefault(TRANSACTION, "0");
    // After a restore or a crash, the server gives the same ids out again.
    boolean reused =
        history.after(change).stream()
            .anyMatch(other -> id.equals(other.identity().get(TRANSACTION)));
    String status = transaction.value(STATUS, id).asText();
    boolean inDoubt = change.state() == ChangeRecord.State.SAVING;
    if (reused
        || Stream.of("database", "cluster")
            .anyMatch(key -> !Objects.equals(then.get(key), now.get(key)))
        || status.equals("future")
        || (!inDoubt && !status.isEmpty() && !status.equals("committed"))) {
      throw DatabaseHistory.cannotUndo(
          change,
          "this is not the database that it was made in, or that was restored or has failed over"
              + " since");
    }
    if (inDoubt && status.equals("aborted")) {
      history.settle(change, false);
      throw Failure.notFound(
          "change " + change.id() + " was never saved, so there is nothing to undo.");
    }
    if (inDoubt && !(status.equals("committed") && history.settle(change, true))) {
      throw DatabaseHistory.notKnownToBeSaved(change);
    }
  }
}
