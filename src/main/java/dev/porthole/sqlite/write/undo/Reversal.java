package dev.porthole.sqlite.write.undo;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.change.Written.Operation;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.write.rows.Layout;
import dev.porthole.sqlite.write.rows.Row;
import dev.porthole.sqlite.write.rows.StoredRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Puts a change's rows back, or fails if a later change is in the way. The connection must have
 * foreign keys off, so that only recorded rows are ever touched.
 */
public final class Reversal {
  private static final int ENABLE_TRIGGERS = 1003;
  private static final int MAX_SHOWN_LENGTH = 100;

  private final GuardedConnection connection;
  private final Catalog catalog;
  private final Change change;
  private final Deadline deadline;
  private final Function<UndoConflict, Failure> refusal;

  public Reversal(GuardedConnection connection, Catalog catalog, Change change, Deadline deadline) {
    this(
        connection,
        catalog,
        change,
        deadline,
        conflict -> Failure.blocked("a later change is in the way: " + conflict.what() + "."));
  }

  public Reversal(
      GuardedConnection connection,
      Catalog catalog,
      Change change,
      Deadline deadline,
      Function<UndoConflict, Failure> refusal) {
    this.refusal = refusal;
    this.connection = connection;
    this.catalog = catalog;
    this.change = change;
    this.deadline = deadline;
  }

  /** Says what it did to each table. */
  public List<Tally> apply() {
    // What the triggers did is in the record, and an old row need not pass today's checks.
    connection.bare().configure(ENABLE_TRIGGERS, false);
    connection.runTrusted("PRAGMA ignore_check_constraints = ON");
    change.parts.forEach(this::requireUntouched);
    requireSameReferences();
    AutoincrementCounters now = counters();
    List<Tally> tallies = change.parts.stream().map(this::restore).toList();
    for (String table : counters().values().keySet()) {
      // A counter that has moved on stays, so that no id that was given out later is given again.
      (now.of(table).equals(change.countersAfter.of(table)) ? change.countersBefore : now)
          .restore(connection, table);
    }
    return tallies;
  }

  /** The change's own rows are as it left them, so any difference here is a later change's. */
  private void requireSameReferences() {
    ForeignKeyCheck references = new ForeignKeyCheck(connection, catalog, change.parts, deadline);
    for (Map.Entry<ForeignKeyCheck.ForeignKeyLink, Long> children :
        references.adopted().entrySet()) {
      ForeignKeyCheck.ForeignKeyLink link = children.getKey();
      if (!children.getValue().equals(change.loose.adopted().get(link))) {
        throw inTheWay(
            "rows of %s now refer to a row of %s that this change made"
                .formatted(link.child(), link.key().table()),
            link.child());
      }
    }
    for (ForeignKeyCheck.Orphan orphan : references.orphans()) {
      if (!change.loose.orphans().contains(orphan)) {
        throw inTheWay(
            "a row of %s would refer to a row of %s that has since gone"
                .formatted(orphan.link().child(), orphan.link().key().table()),
            orphan.link().key().table());
      }
    }
  }

  private AutoincrementCounters counters() {
    return AutoincrementCounters.read(connection, catalog, change.tables);
  }

  private void requireUntouched(Change.TableChanges part) {
    Layout layout = part.layout();
    if (!Change.TableChanges.definition(catalog, layout.name()).equals(part.definition())) {
      throw inTheWay(
          "the definition or the triggers of " + layout.name() + " have changed since",
          layout.name());
    }
    try (StoredRows rows = new StoredRows(connection, layout)) {
      for (Change.Difference row : part.differences()) {
        deadline.check();
        Row key = row.key(layout);
        Row now = rows.read(key).orElse(null);
        if (!Objects.equals(now, row.after())) {
          String verb = now == null ? "deleted" : row.after() == null ? "added" : "changed";
          throw refusal.apply(
              new UndoConflict(
                  layout.describe(key) + " was " + verb + " since",
                  layout.name(),
                  Optional.of(key)));
        }
      }
    }
  }

  /** Deletes, then updates, then inserts, so that unique values are free before they are needed. */
  private Tally restore(Change.TableChanges part) {
    Layout layout = part.layout();
    Tally tally = new Tally(layout, MAX_SHOWN_LENGTH);
    List<Row> toInsert = new ArrayList<>();
    try (StoredRows rows = new StoredRows(connection, layout)) {
      for (Change.Difference row : part.differences()) {
        deadline.check();
        Operation operation =
            row.before() == null
                ? Operation.DELETE
                : row.after() == null ? Operation.INSERT : Operation.UPDATE;
        tally.add(operation, Optional.ofNullable(row.after()), row.key(layout));
        if (row.before() == null) {
          rows.delete(requireNonNull(row.after()));
        } else if (row.after() == null) {
          toInsert.add(row.before());
        }
      }
      for (Change.Difference row : part.differences().reversed()) {
        deadline.check();
        if (row.after() instanceof Row after
            && row.before() instanceof Row before
            && conflict(() -> rows.update(after, before)).isPresent()) {
          // Rows that swapped unique values can be put back in no order.
          rows.delete(after);
          toInsert.add(before);
        }
      }
      for (Row row : toInsert) {
        deadline.check();
        Optional<String> conflict = conflict(() -> rows.insert(row));
        if (conflict.isPresent()) {
          throw inTheWay(
              layout.describe(row.pick(layout.key())) + " no longer fits (" + conflict.get() + ")",
              layout.name());
        }
      }
      tally.complete(rows::read);
    }
    return tally;
  }

  private static Optional<String> conflict(Runnable write) {
    try {
      write.run();
      return Optional.empty();
    } catch (SqliteException e) {
      if (e.code() != SqliteException.CONSTRAINT) {
        throw e;
      }
      return Optional.of(e.reason());
    }
  }

  private Failure inTheWay(String what, String table) {
    return refusal.apply(new UndoConflict(what, table, Optional.empty()));
  }
}
