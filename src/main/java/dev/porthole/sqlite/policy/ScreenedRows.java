package dev.porthole.sqlite.policy;

import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.sqlite.guard.ReadGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows with notes of the policy's own, which may keep a twin open until they are closed. */
record ScreenedRows(Rows rows, List<String> columns, List<String> added, @Nullable ReadGuard twin)
    implements Rows {
  /** An expression's text is its heading, so that is taken from the SQL as it was sent. */
  static ScreenedRows of(Rows rows, List<String> headings, Query sent, Query redirected) {
    List<String> columns = new ArrayList<>();
    for (String name : headings) {
      int at =
          name.contains(".") && !sent.sql().contains(name) ? redirected.sql().indexOf(name) : -1;
      columns.add(at < 0 ? name : sent.sql().substring(at, at + name.length()));
    }
    return new ScreenedRows(rows, columns, List.of(), null);
  }

  static ScreenedRows ofTwin(ReadGuard twin, Query query, Supplier<List<Table>> tables) {
    try {
      Rows rows = twin.query(query, tables);
      return new ScreenedRows(rows, rows.columns(), List.of(), twin);
    } catch (RuntimeException e) {
      twin.close();
      throw e;
    }
  }

  Rows noting(List<String> notes) {
    return new ScreenedRows(rows, columns, notes, twin);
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
