package dev.porthole.sqlite.write;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.database.Failure;
import dev.porthole.database.change.StepResults;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.WriteStep;
import dev.porthole.database.change.Written;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.database.history.UndoRecord;
import dev.porthole.database.history.UndoRowsWriter;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.ReadGuard;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.sqlite.write.undo.Change;
import dev.porthole.sqlite.write.undo.ChangeCodec;
import dev.porthole.sqlite.write.undo.FileIdentity;
import dev.porthole.sqlite.write.undo.NetChange;
import dev.porthole.sqlite.write.undo.Recorder;
import dev.porthole.sqlite.write.undo.RowSample;
import dev.porthole.sqlite.write.undo.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** The steps of one change, run in order inside its transaction. Nothing is saved yet. */
final class ScriptExecution {
  private final WriteTransaction transaction;
  private final GuardedConnection connection;
  private final Write write;
  private final StepResults results;
  private final NetChange netChange = new NetChange();
  private final List<Tally> tallies = new ArrayList<>();
  private Catalog catalog;
  private long total;
  private Optional<String> uncounted = Optional.empty();
  private volatile LongSupplier rowsSoFar = () -> 0;
  private volatile OptionalLong readBegan = OptionalLong.empty();

  /** Begins the transaction. */
  ScriptExecution(WriteTransaction transaction, Write write) {
    this.transaction = transaction;
    this.connection = transaction.connection();
    this.write = write;
    results = new StepResults(write);
    catalog = transaction.begin(true);
  }

  /** No more than the total will be. Any thread may ask. */
  long rowsSoFar() {
    return rowsSoFar.getAsLong();
  }

  /** How long the current step has run, if it is a read. Any thread may ask. */
  Duration timeReading() {
    long now = System.nanoTime();
    return Duration.ofNanos(now - readBegan.orElse(now));
  }

  /**
   * Runs every step, and fails unless the change may be saved.
   *
   * @param onlyCount whether the rows need not be kept, since only their number is wanted
   */
  void run(List<WriteStep> steps, boolean onlyCount) {
    WriteStep brokeKey = null;
    for (WriteStep step : steps) {
      Runnable work = step.isRead() ? () -> read(step) : () -> write(step, onlyCount);
      step.run(() -> transaction.runExplaining(work, advice(step)::explain));
      brokeKey =
          connection.bare().hasBrokenForeignKeys() ? requireNonNullElse(brokeKey, step) : null;
    }
    // A deferred key fails only the commit, which a preview never reaches.
    if (brokeKey != null) {
      throw Failure.sqlError(WriteStep.prefix(brokeKey.number()) + advice(brokeKey).brokenKey());
    }
    approve();
  }

  private WriteErrorAdvice advice(WriteStep step) {
    return new WriteErrorAdvice(step.statement(), transaction::tables);
  }

  /** Behind a read's own guards, apart from the read-only file. */
  private void read(WriteStep step) {
    readBegan = OptionalLong.of(System.nanoTime());
    results.addRead(step, ReadGuard.seal(connection).query(step.query(), transaction::tables));
    readBegan = OptionalLong.empty();
    connection.runTrusted("PRAGMA query_only = 0");
  }

  private void write(WriteStep step, boolean onlyCount) {
    WriteExecution execution = new WriteExecution(connection, catalog, write, step, netChange);
    long earlier = total;
    rowsSoFar = () -> earlier + execution.rowsSoFar();
    WriteExecution.WriteResult done = execution.run(onlyCount);
    total += done.total();
    tallies.addAll(done.tallies());
    uncounted = uncounted.or(done::uncounted);
    results.addWrite(step, done.affected(), done.returned(), done.notes());
    if (step.isSchemaChange() && write.isScript()) {
      catalog = transaction.readCatalog();
    }
  }

  private void approve() {
    write.approve(total);
    if (uncounted.isPresent() && write.expectRows().isEmpty() && !write.dryRun()) {
      throw Failure.blocked(
          "this may change many rows of the virtual table %s, which cannot be counted."
                  .formatted(uncounted.get())
              + " Nothing was saved. If that is meant, repeat the call with expect_rows=%s."
                  .formatted(total));
    }
  }

  /** Commits, with the change's record. */
  Written save(DatabaseHistory history, Storage storage) {
    UndoRecord undo =
        switch (netChange.finish(connection, catalog)) {
          case Recorder.Lost(String reason) -> new UndoRecord.Irreversible(reason);
          case Recorder.Kept(Change change) -> {
            UndoRowsWriter body = new UndoRowsWriter();
            ChangeCodec.write(change, body);
            RowSample.take(connection, catalog, change).write(body);
            yield new UndoRecord.Reversible(
                change.changedTables(),
                new FileIdentity(connection, catalog, storage).afterCommit(change),
                body);
          }
        };
    return written(history.save(write, total, undo, transaction));
  }

  /** What saving would do. */
  Written preview(DatabaseHistory history) {
    return written(history.preview(netChange.refusal(), netChange.bytes()));
  }

  private Written written(DatabaseHistory.SaveResult result) {
    List<String> notes = new ArrayList<>();
    String end = write.dryRun() ? "; saving this needs expect_rows." : ".";
    uncounted.ifPresent(
        table ->
            notes.add("total_rows lacks the rows of " + table + ", which cannot be counted" + end));
    notes.addAll(result.notes());
    return results.written(total, result.changeId(), Tally.examples(tallies), notes);
  }
}
