package dev.porthole.sqlite.write.rows;

import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes one table's rows by their keys. */
public final class StoredRows implements AutoCloseable {
  private final GuardedConnection connection;
  private final Layout layout;
  private final Map<List<Integer>, Prepared> selects = new HashMap<>();
  private final Map<List<Integer>, Prepared> updates = new HashMap<>();
  private final List<Integer> all;
  private final List<Integer> writable;
  private @Nullable Prepared insert;
  private @Nullable Prepared delete;

  public StoredRows(GuardedConnection connection, Layout layout) {
    this.connection = connection;
    this.layout = layout;
    all = layout.all();
    writable = writable(all);
  }

  /** The row with exactly this key, not one that its collation takes for the same. */
  public Optional<Row> read(Row key) {
    return select(all, key).filter(row -> row.pick(layout.key()).equals(key));
  }

  public boolean exists(Row key) {
    return select(layout.key(), key).filter(key::equals).isPresent();
  }

  private Optional<Row> select(List<Integer> positions, Row key) {
    Prepared select =
        selects.computeIfAbsent(
            positions,
            _ ->
                prepare(
                    "SELECT %s FROM %s%s"
                        .formatted(
                            layout.list("", positions), layout.sqlName(), layout.whereKey())));
    try {
      key.bind(select, 1);
      return select.step() ? Optional.of(Row.of(select)) : Optional.empty();
    } finally {
      select.reset();
    }
  }

  /** OR ABORT overrides a table's own ON CONFLICT REPLACE, which would delete a later row. */
  public void insert(Row row) {
    if (insert == null) {
      insert =
          prepare(
              "INSERT OR ABORT INTO %s (%s) VALUES %s"
                  .formatted(
                      layout.sqlName(), layout.list("", writable), placeholders(writable.size())));
    }
    row.pick(writable).bind(insert, 1);
    run(insert);
  }

  /** Sets only the columns that differ, so that other columns' indexes are left alone. */
  public void update(Row from, Row to) {
    List<Integer> changed = writable(from.differences(to));
    Prepared update =
        updates.computeIfAbsent(
            changed,
            _ ->
                prepare(
                    "UPDATE OR ABORT %s SET (%s) = "
                            .formatted(layout.sqlName(), layout.list("", changed))
                        + placeholders(changed.size())
                        + layout.whereKey()));
    from.pick(layout.key()).bind(update, to.pick(changed).bind(update, 1));
    run(update);
  }

  public void delete(Row row) {
    if (delete == null) {
      delete = prepare("DELETE FROM " + layout.sqlName() + layout.whereKey());
    }
    row.pick(layout.key()).bind(delete, 1);
    run(delete);
  }

  public static String placeholders(int count) {
    return "(?" + ", ?".repeat(count - 1) + ")";
  }

  private List<Integer> writable(List<Integer> positions) {
    return positions.stream().filter(i -> !layout.generated().contains(i)).toList();
  }

  /** Bare, since a change of options would abort the write from within which this is asked. */
  private Prepared prepare(String sql) {
    return connection.bare().prepare(sql);
  }

  private static void run(Prepared statement) {
    try {
      statement.step();
    } finally {
      statement.reset();
    }
  }

  @Override
  public void close() {
    Stream.of(
            selects.values().stream(),
            updates.values().stream(),
            Stream.ofNullable(insert),
            Stream.ofNullable(delete))
        .flatMap(statements -> statements)
        .forEach(Prepared::close);
  }
}
