package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Deadline;
import dev.porthole.database.change.Written.Operation;
import dev.porthole.database.history.ChangeLog;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.NativeValue;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.write.rows.Layout;
import dev.porthole.sqlite.write.rows.Row;
import dev.porthole.sqlite.write.rows.StoredRows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows one table through a write. It keeps each row as it was when first touched, and compares
 * at the end, so the order in which cascades and triggers ran does not matter.
 */
final class TableRecorder implements AutoCloseable {
  /** Rows that a conflict clause spared would otherwise be looked at again for ever. */
  private static final int MAX_SPARED = 16;

  private final GuardedConnection connection;
  private final Layout layout;
  private final StoredRows rows;
  private final UndoMemoryLimit memoryLimit;
  private final Tally tally;
  private final Map<Row, Optional<Row>> originals = new LinkedHashMap<>();
  private final LinkedHashSet<Row> threatened = new LinkedHashSet<>();
  private OptionalLong rowsBefore = OptionalLong.empty();
  private List<String> triggers = List.of();
  private int mostThreatened;
  private long replaced;

  TableRecorder(
      GuardedConnection connection, Layout layout, UndoMemoryLimit memoryLimit, int maxChars) {
    this.connection = connection;
    this.memoryLimit = memoryLimit;
    this.layout = layout;
    rows = new StoredRows(connection, layout);
    tally = new Tally(layout, maxChars);
  }

  void start(ReplaceConflicts.ConflictLookup search) {
    mostThreatened = search.conditions().size() + MAX_SPARED;
    // No statement can call a function whose name was drawn after it was written.
    String function = "porthole_" + UUID.randomUUID().toString().replace("-", "");
    connection.bare().hooks().createFunction(function, -1, this::hear);
    triggers = new RecordingTriggers(connection, layout, function).create(search.conditions());
    if (!search.complete()) {
      rowsBefore = OptionalLong.of(count());
    }
  }

  private @Nullable Object hear(List<NativeValue> arguments) {
    RecordingTriggers.Event event =
        RecordingTriggers.EVENTS.get((int) arguments.getFirst().integer());
    int width = layout.key().size();
    if (width == 0) {
      memoryLimit.giveUp("the columns of " + layout.name() + " hide its rowid");
    }
    Row key = Row.of(arguments.subList(1, 1 + width));
    Row newKey =
        arguments.size() > 1 + width ? Row.of(arguments.subList(1 + width, arguments.size())) : key;
    switch (event) {
      case WILL_UPDATE, WILL_DELETE -> {
        keep(key, true);
        keep(newKey, true);
      }
      case MAY_BE_REPLACED -> {
        keep(key, true);
        threatened.addLast(key);
        if (threatened.size() > mostThreatened) {
          threatened.removeFirst();
        }
      }
      case INSERTED -> {
        countReplaced(key::equals);
        keep(key, false);
        tally.add(Operation.INSERT, Optional.empty(), key);
      }
      case UPDATED -> {
        boolean moved = !key.equals(newKey);
        if (moved) {
          threatened.remove(key);
        }
        countReplaced(other -> moved && other.equals(newKey));
        keep(newKey, false);
        tally.add(Operation.UPDATE, original(key), newKey);
      }
      case DELETED -> {
        threatened.remove(key);
        tally.add(Operation.DELETE, original(key), key);
      }
    }
    return null;
  }

  private void keep(Row key, boolean mayExist) {
    if (memoryLimit.refusal().isPresent()) {
      originals.clear();
    } else if (!originals.containsKey(key)) {
      Optional<Row> row = mayExist ? read(key) : Optional.empty();
      memoryLimit.spend(ChangeLog.BYTES_PER_ROW + row.map(Row::size).orElse(0));
      originals.put(key, row);
    }
  }

  private Optional<Row> original(Row key) {
    return originals.getOrDefault(key, Optional.empty());
  }

  /** A row that cannot be read, for a generated column that fails say, can still be mended. */
  private Optional<Row> read(Row key) {
    try {
      return layout.key().isEmpty() ? Optional.empty() : rows.read(key);
    } catch (SqliteException e) {
      if (e.code() != SqliteException.ERROR && e.code() != SqliteException.TOOBIG) {
        throw e;
      }
      memoryLimit.giveUp(layout.describe(key) + " cannot be read (" + e.reason() + ")");
      return Optional.empty();
    }
  }

  /** A threatened row was replaced if it is gone, or if another row has just taken its key. */
  private void countReplaced(Predicate<Row> isTaken) {
    for (Iterator<Row> keys = threatened.iterator(); keys.hasNext(); ) {
      Row key = keys.next();
      if (isTaken.test(key) || !rows.exists(key)) {
        keys.remove();
        replaced++;
        tally.add(Operation.DELETE, original(key), key);
      }
    }
  }

  /** Call it once the statement has run. Without an allowance left, the result holds no rows. */
  Change.TableChanges finish(Catalog catalog, Deadline deadline) {
    // A cascade from a replaced row can delete the very row that was to take its place.
    countReplaced(_ -> false);
    if (rowsBefore.isPresent()) {
      long unseen = rowsBefore.getAsLong() + tally.growth() - count();
      tally.addUnseenDeletes(unseen);
      replaced += unseen;
    }
    tally.complete(this::read);
    List<Change.Difference> differences = new ArrayList<>();
    long growth = 0;
    for (Map.Entry<Row, Optional<Row>> original : originals.entrySet()) {
      if (memoryLimit.refusal().isPresent()) {
        break;
      }
      deadline.check();
      Optional<Row> before = original.getValue();
      Optional<Row> after = read(original.getKey());
      if (!before.equals(after)) {
        memoryLimit.spend(after.map(Row::size).orElse(0));
        differences.add(new Change.Difference(before.orElse(null), after.orElse(null)));
        growth += Boolean.compare(after.isPresent(), before.isPresent());
      }
    }
    if (growth != tally.growth()) {
      memoryLimit.giveUp(
          "not every row that it removes from " + layout.name() + " could be recorded");
    }
    return new Change.TableChanges(
        layout, Change.TableChanges.definition(catalog, layout.name()), differences);
  }

  private long count() {
    return connection
        .select("SELECT count(*) FROM " + layout.sqlName())
        .getFirst()
        .getFirst()
        .asLong();
  }

  void dropTriggers() {
    triggers.forEach(name -> connection.runTrusted("DROP TRIGGER IF EXISTS temp." + name));
  }

  Tally tally() {
    return tally;
  }

  /** The rows that REPLACE deleted. */
  long replaced() {
    return replaced;
  }

  @Override
  public void close() {
    rows.close();
  }
}
