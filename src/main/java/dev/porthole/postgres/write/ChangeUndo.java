package dev.porthole.postgres.write;

import dev.porthole.database.Failure;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.database.change.Written;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.postgres.wire.ServerError;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a change's rows back, its last step first, or fails if a later change is in the way. */
public final class ChangeUndo {
  private static final int MAX_SHOWN_LENGTH = 100;
  private static final String UNIQUE_VIOLATION = "23505";
  private static final String FOREIGN_KEY_VIOLATION = "23503";

  /** Deletes, then updates, then inserts, so that unique values are free before they are needed. */
  private static final List<Written.Operation> ORDER =
      List.of(Written.Operation.DELETE, Written.Operation.UPDATE, Written.Operation.INSERT);

  private static final String PARENT =
      "SELECT confrelid::regclass::text FROM pg_constraint WHERE conrelid = to_regclass($1) AND"
          + " conname = $2";

  /** Ends an attempt whose rows may fit their unique index in the reverse of the order they had. */
  private static final class RepeatRowByRow extends RuntimeException {}

  private final Transaction transaction;
  private final DatabaseHistory history;
  private final ChangeRecord change;
  private final boolean rowByRow;
  private boolean orderMayMatter;
  private @Nullable ServerError error;

  public ChangeUndo(
      Transaction transaction, DatabaseHistory history, ChangeRecord change, boolean rowByRow) {
    this.transaction = transaction;
    this.history = history;
    this.change = change;
    this.rowByRow = rowByRow;
  }

  /** Makes an attempt and, if its updates need it, another in a new transaction. */
  public static Written repeating(Function<Boolean, Written> attempt) {
    try {
      return attempt.apply(false);
    } catch (RepeatRowByRow e) {
      return attempt.apply(true);
    }
  }

  public Written run(boolean dryRun) {
    ServerIdentity.requireCommitted(transaction, history, change);
    List<RecordedStep> steps = RecordedStep.readAll(history.rows(change)).reversed();
    ChangedRowCounter counter = new ChangedRowCounter(transaction);
    if (!counter.isTracked()) {
      throw DatabaseHistory.cannotUndo(change, "track_counts is off, so a cascade would go unseen");
    }
    List<List<Written.RowChange>> examples = new ArrayList<>();
    try {
      steps.forEach(step -> examples.add(reverse(step, counter)));
      transaction.open(Bound.of("SET CONSTRAINTS ALL IMMEDIATE"), this::remember).close();
    } catch (Failure e) {
      throw error == null ? e : refusal(error);
    }
    if (!dryRun) {
      history.saveUndo(change, transaction);
    }
    long total = steps.stream().mapToLong(step -> step.rows().size()).sum();
    return new Written(!dryRun, total, total, null, Change.shareOut(examples), null, List.of());
  }

  private List<Written.RowChange> reverse(RecordedStep step, ChangedRowCounter counter) {
    UndoTable table = requireSameTable(step);
    StepReversal reversal = new StepReversal(transaction, table, step, this::remember);
    for (Written.Operation operation : ORDER) {
      List<RecordedStep.RecordedRow> rows =
          step.rows().stream().filter(row -> row.reversal() == operation).toList();
      orderMayMatter = operation == Written.Operation.UPDATE && rows.size() > 1;
      List<List<RecordedStep.RecordedRow>> batches =
          rows.isEmpty()
              ? List.of()
              : orderMayMatter && rowByRow
                  ? rows.reversed().stream().map(List::of).toList()
                  : List.of(rows);
      for (List<RecordedStep.RecordedRow> batch : batches) {
        if (reversal.apply(operation, batch).orElse(null) instanceof RecordedStep.RecordedRow row) {
          String verb = row.after() == null ? " was added since" : " was changed or deleted since";
          throw history.inTheWay(
              change,
              reversal.describe(row) + verb,
              step.name(),
              Optional.of(body -> holds(body, step, row)));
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
      throw inTheWay(
          "rows of " + child + " now refer to a row of " + step.name() + " that this change made",
          child);
    }
    return reversal.examples(ChangePreview.MAX_ROWS, MAX_SHOWN_LENGTH);
  }

  private UndoTable requireSameTable(RecordedStep step) {
    Supplier<Failure> redefined =
        () -> inTheWay("the definition of " + step.name() + " has changed since", step.name());
    UndoTable.find(transaction, step.sqlName()).orElseThrow(redefined);
    // From here on it can get no other definition, and no trigger.
    transaction.select("LOCK TABLE " + step.sqlName() + " IN ROW EXCLUSIVE MODE");
    UndoTable table =
        UndoTable.find(transaction, step.sqlName())
            .filter(found -> found.definition().equals(step.definition()))
            .orElseThrow(redefined);
    if (!table.storage().equals(change.identity().get(step.sqlName()))) {
      throw DatabaseHistory.cannotUndo(
          change,
          step.name()
              + " has been restored, emptied or rewritten since, and may not hold the change");
    }
    if (table.obstacle(step.reversals(), step.assigned()).orElse(null) instanceof String obstacle) {
      throw inTheWay(obstacle, step.name());
    }
    return table;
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
  private RuntimeException refusal(ServerError refused) {
    if (refused.is(UNIQUE_VIOLATION) && orderMayMatter && !rowByRow) {
      return new RepeatRowByRow();
    }
    String reason = Wording.excerpt(refused.account().replaceFirst("\\.$", ""), 400);
    if (refused.table().isEmpty()) {
      return DatabaseHistory.cannotUndo(change, "its rows cannot be put back (" + reason + ")");
    }
    String table = refused.table();
    if (refused.is(FOREIGN_KEY_VIOLATION) && refused.reason().startsWith("insert or update")) {
      table =
          transaction.select(PARENT, table, refused.constraint()).stream()
              .map(row -> row.getFirst().asText())
              .findFirst()
              .orElse(table);
    }
    return inTheWay("its rows no longer fit (" + reason + ")", nameOf(table));
  }

  private String nameOf(String sqlName) {
    return UndoTable.find(transaction, sqlName).map(UndoTable::name).orElse(sqlName);
  }

  private Failure inTheWay(String what, String table) {
    return history.inTheWay(change, what, table, Optional.empty());
  }
}
