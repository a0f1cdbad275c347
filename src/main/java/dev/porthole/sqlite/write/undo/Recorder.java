package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Deadline;
import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.write.rows.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Watches one statement change its tables: counts the rows, and keeps them for undo. */
public final class Recorder implements AutoCloseable {
  /** Whether the write can be undone. */
  public sealed interface Outcome {}

  /** It can, with this. */
  public record Kept(Change change) implements Outcome {}

  /** It cannot, for a reason that completes "This cannot be undone:". */
  public record Lost(String reason) implements Outcome {}

  private final GuardedConnection connection;
  private final Catalog catalog;
  private final Deadline deadline;
  private final UndoMemoryLimit memoryLimit = new UndoMemoryLimit();
  private final List<String> names = new ArrayList<>();
  private final List<TableRecorder> tables = new CopyOnWriteArrayList<>();
  private AutoincrementCounters counters = new AutoincrementCounters(Map.of());
  private long changesBefore;

  public Recorder(GuardedConnection connection, Catalog catalog, Deadline deadline) {
    this.connection = connection;
    this.catalog = catalog;
    this.deadline = deadline;
  }

  /**
   * Starts to watch the ordinary tables. The statement must be compiled after this.
   *
   * @param written the tables and views that it may write, with its triggers and cascades
   * @param maxChars the length to which the values that are shown are cut
   */
  public void watch(Statement statement, List<Entry> written, int maxChars) {
    ReplaceConflicts conflicts = new ReplaceConflicts(connection, catalog, statement, written);
    for (Entry table : written) {
      if (!table.isView() && !table.isVirtual()) {
        Layout layout = Layout.read(connection, table.name());
        names.add(table.name());
        tables.add(new TableRecorder(connection, layout, memoryLimit, maxChars));
        tables.getLast().start(conflicts.of(table, layout));
      }
    }
    counters = AutoincrementCounters.read(connection, catalog, names);
    changesBefore = connection.bare().totalChanges();
  }

  /**
   * Whether total_changes alone gives the same count. It misses what REPLACE deletes and includes
   * inner tables, and an UPDATE that is not watched may visit its rows in another order.
   */
  public boolean isCountedBySqlite(Statement statement, List<Entry> written) {
    boolean orderMatters =
        statement.verb().equals("update")
            && (statement.tokens().stream()
                    .anyMatch(token -> token.is("ignore") || token.is("select"))
                || written.stream().anyMatch(table -> Names.fold(table.sql()).contains("ignore")));
    return !orderMatters
        && written.stream().noneMatch(Entry::isVirtual)
        && !new ReplaceConflicts(connection, catalog, statement, written).mayReplace();
  }

  /** Whether SQLite counted more changes than the watched tables had. Ask before finishing. */
  public boolean changedOthers() {
    return otherChanges() > 0;
  }

  /** How many more, which includes the work of virtual tables on their inner ones. */
  public long otherChanges() {
    long replaced = tables.stream().mapToLong(TableRecorder::replaced).sum();
    return connection.bare().totalChanges() - changesBefore - (Tally.total(tallies()) - replaced);
  }

  /** The rows counted so far. Any thread may ask. */
  public long rowsSoFar() {
    return tables.stream().mapToLong(table -> table.tally().rowsSoFar()).sum();
  }

  /** Keeps nothing more, because of this. */
  public void giveUp(String reason) {
    memoryLimit.giveUp(reason);
  }

  /** Call it once, when the statement has run. */
  public Outcome finish() {
    NetChange change = new NetChange();
    finishInto(change);
    return change.finish(connection, catalog);
  }

  /** The same, for a statement that is one step of a change. */
  public void finishInto(NetChange change) {
    List<Change.TableChanges> parts =
        tables.stream().map(table -> table.finish(catalog, deadline)).toList();
    change.add(parts, counters, memoryLimit);
  }

  /** Stops watching, so that another statement can follow. */
  public void dropTriggers() {
    tables.forEach(TableRecorder::dropTriggers);
  }

  /** In the order in which the tables were given. */
  public List<Tally> tallies() {
    return tables.stream().map(TableRecorder::tally).toList();
  }

  @Override
  public void close() {
    tables.forEach(TableRecorder::close);
  }
}
