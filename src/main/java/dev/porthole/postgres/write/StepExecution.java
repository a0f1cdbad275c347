package dev.porthole.postgres.write;

import dev.porthole.database.Value;
import dev.porthole.database.change.StepResults;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.WriteStep;
import dev.porthole.database.change.Written;
import dev.porthole.postgres.catalog.Catalog;
import dev.porthole.postgres.guard.Cursor;
import dev.porthole.postgres.guard.Guard;
import dev.porthole.postgres.guard.Screen;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One writing statement in its transaction: run, counted and recorded. */
final class StepExecution {
  private final Transaction transaction;
  private final Write write;
  private final WriteStep step;
  private final ChangedRowCounter counter;
  private final RecordedChange recorded;
  private final Set<String> contendedKeys;
  private final Catalog catalog;
  private final List<String> notes = new ArrayList<>();
  private List<Written.RowChange> changes = List.of();
  private long affected;
  private long total;

  /** Why undo would not be exact, should the statement change any row. */
  private Optional<String> obstacle = Optional.empty();

  StepExecution(
      Transaction transaction,
      Write write,
      WriteStep step,
      ChangedRowCounter counter,
      RecordedChange recorded,
      Set<String> contendedKeys) {
    this.contendedKeys = contendedKeys;
    this.transaction = transaction;
    this.write = write;
    this.step = step;
    this.counter = counter;
    this.recorded = recorded;
    catalog = new Catalog(transaction);
  }

  void run(StepResults results) {
    Statement statement = step.statement();
    Guard guard = new Guard(transaction, catalog::tables);
    Guard.Admitted admitted = guard.admit(statement, step.query());
    // Mistakes are found in the statement as it was written, before anything is added to it.
    guard.compile(admitted);
    long lost =
        DroppedRowCounter.of(statement, transaction, () -> guard.open("", admitted, "").close());
    Optional<DmlTarget> target = DmlTarget.of(statement);
    ChangePreview preview =
        target.flatMap(found -> ChangePreview.of(found, transaction, catalog)).orElse(null);
    RowRecorder recorder = startRecording(target);

    List<String> added = new ArrayList<>(recorder == null ? List.of() : recorder.outputs());
    added.addAll(preview == null ? List.of() : preview.outputs());
    String returning =
        added.isEmpty()
            ? ""
            : (target.orElseThrow().returns() ? ", " : " RETURNING ") + String.join(", ", added);
    Written.Returned returned;
    try (Cursor rows = guard.open("", admitted, returning)) {
      returned = read(rows, rows.columns().size() - added.size(), preview, recorder);
      if (statement.verb().equals("insert")
          && statement.tokens().stream().anyMatch(token -> token.is("select"))) {
        notes.addAll(rows.notes());
      }
    }
    changes = preview == null ? List.of() : preview.changes(write.longest());
    ChangedRowCounter.RowGrowth growth = counter.next();
    affected += lost;
    total = step.isSchemaChange() ? affected : Math.max(affected, growth.changed());
    if (total > 0 || step.isSchemaChange()) {
      finishRecording(recorder, growth);
    }
    if (write.isScript()) {
      // An open cursor has its name, and keeps its table from being altered.
      transaction.select("CLOSE ALL");
    }
    describe(lost);
    target.ifPresent(this::noteRowSecurity);
    results.addWrite(step, affected, returned, notes);
  }

  private @Nullable RowRecorder startRecording(Optional<DmlTarget> target) {
    if (step.isSchemaChange()) {
      obstacle = Optional.of("it changes the schema");
    } else if (!counter.isTracked()) {
      obstacle =
          Optional.of("with track_counts off, the server does not show whether other rows change");
    } else if (Screen.hasChangingWith(step.statement())) {
      obstacle = Optional.of("the rows that a WITH query changes cannot be recorded");
    } else if (recorded.isRecording()) {
      Optional<UndoTable> table =
          target.flatMap(found -> UndoTable.find(transaction, found.name()));
      obstacle =
          table.isEmpty()
              ? Optional.of("only the rows of INSERT, UPDATE and DELETE can be recorded")
              : RowRecorder.obstacle(target.orElseThrow(), table.get());
      if (obstacle.isEmpty()) {
        return new RowRecorder(
            target.orElseThrow(), table.orElseThrow(), transaction, recorded, contendedKeys);
      }
    }
    return null;
  }

  /** Gives the rows of the statement's own RETURNING, which has so many columns. */
  private Written.@Nullable Returned read(
      Cursor rows, int own, @Nullable ChangePreview preview, @Nullable RowRecorder recorder) {
    List<List<Value>> first = new ArrayList<>();
    int shown = own > 0 ? Written.Returned.MOST_ROWS : ChangePreview.MAX_ROWS;
    while ((first.size() < shown || (recorder != null && recorded.isRecording())) && rows.next()) {
      if (first.size() < shown) {
        first.add(
            IntStream.range(0, own)
                .mapToObj(column -> rows.value(column, write.longest()))
                .toList());
      }
      if (preview != null) {
        preview.add(rows, write.longest());
      }
      if (recorder != null && recorded.isRecording()) {
        recorder.add(rows, own);
      }
    }
    affected = rows.total();
    return own == 0 ? null : new Written.Returned(rows.columns().subList(0, own), first, affected);
  }

  private void finishRecording(@Nullable RowRecorder recorder, ChangedRowCounter.RowGrowth growth) {
    obstacle.ifPresent(recorded::giveUp);
    if (total > affected) {
      recorded.giveUp(
          "rows that a cascade, a function or a move between partitions changes cannot be"
              + " recorded");
    }
    if (recorder != null && recorded.isRecording()) {
      recorder.finish(growth.updated());
    }
  }

  /** An INSERT that a policy refuses is an error, but other rows are passed over in silence. */
  private void noteRowSecurity(DmlTarget target) {
    if (target.operation() != Written.Operation.INSERT
        && transaction
            .value("SELECT row_security_active(to_regclass($1))", target.name())
            .isTrue()) {
      notes.add(
          "Row security applies to "
              + target.name()
              + ", so rows that it keeps from this role are not changed.");
    }
  }

  private void describe(long lost) {
    if (lost > 0) {
      notes.add(
          "Every row counts in a table that is dropped, loses a column or has one converted.");
    }
    if (step.isSchemaChange() || total == 0) {
      return;
    }
    if (changes.isEmpty()) {
      notes.add("The changed rows of this statement cannot be listed.");
    } else if (changes.stream()
        .anyMatch(
            change -> change.operation() == Written.Operation.UPDATE && change.before() == null)) {
      notes.add("before is null where no unchanged primary key leads to the row's earlier values.");
    }
  }

  /** With cascades and triggers, but for those that are deferred. */
  long total() {
    return total;
  }

  List<Written.RowChange> changes() {
    return changes;
  }
}
