package dev.porthole.postgres.write;

import static java.nio.charset.StandardCharsets.UTF_8;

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
  private final List<RecordedStep> steps = new ArrayList<>();

  /** Holds each table's {@link UndoTable#storage}, by its name in SQL. */
  private final Map<String, String> identity = new TreeMap<>();

  private Optional<String> refusal = Optional.empty();
  private long bytes;

  void add(RecordedStep step, String storage) {
    if (isRecording() && !step.rows().isEmpty()) {
      steps.add(step);
      identity.put(step.sqlName(), storage);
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
    identity.putAll(ServerIdentity.read(transaction));
    UndoRowsWriter body = new UndoRowsWriter();
    body.list(steps, step -> step.write(body));
    return new UndoRecord.Reversible(
        steps.stream().map(RecordedStep::name).distinct().toList(), identity, body);
  }
}
