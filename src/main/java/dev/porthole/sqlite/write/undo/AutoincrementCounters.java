package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Value;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The AUTOINCREMENT counters of some tables, by name. A table that never had a row has none. */
record AutoincrementCounters(Map<String, Value> values) {
  static AutoincrementCounters read(
      GuardedConnection connection, Catalog catalog, List<String> tables) {
    Map<String, Value> values = new HashMap<>();
    if (catalog.relation("sqlite_sequence").isPresent()) {
      for (List<Value> row :
          connection.select("SELECT name, CAST(seq AS INTEGER) FROM main.sqlite_sequence")) {
        values.put(row.get(0).asText(), row.get(1));
      }
      values.keySet().retainAll(tables);
    }
    return new AutoincrementCounters(values);
  }

  Optional<Value> of(String table) {
    return Optional.ofNullable(values.get(table));
  }

  /** Puts one table's counter back to what it is here. */
  void restore(GuardedConnection connection, String table) {
    Value name = new Value.Text(table);
    of(table)
        .ifPresentOrElse(
            value ->
                connection.runTrusted(
                    "UPDATE main.sqlite_sequence SET seq = ? WHERE name = ?", value, name),
            () -> connection.runTrusted("DELETE FROM main.sqlite_sequence WHERE name = ?", name));
  }
}
