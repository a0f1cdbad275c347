package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.Faults;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.snapshot.ReadLocks;
import dev.porthole.sqlite.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens a database for writing, and leaves no side file that would lock its owner out. */
record WriteConnections(Library library, Storage storage) {
  GuardedConnection open(int flags, Deadline deadline) {
    if ((flags & Connection.CREATE) == 0) {
      requireDatabase();
    }
    // SQLite would open it read-only instead, and still create side files.
    if (storage.file().filter(file -> Files.exists(file) && !Files.isWritable(file)).isPresent()) {
      throw unwritable(storage.label()).unsaved();
    }
    if ((flags & Connection.CREATE) != 0 || !storage.isAnotherUsersWalFile()) {
      return open(storage.writeUri(), flags, deadline);
    }
    for (int tries = 0; ; tries++) {
      // The lock keeps the owner's side files in place until the connection has them open.
      try (ReadLocks locks = new ReadLocks(List.of(storage), deadline)) {
        if (locks.of(storage).visit(false).sharesWalIndex()
            && tryOpen("NORMAL", flags, deadline) instanceof GuardedConnection shared) {
          return shared;
        }
      }
      // In exclusive mode there is no -shm file, and the -wal file is gone before the lock is.
      if (tryOpen("EXCLUSIVE", flags, deadline) instanceof GuardedConnection exclusive) {
        storage.file().ifPresent(WriteConnections::shareWal);
        return exclusive;
      }
      ReadLocks.waitFor(storage, tries, deadline);
    }
  }

  /**
   * Should this process be killed, the owner must be able to write the -wal file that it leaves.
   */
  private static void shareWal(Path file) {
    try {
      Path real = file.toRealPath();
      Files.setAttribute(
          Path.of(real + "-wal"),
          "unix:gid",
          Files.getAttribute(real, "unix:gid"),
          LinkOption.NOFOLLOW_LINKS);
    } catch (IOException e) {
      // This user is not in the group, and so may write the file by its other permissions.
    }
  }

  GuardedConnection open(String uri, int flags, Deadline deadline) {
    try {
      return new GuardedConnection(library, uri, flags, storage.label(), deadline);
    } catch (SqliteException e) {
      throw Failure.unavailable(
          "%s cannot be opened for writing (%s). Check that its folder exists and may be written."
              .formatted(storage.label(), e.reason()));
    }
  }

  /** Reads once, which opens the WAL. Null if the file is busy. */
  private @Nullable GuardedConnection tryOpen(String lockingMode, int flags, Deadline deadline) {
    GuardedConnection connection = open(storage.writeUri(), flags, deadline);
    try {
      connection.runTrusted("PRAGMA locking_mode = " + lockingMode);
      connection.withoutWaiting(() -> connection.runTrusted("PRAGMA schema_version"));
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      if (!(e instanceof SqliteException error)) {
        throw e;
      } else if (error.code() == SqliteException.BUSY) {
        return null;
      }
      deadline.check();
      throw Faults.ofOpening(error, storage.label()).unsaved();
    }
  }

  /** Says what a file is if it is no database. SQLite would overwrite one of a single byte. */
  private void requireDatabase() {
    try {
      storage.visit(false);
    } catch (SqliteException e) {
      throw Faults.ofOpening(e, storage.label());
    }
  }

  static Failure unwritable(String label) {
    return Failure.unavailable(
        label + " cannot be written. Check the permissions of the file and its folder.");
  }
}
