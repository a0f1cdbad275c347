package dev.porthole.sqlite.storage;

import java.nio.file.Path;
import java.util.Optional;

/** A file, or memory that lasts as long as the process. */
public interface Storage extends AutoCloseable {
  /** What messages call it. */
  String label();

  /**
   * How to open it for one read.
   *
   * @param plainly with SQLite's ordinary locks and side files, which never needs a second try
   */
  Visit visit(boolean plainly);

  /** The URI to open for a write. */
  String writeUri();

  /** The file, which need not exist yet; empty for memory. */
  Optional<Path> file();

  @Override
  default void close() {}
}
