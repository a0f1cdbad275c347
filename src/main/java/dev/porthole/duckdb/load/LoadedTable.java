package dev.porthole.duckdb.load;

import java.util.List;

/**
 * What loading says of a table, beyond what DuckDB's catalog has.
 *
 * @param problem why it cannot be read, or empty
 * @param columnNotes in the columns' order; may be shorter
 * @param isView whether it is read from its file for each query
 */
public record LoadedTable(
    String name, String problem, String notes, List<String> columnNotes, boolean isView) {
  static LoadedTable plain(String name, boolean isView) {
    return new LoadedTable(name, "", "", List.of(), isView);
  }

  static LoadedTable broken(String name, String problem) {
    return new LoadedTable(name, problem, "", List.of(), false);
  }
}
