package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.history.Committer;
import dev.porthole.database.schema.Table;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.ReadRules;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call's write transaction. Closing it without a commit rolls everything back. */
final class WriteTransaction implements Committer, AutoCloseable {

  private static final String NO_COLLATION = "no such collation sequence: ";

  private final GuardedConnection connection;
  private final String label;

  private @Nullable Catalog catalog;
  private boolean inDoubt;

  WriteTransaction(GuardedConnection connection, String label) {
    this.connection = connection;
    this.label = label;
    // Updating an index with a substitute collation would corrupt it for the application.
    connection.bare().hooks().onCollationNeeded(_ -> {});
    connection.enforce(new ReadRules());
  }

  GuardedConnection connection() {
    return connection;
  }

  /** Takes the write lock at once, so that nothing changes between looking and writing. */
  Catalog begin(boolean foreignKeys) {
    connection.runTrusted("PRAGMA foreign_keys = " + foreignKeys);
    connection.runTrusted("BEGIN IMMEDIATE");
    return readCatalog();
  }

  /** Call it again after each schema change. */
  Catalog readCatalog() {
    connection.enforce(new ReadRules());
    catalog = Catalog.read(connection);
    return catalog;
  }

  /** The tables before the current statement, for near names. */
  List<Table> tables() {
    return catalog == null ? List.of() : catalog.tables(connection);
  }

  /** Past {@link Deadline#commit}, only the commit's own result decides the answer. */
  @Override
  public void commit() {
    connection.stopWatching();
    connection.deadline().commit();
    try {
      connection.runTrusted("COMMIT");
    } catch (SqliteException e) {
      // The disk can fail after the step that makes a commit last.
      inDoubt = e.code() == SqliteException.IOERR;
      throw e;
    }
  }

  @Override
  public boolean mayHaveCommitted() {
    return inDoubt;
  }

  /** Does work, and has any failure say what became of the change. */
  <T> T explaining(Supplier<T> work, Function<SqliteException, String> advice) {
    try {
      return work.get();
    } catch (SqliteException e) {
      Failure failure = failure(e, advice);
      throw inDoubt
          ? new Failure(
              failure.kind(),
              failure.reason() + " Read the rows to see whether the change was saved.")
          : failure.unsaved();
    } catch (Failure e) {
      throw e.unsaved();
    }
  }

  void runExplaining(Runnable work, Function<SqliteException, String> advice) {
    explaining(
        () -> {
          work.run();
          return true;
        },
        advice);
  }

  private Failure failure(SqliteException error, Function<SqliteException, String> advice) {
    String reason = error.reason();
    if (reason.startsWith(NO_COLLATION)) {
      return Failure.blocked(
          "this write needs the collation "
              + reason.substring(NO_COLLATION.length())
              + ", which is not available here; a guess at its order could corrupt an index. Make"
              + " the change in the application that owns the file.");
    }
    if (error.code() == SqliteException.ERROR
        && reason.matches("(?s)table .* may not be (modified|dropped|altered|indexed)")) {
      return Failure.blocked(reason + ": it belongs to SQLite or to a virtual table.");
    }
    if (error.code() == SqliteException.READONLY) {
      return WriteConnections.unwritable(label);
    }
    return connection.failure(error, advice);
  }

  @Override
  public void close() {
    connection.close();
  }
}
