package dev.porthole.sqlite.write.undo;

import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.database.history.UndoRowsWriter;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.write.rows.Layout;
import dev.porthole.sqlite.write.rows.Row;
import dev.porthole.sqlite.write.rows.StoredRows;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Digests of a few rows that a change did not touch, by which its database is known again. */
public final class RowSample {
  private static final int MAX_TABLES = 4;
  private static final int ROWS_AT_EACH_END = 4;

  private record SampledRow(Row key, long digest) {}

  private record SampledTable(Layout layout, List<SampledRow> rows) {}

  private final List<SampledTable> tables;

  private RowSample(List<SampledTable> tables) {
    this.tables = tables;
  }

  /** From the changed tables first. */
  public static RowSample take(GuardedConnection connection, Catalog catalog, Change change) {
    Stream<String> others =
        catalog.entries().stream()
            .filter(
                entry -> entry.type().equals("table") && !entry.isVirtual() && !entry.isInternal())
            .map(Entry::name)
            .filter(name -> !catalog.isShadow(name));
    return new RowSample(
        Stream.concat(change.changedTables().stream(), others)
            .distinct()
            .limit(MAX_TABLES)
            .flatMap(table -> sample(connection, table, change).stream())
            .toList());
  }

  private static Optional<SampledTable> sample(
      GuardedConnection connection, String table, Change change) {
    try {
      Layout layout = Layout.read(connection, table);
      Set<Row> keys = new LinkedHashSet<>();
      for (String order : layout.key().isEmpty() ? List.<String>of() : List.of("ASC", "DESC")) {
        String sql =
            "SELECT %s FROM %s ORDER BY 1 %s LIMIT %s"
                .formatted(
                    layout.list("", layout.key()), layout.sqlName(), order, ROWS_AT_EACH_END);
        try (Prepared select = connection.prepare(sql, false)) {
          while (select.step()) {
            keys.add(Row.of(select));
          }
        }
      }
      change.keysOf(table).forEach(keys::remove);
      try (StoredRows rows = new StoredRows(connection, layout)) {
        return Optional.of(
            new SampledTable(
                layout, keys.stream().map(key -> new SampledRow(key, digest(rows, key))).toList()));
      }
    } catch (SqliteException e) {
      return unreadable(e);
    }
  }

  private static long digest(StoredRows rows, Row key) {
    return rows.read(key).map(Row::hashCode).orElse(0);
  }

  /** A table that needs its application's collation or function, or is gone, gives no evidence. */
  private static <T> Optional<T> unreadable(SqliteException error) {
    if (error.code() != SqliteException.ERROR && error.code() != SqliteException.TOOBIG) {
      throw error;
    }
    return Optional.empty();
  }

  long size() {
    return tables.stream().mapToLong(table -> table.rows().size()).sum();
  }

  /** How many of the rows are still as they were. */
  long unchanged(GuardedConnection connection) {
    return tables.stream().mapToLong(table -> unchanged(connection, table).orElse(0L)).sum();
  }

  private static Optional<Long> unchanged(GuardedConnection connection, SampledTable table) {
    try (StoredRows rows = new StoredRows(connection, table.layout())) {
      return Optional.of(
          table.rows().stream().filter(row -> digest(rows, row.key()) == row.digest()).count());
    } catch (SqliteException e) {
      return unreadable(e);
    }
  }

  public void write(UndoRowsWriter out) {
    out.list(
        tables,
        table -> {
          table.layout().write(out);
          out.list(
              table.rows(),
              row -> {
                row.key().write(out);
                out.number(row.digest());
              });
        });
  }

  public static RowSample read(UndoRowsReader in) {
    Supplier<SampledRow> row = () -> new SampledRow(Row.read(in).orElseThrow(), in.number());
    return new RowSample(in.list(() -> new SampledTable(Layout.read(in), in.list(row))));
  }
}
