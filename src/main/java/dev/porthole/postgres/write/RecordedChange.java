package dev.porthole.postgres.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.change.Written;
import dev.porthole.database.history.ChangeLog;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.database.history.UndoRecord;
import dev.porthole.database.history.UndoRowsWriter;
import dev.porthole.postgres.guard.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The recorded steps of one change, within the memory that it may take, or why there are none. */
final class RecordedChange {
  private static final int MAX_REHEARSED_ROWS = 10_000;

  private final List<RecordedStep> steps = new ArrayList<>();

  private final Map<String, UndoTable> tables = new TreeMap<>();
  private Optional<String> refusal = Optional.empty();
  private long bytes;

  void add(RecordedStep step, UndoTable table) {
    if (isRecording() && !step.rows().isEmpty()) {
      steps.add(step);
      tables.put(step.sqlName(), table);
    }
  }

  /** Counts one side of a row, and says whether recording goes on. */
  boolean spend(String row) {
    bytes += ChangeLog.BYTES_PER_ROW + row.getBytes(UTF_8).length;
    if (bytes > ChangeLog.MAX_CHANGE_BYTES) {
      giveUp(ChangeLog.TOO_LARGE);
    }
    return isRecording();
  }

  long room() {
    return ChangeLog.MAX_CHANGE_BYTES - bytes;
  }

  /**
   * Undoes the change and takes that back, where a constraint might refuse rows that it once held.
   * A conflict ends the transaction.
   */
  void rehearseUndo(Transaction transaction, boolean inOrder) {
    boolean inDoubt =
        tables.values().stream().anyMatch(UndoTable::unusualConstraints)
            || steps.stream()
                .anyMatch(
                    step ->
                        step.reversals()
                            .containsAll(
                                List.of(Written.Operation.INSERT, Written.Operation.DELETE)));
    if (isRecording()
        && inDoubt
        && steps.stream().mapToInt(step -> step.rows().size()).sum() <= MAX_REHEARSED_ROWS) {
      transaction.select("SAVEPOINT rehearsal");
      new ChangeReversal(transaction, tables, inOrder).apply(steps);
      transaction.select("ROLLBACK TO rehearsal");
    }
  }

  /** The first reason stands. */
  void giveUp(String reason) {
    refusal = refusal.or(() -> Optional.of(reason));
    steps.clear();
  }

  boolean gaveUpFor(String reason) {
    return refusal.equals(Optional.of(reason));
  }

  boolean isRecording() {
    return refusal.isEmpty();
  }

  DatabaseHistory.SaveResult preview(DatabaseHistory history) {
    return history.preview(refusal, bytes);
  }

  UndoRecord finish(Transaction transaction) {
    if (refusal.isPresent()) {
      return new UndoRecord.Irreversible(refusal.get());
    }
    Map<String, String> identity = new TreeMap<>(ServerIdentity.read(transaction));
    tables.forEach((name, table) -> identity.put(name, table.storage()));
    UndoRowsWriter body = new UndoRowsWriter();
    body.list(steps, step -> step.write(body));
    return new UndoRecord.Reversible(
        steps.stream().map(RecordedStep::name).distinct().toList(), identity, body);
  }
}
