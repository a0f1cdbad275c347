package dev.porthole.postgres.write;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.change.Written;
import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.postgres.wire.ServerError;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts a change's rows back, its last step first. Nothing is saved yet. */
final class ChangeReversal {
  private static final int MAX_SHOWN_LENGTH = 100;
  private static final String FOREIGN_KEY_VIOLATION = "23503";

  /** Past this many rows, a nested loop is sure to follow their order. */
  private static final int MAX_SINGLE_UPDATES = 200;

  /** Deletes, then updates, then inserts, so that unique values are free before they are needed. */
  private static final List<Written.Operation> ORDER =
      List.of(Written.Operation.DELETE, Written.Operation.UPDATE, Written.Operation.INSERT);

  private static final String SETTINGS =
      """
      SELECT set_config('array_nulls', 'on', true), set_config('xmloption', 'content', true),
        set_config('enable_hashjoin', $1, true), set_config('enable_mergejoin', $1, true)\
      """;

  private static final String PARENT =
      "SELECT confrelid::regclass::text FROM pg_constraint WHERE conrelid = to_regclass($1) AND"
          + " conname = $2";

  /** The rows cannot go back. The transaction must not be saved. */
  static final class ReversalConflict extends RuntimeException {
    final String what;

    /** Empty if no table is to blame. */
    final String table;

    /** Whether another change's rows include the one in the way, if it is one row. */
    final transient Optional<Predicate<UndoRowsReader>> holdsRow;

    final boolean orderMayMatter;

    ReversalConflict(
        String what,
        String table,
        Optional<Predicate<UndoRowsReader>> holdsRow,
        boolean orderMayMatter) {
      this.what = what;
      this.table = table;
      this.holdsRow = holdsRow;
      this.orderMayMatter = orderMayMatter;
    }
  }

  private final Transaction transaction;
  private final Map<String, UndoTable> tables;
  private final boolean inOrder;
  private boolean severalUpdates;
  private @Nullable ServerError error;

  /**
   * Takes the tables by their names in SQL.
   *
   * @param inOrder whether to update rows in the reverse of the order they had, which is slower but
   *     fits a unique index
   */
  ChangeReversal(Transaction transaction, Map<String, UndoTable> tables, boolean inOrder) {
    this.transaction = transaction;
    this.tables = tables;
    this.inOrder = inOrder;
  }

  void apply(List<RecordedStep> steps) {
    ChangedRowCounter counter = new ChangedRowCounter(transaction);
    if (!counter.isTracked()) {
      throw conflict("track_counts is off, so a cascade would go unseen", "");
    }
    transaction.select(SETTINGS, inOrder ? "off" : "on");
    transaction.select("SET CONSTRAINTS ALL DEFERRED");

    try {
      steps.reversed().forEach(step -> reverse(step, counter));
      transaction.open(Bound.of("SET CONSTRAINTS ALL IMMEDIATE"), this::remember).close();
    } catch (Failure e) {
      throw error == null ? e : conflict(error);
    }
  }

  /** A few of the rows, as an answer shows what {@link #apply} did. */
  List<Written.RowChange> examples(List<RecordedStep> steps) {
    return Written.examples(
        steps.reversed().stream()
            .map(step -> reversalOf(step).examples(ChangePreview.MAX_ROWS, MAX_SHOWN_LENGTH))
            .toList());
  }

  private StepReversal reversalOf(RecordedStep step) {
    return new StepReversal(
        transaction, requireNonNull(tables.get(step.sqlName())), step, this::remember);
  }

  private void reverse(RecordedStep step, ChangedRowCounter counter) {
    StepReversal reversal = reversalOf(step);
    for (Written.Operation operation : ORDER) {
      List<RecordedStep.RecordedRow> rows =
          step.rows().stream().filter(row -> row.reversal() == operation).toList();
      severalUpdates = operation == Written.Operation.UPDATE && rows.size() > 1;
      for (List<RecordedStep.RecordedRow> batch : batches(rows)) {
        if (reversal.apply(operation, batch).orElse(null) instanceof RecordedStep.RecordedRow row) {
          String verb = row.after() == null ? " was added since" : " was changed or deleted since";
          throw new ReversalConflict(
              reversal.describe(row) + verb,
              step.name(),
              Optional.of(body -> holds(body, step, row)),
              false);
        }
      }
    }
    ChangedRowCounter.RowGrowth growth = counter.next();
    if (growth.changed() != step.rows().size()) {
      String child =
          growth.tables().stream()
              .map(this::nameOf)
              .filter(name -> !name.equals(step.name()))
              .findFirst()
              .orElse(step.name());
      throw conflict(
          "rows of " + child + " now refer to a row of " + step.name() + " that this change made",
          child);
    }
  }

  private List<List<RecordedStep.RecordedRow>> batches(List<RecordedStep.RecordedRow> rows) {
    if (!severalUpdates || !inOrder) {
      return rows.isEmpty() ? List.of() : List.of(rows);
    }
    return rows.size() > MAX_SINGLE_UPDATES
        ? List.of(rows.reversed())
        : rows.reversed().stream().map(List::of).toList();
  }

  private static boolean holds(
      UndoRowsReader body, RecordedStep step, RecordedStep.RecordedRow row) {
    return RecordedStep.readAll(body).stream()
        .filter(other -> other.sqlName().equals(step.sqlName()))
        .flatMap(other -> other.rows().stream())
        .anyMatch(other -> other.key().equals(row.key()));
  }

  private String remember(ServerError refused) {
    error = refused;
    return refused.account();
  }

  /**
   * The server names the table that has the constraint. A missing parent is another table's doing.
   */
  private ReversalConflict conflict(ServerError refused) {
    String table = refused.table();
    if (refused.is(FOREIGN_KEY_VIOLATION) && refused.reason().startsWith("insert or update")) {
      table =
          transaction.select(PARENT, table, refused.constraint()).stream()
              .map(row -> row.getFirst().asText())
              .findFirst()
              .orElse(table);
    }
    return new ReversalConflict(
        "its rows no longer fit ("
            + Wording.excerpt(refused.account().replaceFirst("\\.$", ""), 400)
            + ")",
        table.isEmpty() ? "" : nameOf(table),
        Optional.empty(),
        // A unique or an exclusion constraint.
        severalUpdates && refused.is("23505", "23P01"));
  }

  private static ReversalConflict conflict(String what, String table) {
    return new ReversalConflict(what, table, Optional.empty(), false);
  }

  private String nameOf(String sqlName) {
    return UndoTable.find(transaction, sqlName).map(UndoTable::name).orElse(sqlName);
  }
}
