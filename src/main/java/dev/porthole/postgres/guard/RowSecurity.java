package dev.porthole.postgres.guard;

import dev.porthole.database.support.SqlResource;
import java.util.List;

/** Finds the tables of which row security hides rows from this role, behind views too. */
public final class RowSecurity {
  private static final String SQL = SqlResource.read(RowSecurity.class, "row-security.sql");

  /**
   * One such table.
   *
   * @param relation the OID that was asked about: the table's own, or a view's
   * @param hidesAll whether no policy lets the role read
   */
  public record FilteredTable(long relation, String name, boolean hidesAll) {}

  private RowSecurity() {}

  public static List<FilteredTable> behind(Transaction transaction, List<Long> relations) {
    if (relations.isEmpty()) {
      return List.of();
    }
    return transaction
        .select(SQL, Identifiers.array(relations.stream().map(String::valueOf).toList()))
        .stream()
        .map(
            row -> new FilteredTable(row.get(0).asLong(), row.get(1).asText(), row.get(2).isTrue()))
        .toList();
  }
}
