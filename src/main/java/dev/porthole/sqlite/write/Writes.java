package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.Written;
import dev.porthole.database.history.ChangeLog;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.database.source.UserPaths;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.sqlite.write.undo.Change;
import dev.porthole.sqlite.write.undo.ChangeCodec;
import dev.porthole.sqlite.write.undo.FileIdentity;
import dev.porthole.sqlite.write.undo.Reversal;
import dev.porthole.sqlite.write.undo.RowSample;
import dev.porthole.sqlite.write.undo.Tally;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Every write of one process, each in a transaction and a connection of its own. */
public final class Writes {
  private final Supplier<Library> library;
  private final ChangeLog ofFiles;
  private final ChangeLog ofMemory = ChangeLog.inMemory();

  public Writes(Supplier<Library> library) {
    this(library, ChangeLog.inMemory());
  }

  public Writes(Supplier<Library> library, ChangeLog ofFiles) {
    this.library = library;
    this.ofFiles = ofFiles;
  }

  public DatabaseHistory historyOf(Storage storage) {
    return storage
        .file()
        .map(file -> ofFiles.of(UserPaths.real(file).orElse(file).toString()))
        .orElseGet(() -> ofMemory.of(storage.toString()));
  }

  public Written run(Storage storage, Write write, Deadline deadline) {
    return new WriteAttempts(library.get(), storage, write, historyOf(storage), deadline).run();
  }

  public Written undo(Storage storage, String changeId, Deadline deadline) {
    return undo(storage, changeId, false, deadline);
  }

  public Written undo(Storage storage, String changeId, boolean dryRun, Deadline deadline) {
    DatabaseHistory history = historyOf(storage);
    ChangeRecord saved = history.find(changeId);
    if (saved.state() == ChangeRecord.State.SAVING) {
      // The rows cannot tell: the same statement may have been sent again since.
      throw DatabaseHistory.notKnownToBeSaved(saved);
    }
    UndoRowsReader body = history.rows(saved);
    Change change = ChangeCodec.read(body);
    RowSample sample = RowSample.read(body);
    try (WriteTransaction transaction =
        new WriteTransaction(
            new WriteConnections(library.get(), storage).open(Connection.READ_WRITE, deadline),
            storage.label())) {
      return transaction.explaining(
          () -> {
            GuardedConnection connection = transaction.connection();
            Catalog catalog = transaction.begin(false);
            FileIdentity file = new FileIdentity(connection, catalog, storage);
            file.requireSameFile(saved, history.after(saved));
            Optional<String> doubt = file.doubt(saved, change, sample, history);
            connection.enforce(new WriteRules(catalog, false, false));
            List<Tally> tallies =
                new Reversal(
                        connection,
                        catalog,
                        change,
                        deadline,
                        conflict -> conflict.refusal(history, saved))
                    .apply();
            // Only now, since a refusal that names a row in the way says more.
            if (doubt.isPresent()) {
              throw DatabaseHistory.cannotUndo(saved, doubt.get());
            }
            if (!dryRun) {
              history.saveUndo(saved, transaction);
            }
            long total = Tally.total(tallies);
            List<String> notes = tallies.size() > 1 ? List.of(Tally.summary(tallies)) : List.of();
            return new Written(!dryRun, total, total, null, Tally.examples(tallies), null, notes);
          },
          error -> "the rows cannot be put back (" + error.reason() + ").");
    }
  }
}
