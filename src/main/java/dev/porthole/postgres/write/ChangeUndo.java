package dev.porthole.postgres.write;

import dev.porthole.database.Failure;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.database.change.Written;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.postgres.guard.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Undoes a saved change, or fails if this is another database or a later change is in the way. */
public record ChangeUndo(
    Transaction transaction, DatabaseHistory history, ChangeRecord change, boolean inOrder) {
  /** Ends an attempt whose rows may fit their constraints in the reverse of the order they had. */
  private static final class RepeatInOrder extends RuntimeException {}

  /** Makes an attempt and, if its updates need it, another in a new transaction. */
  public static Written repeating(Function<Boolean, Written> attempt) {
    try {
      return attempt.apply(false);
    } catch (RepeatInOrder e) {
      return attempt.apply(true);
    }
  }

  public Written run(boolean dryRun) {
    ServerIdentity.requireCommitted(transaction, history, change);
    ServerIdentity.restoreSettings(transaction, change);
    List<RecordedStep> steps = RecordedStep.readAll(history.rows(change));
    // A row that the change left shows that the change is here. One that it deleted shows nothing.
    boolean onlyDeleted =
        steps.stream().flatMap(step -> step.rows().stream()).allMatch(row -> row.after() == null);
    Map<String, UndoTable> tables = new HashMap<>();
    for (RecordedStep step : steps.reversed()) {
      requireSameTable(tables.computeIfAbsent(step.sqlName(), _ -> lock(step)), step, onlyDeleted);
    }
    ChangeReversal reversal = new ChangeReversal(transaction, tables, inOrder);
    try {
      reversal.apply(steps);
    } catch (ChangeReversal.ReversalConflict e) {
      if (e.orderMayMatter && !inOrder) {
        throw new RepeatInOrder();
      }
      throw e.table.isEmpty()
          ? DatabaseHistory.cannotUndo(change, e.what)
          : history.inTheWay(change, e.what, e.table, e.holdsRow);
    }
    List<Written.RowChange> examples = reversal.examples(steps);
    if (!dryRun) {
      history.saveUndo(change, transaction);
    }
    long total = steps.stream().mapToLong(step -> step.rows().size()).sum();
    return new Written(!dryRun, total, total, null, examples, null, List.of());
  }

  /** Gives a step's table, which from here on can get no other definition, and no trigger. */
  private UndoTable lock(RecordedStep step) {
    if (UndoTable.find(transaction, step.sqlName()).isEmpty()) {
      throw redefined(step);
    }
    transaction.select("LOCK TABLE " + step.sqlName() + " IN ROW EXCLUSIVE MODE");
    return UndoTable.find(transaction, step.sqlName()).orElseThrow(() -> redefined(step));
  }

  private void requireSameTable(UndoTable table, RecordedStep step, boolean onlyDeleted) {
    if (!table.definition().equals(step.definition())) {
      throw redefined(step);
    }
    String storage = change.identity().getOrDefault(step.sqlName(), "");
    if (!table.isSameTable(storage) || (onlyDeleted && table.wasRewritten(storage))) {
      throw DatabaseHistory.cannotUndo(
          change,
          step.name()
              + " has been restored, emptied or rewritten since, and may not hold the change");
    }
    if (table.obstacle(step.reversals(), step.assigned()).orElse(null) instanceof String obstacle) {
      throw inTheWay(obstacle, step);
    }
  }

  private Failure redefined(RecordedStep step) {
    return inTheWay("the definition of " + step.name() + " has changed since", step);
  }

  private Failure inTheWay(String what, RecordedStep step) {
    return history.inTheWay(change, what, step.name(), Optional.empty());
  }
}
