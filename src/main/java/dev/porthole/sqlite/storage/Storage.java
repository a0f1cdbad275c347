package dev.porthole.sqlite.storage;

import java.nio.file.Path;
import java.util.Optional;

/** A file, or memory that lasts as long as the process. */
public interface Storage extends AutoCloseable {
  /** What messages call it. */
  String label();

  /**
   * How to open it for one read, with no {@link ReadLock}. Fails if it is no database.
   *
   * @param plainly with SQLite's ordinary locks and side files, which never needs a second try
   */
  Visit visit(boolean plainly);

  /** Takes a reader's lock; empty while readers should wait. */
  default Optional<ReadLock> tryLock() {
    return Optional.of(_ -> visit(false));
  }

  /** Whether side files that this process created might be unwritable to the file's owner. */
  default boolean isAnotherUsersWalFile() {
    return false;
  }

  /** The URI to open for a write. */
  String writeUri();

  /** The file, which need not exist yet; empty for memory. */
  Optional<Path> file();

  @Override
  default void close() {}
}
