package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.change.Write;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.PeriodicCheck;
import dev.porthole.sqlite.snapshot.SnapshotRead;
import dev.porthole.sqlite.storage.Storage;
import java.nio.file.Files;
import java.time.Duration;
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
  private final Statement statement;
  private final Deadline deadline;
  private final WriteConnections connections;
  private final Library library;

  WriteAttempts(Library library, Storage storage, Write write, Deadline deadline) {
    this.library = library;
    this.storage = storage;
    this.write = write;
    this.statement = write.statement(Dialect.SQLITE);
    this.deadline = deadline;
    connections = new WriteConnections(library, storage);
  }

  WriteExecution.WriteResult run() {
    if (storage.file().isEmpty()) {
      return inPlace(Connection.READ_WRITE, WriteLockLimit.none()).orElseThrow();
    }
    if (statement.verb().equals("create") && Files.notExists(storage.file().get())) {
      return createFile();
    }
    boolean canCopy = snapshot(deadline).canCopy();
    WriteLockLimit limit =
        canCopy ? WriteLockLimit.ofRowsAndTime(write, statement) : WriteLockLimit.ofRows(write);
    Optional<WriteExecution.WriteResult> quick = inPlace(Connection.READ_WRITE, limit);
    if (quick.isPresent()) {
      return quick.get();
    } else if (!canCopy) {
      throw limit.refusal(write, "count them with dry_run");
    }
    Duration before = deadline.remaining();
    Optional<WriteExecution.WriteResult> tried = onCopy(limit);
    if (tried.isPresent() && write.dryRun()) {
      return tried.get();
    } else if (tried.isPresent() && deadline.remaining().multipliedBy(2).compareTo(before) < 0) {
      throw Failure.blocked(
          "this slow write was first tried on a copy, and too little time is left to run it again."
              + " Nothing was saved. Repeat the call with expect_rows="
              + tried.get().total()
              + ".");
    }
    WriteLockLimit byRows = WriteLockLimit.ofRows(write);
    return inPlace(Connection.READ_WRITE, byRows)
        .orElseThrow(() -> byRows.refusal(write, "count them with dry_run"));
  }

  /** Opening would make the file, which a preview or a mistake must not leave behind. */
  private WriteExecution.WriteResult createFile() {
    int flags = Connection.READ_WRITE | Connection.CREATE;
    WriteExecution.WriteResult done =
        edit(
            connections.open(SnapshotRead.TEMPORARY, flags, deadline),
            Purpose.PREVIEW,
            WriteLockLimit.none());
    return write.dryRun() ? done : inPlace(flags, WriteLockLimit.none()).orElseThrow();
  }

  /** Empty if the limit stopped it. */
  private Optional<WriteExecution.WriteResult> inPlace(int flags, WriteLockLimit limit) {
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
  private Optional<WriteExecution.WriteResult> onCopy(WriteLockLimit limit) {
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
        throw deadline.failure().unsaved();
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

  private WriteExecution.WriteResult edit(
      GuardedConnection connection, Purpose purpose, WriteLockLimit limit) {
    try (WriteTransaction transaction = new WriteTransaction(connection, storage.label())) {
      WriteErrorAdvice mistake = new WriteErrorAdvice(statement, transaction::tables);
      return transaction.explaining(
          () -> {
            WriteExecution edit =
                new WriteExecution(
                    connection, transaction.begin(true), write, statement, connection.deadline());
            WriteExecution.WriteResult done;
            try (PeriodicCheck _ = limit.enforce(edit::rowsSoFar, connection.deadline())) {
              done = edit.run(purpose == Purpose.COUNT);
            }
            // A deferred key fails only the commit, which a preview never reaches.
            if (connection.bare().hasBrokenForeignKeys()) {
              throw Failure.sqlError(mistake.brokenKey());
            }
            approve(done);
            if (purpose == Purpose.SAVE) {
              transaction.commit();
            }
            return done;
          },
          mistake::explain);
    }
  }

  private void approve(WriteExecution.WriteResult done) {
    write.approve(done.total());
    if (done.uncounted().isPresent() && write.expectRows().isEmpty() && !write.dryRun()) {
      throw Failure.blocked(
          "this may change many rows of the virtual table %s, which cannot be counted."
                  .formatted(done.uncounted().get())
              + " Nothing was saved. If that is meant, repeat the call with expect_rows=%s."
                  .formatted(done.total()));
    }
  }
}
