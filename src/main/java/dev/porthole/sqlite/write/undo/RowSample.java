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
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Digests of a few rows that a change did not touch, by which its database is known again. */
public final class RowSample {
  private static final int MAX_TABLES = 4;
  private static final int ROWS_AT_EACH_END = 4;

  private static final int MAX_COLUMNS = 20;

  /** Only the start of a long value counts, so that a large BLOB is not read. */
  private static final String START_OF_VALUE =
      "CASE typeof(@) WHEN 'text' THEN substr(@, 1, 100)"
          + " WHEN 'blob' THEN iif(length(@) > 100, length(@), @) ELSE @ END";

  /** How a sampled row compares with the one that has its key now. */
  enum Likeness {
    SAME,
    /** Half or more of the columns that told the sampled rows apart are the same. */
    EDITED,
    OTHER_OR_GONE
  }

  record ComparedRow(String table, Row key, Likeness likeness) {
    boolean isRecognized() {
      return likeness != Likeness.OTHER_OR_GONE;
    }
  }

  /** With a digest for each column. */
  private record SampledRow(Row key, List<Long> digests) {}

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
      String select = "SELECT " + layout.list("", layout.key()) + " FROM " + layout.sqlName();
      for (String order : orders(connection, layout)) {
        String sql = select + order + " LIMIT " + ROWS_AT_EACH_END;
        try (Prepared rows = connection.prepare(sql, false)) {
          while (rows.step()) {
            keys.add(Row.of(rows));
          }
        }
      }
      change.keysOf(table).forEach(keys::remove);
      // A key that is not valid text may not find its row again.
      return Optional.of(
          new SampledTable(
              layout,
              read(connection, layout, keys).stream()
                  .filter(row -> !row.digests().isEmpty())
                  .toList()));
    } catch (SqliteException e) {
      return unreadable(e);
    }
  }

  /** Sorting a WITHOUT ROWID table by another collation than its key's would read all of it. */
  private static List<String> orders(GuardedConnection connection, Layout layout) {
    if (layout.key().isEmpty()) {
      return List.of();
    }
    return Layout.keyParts(connection, layout.name()).isEmpty()
        ? List.of(" ORDER BY 1", " ORDER BY 1 DESC")
        : List.of("");
  }

  /** A row that is not there has no digests. */
  private static List<SampledRow> read(
      GuardedConnection connection, Layout layout, Collection<Row> keys) {
    List<String> values =
        IntStream.range(0, layout.declared())
            .filter(i -> !layout.key().contains(i) && !layout.generated().contains(i))
            .limit(MAX_COLUMNS)
            .mapToObj(i -> START_OF_VALUE.replace("@", layout.list("", List.of(i))))
            .toList();
    String outputs = values.isEmpty() ? "NULL" : String.join(", ", values);
    List<SampledRow> rows = new ArrayList<>();
    if (keys.isEmpty()) {
      return rows;
    }
    try (Prepared select =
        connection.prepare(
            "SELECT " + outputs + " FROM " + layout.sqlName() + layout.whereKey(), false)) {
      for (Row key : keys) {
        key.bind(select, 1);
        rows.add(
            new SampledRow(
                key,
                IntStream.range(0, select.step() ? select.columnCount() : 0)
                    .mapToObj(i -> (long) Row.of(List.of(select.column(i))).hashCode())
                    .toList()));
        select.reset();
      }
    }
    return rows;
  }

  /** A table that needs its application's collation or function, or is gone, gives no evidence. */
  private static <T> Optional<T> unreadable(SqliteException error) {
    if (error.code() != SqliteException.ERROR && error.code() != SqliteException.TOOBIG) {
      throw error;
    }
    return Optional.empty();
  }

  List<ComparedRow> compare(GuardedConnection connection) {
    List<ComparedRow> compared = new ArrayList<>();
    for (SampledTable table : tables) {
      Map<Row, List<Long>> now = new HashMap<>();
      reread(connection, table).orElse(List.of()).forEach(row -> now.put(row.key(), row.digests()));
      for (SampledRow row : table.rows()) {
        compared.add(
            new ComparedRow(
                table.layout().name(),
                row.key(),
                likeness(table, row.digests(), now.getOrDefault(row.key(), List.of()))));
      }
    }
    return compared;
  }

  private static Optional<List<SampledRow>> reread(
      GuardedConnection connection, SampledTable table) {
    try {
      return Optional.of(
          read(connection, table.layout(), table.rows().stream().map(SampledRow::key).toList()));
    } catch (SqliteException e) {
      return unreadable(e);
    }
  }

  private static Likeness likeness(SampledTable table, List<Long> then, List<Long> now) {
    if (then.equals(now)) {
      return Likeness.SAME;
    }
    List<Integer> distinct =
        IntStream.range(0, now.size())
            .filter(
                i ->
                    table.rows().stream().map(row -> row.digests().get(i)).distinct().count()
                        == table.rows().size())
            .boxed()
            .toList();
    long same = distinct.stream().filter(i -> then.get(i).equals(now.get(i))).count();
    return same > 0 && same * 2 >= distinct.size() ? Likeness.EDITED : Likeness.OTHER_OR_GONE;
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
                out.list(row.digests(), out::number);
              });
        });
  }

  public static RowSample read(UndoRowsReader in) {
    Supplier<SampledRow> row =
        () -> new SampledRow(Row.read(in).orElseThrow(), in.list(in::number));
    return new RowSample(in.list(() -> new SampledTable(Layout.read(in), in.list(row))));
  }
}
