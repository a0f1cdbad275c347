package dev.porthole.sqlite.policy;

import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.sqlite.guard.ReadGuard;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows with notes of the policy's own, which may keep a twin open until they are closed. */
record ScreenedRows(Rows rows, List<String> added, @Nullable ReadGuard twin) implements Rows {
  static ScreenedRows of(Rows rows) {
    return new ScreenedRows(rows, List.of(), null);
  }

  static ScreenedRows ofTwin(ReadGuard twin, Query query, Supplier<List<Table>> tables) {
    try {
      return new ScreenedRows(twin.query(query, tables), List.of(), twin);
    } catch (RuntimeException e) {
      twin.close();
      throw e;
    }
  }

  Rows noting(List<String> notes) {
    return new ScreenedRows(rows, notes, twin);
  }

  @Override
  public List<String> columns() {
    return rows.columns();
  }

  @Override
  public boolean next() {
    return rows.next();
  }

  @Override
  public Value value(int column, int longest) {
    return rows.value(column, longest);
  }

  @Override
  public List<String> notes() {
    return Stream.concat(rows.notes().stream(), added.stream()).toList();
  }

  @Override
  public void close() {
    rows.close();
    if (twin != null) {
      twin.close();
    }
  }
}
