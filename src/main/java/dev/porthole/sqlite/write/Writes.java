package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.Written;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.sqlite.write.undo.Change;
import dev.porthole.sqlite.write.undo.History;
import dev.porthole.sqlite.write.undo.Recorder;
import dev.porthole.sqlite.write.undo.Reversal;
import dev.porthole.sqlite.write.undo.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every write of one process, each in a transaction and a connection of its own. */
public final class Writes {

  private final Supplier<Library> library;
  private final History history = new History();

  public Writes(Supplier<Library> library) {
    this.library = library;
  }

  public Written run(Storage storage, Write write, Deadline deadline) {
    WriteExecution.WriteResult done =
        new WriteAttempts(library.get(), storage, write, deadline).run();
    boolean saved = !write.dryRun();
    if (saved && done.outcome() instanceof Recorder.Kept(Change change)) {
      return written(done, saved, history.add(storage, change));
    }
    return written(done, saved, null);
  }

  private static Written written(
      WriteExecution.WriteResult done, boolean saved, @Nullable String changeId) {
    List<String> notes = new ArrayList<>(done.notes());
    if (done.uncounted().orElse(null) instanceof String table) {
      String end = saved ? "." : "; saving this needs expect_rows.";
      notes.add("total_rows lacks the rows of " + table + ", which cannot be counted" + end);
    }
    if (done.outcome() instanceof Recorder.Lost(String reason)) {
      notes.add("This cannot be undone: " + reason + ".");
    }
    return new Written(
        saved, done.affected(), done.total(), changeId, done.changes(), done.returned(), notes);
  }

  public Written undo(Storage storage, String changeId, Deadline deadline) {
    Change change = history.find(storage, changeId);
    try (WriteTransaction transaction =
        new WriteTransaction(
            new WriteConnections(library.get(), storage).open(Connection.READ_WRITE, deadline),
            storage.label())) {
      return transaction.explaining(
          () -> {
            Catalog catalog = transaction.begin(false);
            transaction.connection().enforce(new WriteRules(catalog, false, false));
            List<Tally> tallies =
                new Reversal(transaction.connection(), catalog, change, deadline).apply();
            long total = Tally.total(tallies);
            List<String> notes = tallies.size() > 1 ? List.of(Tally.summary(tallies)) : List.of();
            Written written =
                new Written(true, total, total, null, Tally.examples(tallies), null, notes);
            transaction.commit();
            history.remove(changeId);
            return written;
          },
          error -> "the rows cannot be put back (" + error.reason() + ").");
    }
  }
}
