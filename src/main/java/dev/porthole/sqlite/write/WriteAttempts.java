package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.WriteStep;
import dev.porthole.database.change.Written;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.sql.Dialect;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.PeriodicCheck;
import dev.porthole.sqlite.snapshot.SnapshotRead;
import dev.porthole.sqlite.storage.Storage;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs one write: on the file while that is quick, and on a private copy to preview or count a slow
 * one, so that the write lock is held for long only by a change that will be saved.
 */
final class WriteAttempts {
  /** What an attempt is for. */
  private enum Purpose {
    SAVE,
    PREVIEW,
    COUNT
  }

  private final Storage storage;
  private final Write write;
  private final List<WriteStep> steps;
  private final DatabaseHistory history;
  private final Deadline deadline;
  private final WriteConnections connections;
  private final Library library;

  WriteAttempts(
      Library library, Storage storage, Write write, DatabaseHistory history, Deadline deadline) {
    this.library = library;
    this.storage = storage;
    this.write = write;
    this.steps = write.steps(Dialect.SQLITE);
    this.history = history;
    this.deadline = deadline;
    connections = new WriteConnections(library, storage);
  }

  Written run() {
    if (storage.file().isEmpty()) {
      return inPlace(Connection.READ_WRITE, WriteLockLimit.none()).orElseThrow();
    }
    if (steps.stream().anyMatch(step -> step.statement().verb().equals("create"))
        && Files.notExists(storage.file().get())) {
      return createFile();
    }
    boolean canCopy = snapshot(deadline).canCopy();
    WriteLockLimit limit =
        canCopy ? WriteLockLimit.ofRowsAndTime(write, steps) : WriteLockLimit.ofRows(write);
    Optional<Written> quick = inPlace(Connection.READ_WRITE, limit);
    if (quick.isPresent()) {
      return quick.get();
    } else if (!canCopy) {
      throw limit.refusal(write, "count them with dry_run");
    }
    Duration before = deadline.remaining();
    Optional<Written> tried = onCopy(limit);
    if (tried.isPresent() && write.dryRun()) {
      return tried.get();
    } else if (tried.isPresent() && deadline.remaining().multipliedBy(2).compareTo(before) < 0) {
      throw Failure.blocked(
          "this slow write was first tried on a copy, and too little time is left to run it again."
              + " Nothing was saved. Repeat the call with expect_rows="
              + tried.get().totalRows()
              + (steps.stream().anyMatch(WriteStep::isRead)
                  ? ", and without its slow reads."
                  : "."));
    }
    WriteLockLimit byRows = WriteLockLimit.ofRows(write);
    return inPlace(Connection.READ_WRITE, byRows)
        .orElseThrow(() -> byRows.refusal(write, "count them with dry_run"));
  }

  /** Opening would make the file, which a preview or a mistake must not leave behind. */
  private Written createFile() {
    int flags = Connection.READ_WRITE | Connection.CREATE;
    Written done =
        edit(
            connections.open(SnapshotRead.TEMPORARY, flags, deadline),
            Purpose.PREVIEW,
            WriteLockLimit.none());
    return write.dryRun() ? done : inPlace(flags, WriteLockLimit.none()).orElseThrow();
  }

  /** Empty if the limit stopped it. */
  private Optional<Written> inPlace(int flags, WriteLockLimit limit) {
    try {
      return Optional.of(
          edit(
              connections.open(flags, deadline.attempt()),
              write.dryRun() ? Purpose.PREVIEW : Purpose.SAVE,
              limit));
    } catch (Failure e) {
      if (!limit.hasStopped()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Fails as the write itself would. Empty if no copy could be made. */
  private Optional<Written> onCopy(WriteLockLimit limit) {
    // A refusal says more than a timeout would, so time is left to give it.
    Deadline attempt = deadline.attempt();
    Duration time =
        limit.isExceeded()
            ? deadline.remaining().multipliedBy(9).dividedBy(10)
            : deadline.remaining();
    try (Deadline.Alarm _ = deadline.onStop(time, attempt::cancel)) {
      GuardedConnection copy = snapshot(attempt).copy();
      return Optional.of(
          edit(copy, write.dryRun() ? Purpose.PREVIEW : Purpose.COUNT, WriteLockLimit.none()));
    } catch (Failure e) {
      if (deadline.isOver()) {
        // Its own failure names the step.
        throw (e.kind() == Failure.Kind.TIMED_OUT ? e : deadline.failure()).unsaved();
      } else if (!attempt.isOver() && e.kind() != Failure.Kind.UNAVAILABLE) {
        throw e;
      } else if (limit.isExceeded()) {
        throw limit.refusal(write, "count them with a SELECT");
      }
      return Optional.empty();
    }
  }

  private SnapshotRead snapshot(Deadline until) {
    return new SnapshotRead(library, storage, Map.of(), until, () -> {});
  }

  private Written edit(GuardedConnection connection, Purpose purpose, WriteLockLimit limit) {
    try (WriteTransaction transaction = new WriteTransaction(connection, storage.label())) {
      return transaction.explaining(
          () -> {
            ScriptExecution script = new ScriptExecution(transaction, write);
            try (PeriodicCheck _ = limit.enforce(script, connection.deadline())) {
              script.run(steps, purpose == Purpose.COUNT);
            }
            return purpose == Purpose.SAVE
                ? script.save(history, storage)
                : script.preview(history);
          },
          new WriteErrorAdvice(steps.getLast().statement(), transaction::tables)::explain);
    }
  }
}
