package dev.porthole.sqlite.catalog;

import dev.porthole.sql.Names;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.List;

/**
 * A row of {@code sqlite_schema}.
 *
 * @param type table, view, index or trigger
 * @param table the table that it belongs to, or its own name
 * @param sql empty for an index that a constraint made
 */
public record Entry(String type, String name, String table, long rootPage, String sql) {
  static List<Entry> readAll(GuardedConnection connection) {
    return connection
        .select("SELECT type, name, tbl_name, rootpage, sql FROM main.sqlite_master")
        .stream()
        .map(
            row ->
                new Entry(
                    row.get(0).asText(),
                    row.get(1).asText(),
                    row.get(2).asText(),
                    row.get(3).asLong(),
                    row.get(4).asText()))
        .toList();
  }

  public boolean isView() {
    return type.equals("view");
  }

  /** Whether rows can be selected from it. */
  public boolean isRelation() {
    return isView() || type.equals("table");
  }

  public boolean isVirtual() {
    return type.equals("table") && rootPage == 0;
  }

  /** Whether it is SQLite's own. LIKE 'sqlite_%' would also take "sqliteusers". */
  public boolean isInternal() {
    return Names.fold(name).startsWith("sqlite_");
  }
}
