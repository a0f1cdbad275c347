package dev.porthole.postgres.write;

import dev.porthole.database.Failure;
import dev.porthole.database.change.StepResults;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.WriteStep;
import dev.porthole.database.change.Written;
import dev.porthole.database.history.ChangeLog;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.postgres.catalog.Catalog;
import dev.porthole.postgres.guard.Guard;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** One change in its transaction: its steps run and counted, then judged, and only then saved. */
public final class Change {

  private final Transaction transaction;
  private final Write write;
  private final DatabaseHistory history;
  private final RecordingAttempts attempts;
  private final RecordedChange recorded = new RecordedChange();
  private final StepResults results;
  private final List<List<Written.RowChange>> examples = new ArrayList<>();

  private long total;

  /** With no history, so it cannot be undone. */
  public Change(Transaction transaction, Write write) {
    this(transaction, write, ChangeLog.inMemory().of(""), new RecordingAttempts());
    recorded.giveUp("no history is kept");
  }

  public Change(
      Transaction transaction, Write write, DatabaseHistory history, RecordingAttempts attempts) {
    this.transaction = transaction;
    this.write = write;
    this.history = history;
    this.attempts = attempts;
    results = new StepResults(write);
    attempts.refusal().ifPresent(recorded::giveUp);
    if (write.expectRows().orElse(0) > ChangeLog.MAX_CHANGE_BYTES / ChangeLog.BYTES_PER_ROW) {
      recorded.giveUp(ChangeLog.TOO_LARGE);
    }
  }

  public Written run(Statement statement) {
    return run(List.of(new WriteStep(WriteStep.ALONE, write.query(), statement)));
  }

  /** Leaves the rollback of a preview or a refusal to whoever closes the transaction. */
  public Written run(List<WriteStep> steps) {
    ChangedRowCounter counter = new ChangedRowCounter(transaction);
    for (WriteStep step : steps) {
      step.run(step.isRead() ? () -> read(step) : () -> write(step, counter));
    }
    // Deferred constraints and triggers belong in the preview and in the count.
    String deferred =
        write.isScript() ? "a deferred constraint failed after step " + steps.size() + ": " : "";
    transaction
        .open(Bound.of("SET CONSTRAINTS ALL IMMEDIATE"), error -> deferred + error.account())
        .close();
    long late = counter.next().changed();
    if (late > 0) {
      recorded.giveUp("rows that a deferred trigger changes cannot be recorded");
    }
    total += late;
    write.approve(total);
    attempts.rehearseUndo(recorded, transaction);

    List<String> notes = new ArrayList<>();
    if (!counter.isTracked()
        && steps.stream().anyMatch(step -> !step.isRead() && !step.isSchemaChange())) {
      notes.add(
          "total_rows leaves out cascades and triggers, since the server's track_counts is off.");
    }
    if (total > results.affected()) {
      notes.add(
          "total_rows also counts rows that changes does not list: those of cascades, triggers and"
              + " WITH queries, and moves between partitions.");
    }
    DatabaseHistory.SaveResult result =
        write.dryRun()
            ? recorded.preview(history)
            : history.save(write, total, recorded.finish(transaction), transaction);
    notes.addAll(result.notes());
    return results.written(total, result.changeId(), Written.examples(examples), notes);
  }

  /** Behind a read's own guards. The rollback also ends whatever its functions have set. */
  private void read(WriteStep step) {
    Guard guard = new Guard(transaction, new Catalog(transaction)::tables, false);
    transaction.select("SAVEPOINT reading");
    transaction.select("SET LOCAL transaction_read_only = on");
    results.addRead(step, guard.open("", guard.admit(step.statement(), step.query()), ""));
    transaction.select("ROLLBACK TO reading");
    transaction.select("RELEASE reading");
  }

  private void write(WriteStep step, ChangedRowCounter counter) {
    boolean wasRecording = recorded.isRecording();
    StepExecution execution =
        new StepExecution(
            transaction, write, step, counter, recorded, attempts.contendedKeys(step.number()));
    try {
      execution.run(results);
    } catch (Failure e) {
      // Recording reads rows that the statement alone would never send.
      throw wasRecording && e.kind() == Failure.Kind.TOO_LARGE
          ? attempts.repeatUnrecorded(ChangeLog.TOO_LARGE)
          : e;
    }
    if (recorded.gaveUpFor(RowRecorder.CONCURRENT)) {
      attempts.repeatUnlessLast();
    }

    total += execution.total();
    if (!execution.changes().isEmpty()) {
      examples.add(execution.changes());
    }
  }
}
