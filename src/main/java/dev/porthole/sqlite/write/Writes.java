package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.Written;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.sqlite.write.undo.Change;
import dev.porthole.sqlite.write.undo.History;
import dev.porthole.sqlite.write.undo.Recorder;
import dev.porthole.sqlite.write.undo.Reversal;
import dev.porthole.sqlite.write.undo.Tally;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every write of one process, each in a transaction and a connection of its own. */
public final class Writes {
  /** SQLite's name for a private database that is gone once it is closed. */
  private static final String THROWAWAY = "";

  private final Supplier<Library> library;
  private final History history = new History();

  public Writes(Supplier<Library> library) {
    this.library = library;
  }

  public Written run(Storage storage, Write write, Deadline deadline) {
    Statement statement = write.statement(Dialect.SQLITE);
    int flags = Connection.READ_WRITE;
    if (statement.verb().equals("create") && storage.file().filter(Files::notExists).isPresent()) {
      // Opening would make the file, which a preview or a mistake must not leave behind.
      flags |= Connection.CREATE;
      try (Transaction rehearsal =
          new Transaction(library.get(), THROWAWAY, flags, storage.label(), deadline)) {
        Edit.Done done = edit(rehearsal, write, statement, false, deadline);
        if (write.dryRun()) {
          return written(done, false, null);
        }
      }
    } else {
      requireDatabase(storage);
    }
    try (Transaction transaction =
        new Transaction(library.get(), storage.writeUri(), flags, storage.label(), deadline)) {
      Edit.Done done = edit(transaction, write, statement, !write.dryRun(), deadline);
      return written(
          done,
          !write.dryRun(),
          !write.dryRun() && done.outcome() instanceof Recorder.Kept(Change change)
              ? history.add(storage, change)
              : null);
    }
  }

  private static Edit.Done edit(
      Transaction transaction, Write write, Statement statement, boolean save, Deadline deadline) {
    GuardedConnection connection = transaction.connection();
    WriteMistake mistake = new WriteMistake(statement, transaction::tables);
    return transaction.explaining(
        () -> {
          Edit.Done done =
              new Edit(connection, transaction.begin(true), write, statement, deadline).run();
          // A deferred key fails only the commit, which a preview never reaches.
          if (connection.bare().hasBrokenForeignKeys()) {
            throw Failure.sqlError(mistake.brokenKey());
          }
          write.approve(done.total());
          if (save) {
            transaction.commit();
          }
          return done;
        },
        mistake::explain);
  }

  private static Written written(Edit.Done done, boolean saved, @Nullable String changeId) {
    List<String> notes = new ArrayList<>(done.notes());
    if (done.outcome() instanceof Recorder.Lost(String reason)) {
      notes.add("This cannot be undone: " + reason + ".");
    }
    return new Written(
        saved, done.affected(), done.total(), changeId, done.changes(), done.returned(), notes);
  }

  public Written undo(Storage storage, String changeId, Deadline deadline) {
    Change change = history.find(storage, changeId);
    requireDatabase(storage);
    try (Transaction transaction =
        new Transaction(
            library.get(), storage.writeUri(), Connection.READ_WRITE, storage.label(), deadline)) {
      return transaction.explaining(
          () -> {
            Catalog catalog = transaction.begin(false);
            transaction.connection().enforce(new WriteRules(catalog, false, false));
            List<Tally> tallies =
                new Reversal(transaction.connection(), catalog, change, deadline).apply();
            long total = Tally.total(tallies);
            Written written =
                new Written(
                    true,
                    total,
                    total,
                    null,
                    Tally.examples(tallies),
                    null,
                    tallies.size() > 1 ? List.of(Tally.summary(tallies)) : List.of());
            transaction.commit();
            history.remove(changeId);
            return written;
          },
          error -> "the rows cannot be put back (" + error.reason() + ").");
    }
  }

  /** Says what a file is if it is no database. SQLite would overwrite one of a single byte. */
  private static void requireDatabase(Storage storage) {
    try {
      storage.visit(false);
    } catch (SqliteException e) {
      throw Failure.unavailable(storage.label() + " cannot be opened (" + e.reason() + ").");
    }
  }
}
