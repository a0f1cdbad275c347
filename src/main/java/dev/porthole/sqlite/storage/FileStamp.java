package dev.porthole.sqlite.storage;

import dev.porthole.database.support.FileState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** The state of a database file and its side files, as far as it shows without opening them. */
record FileStamp(Path path, FileState main, Optional<FileState> wal, boolean hasWalIndex) {

  static FileStamp of(Path path) throws IOException {
    return new FileStamp(
        path, FileState.of(path, true), wal(path), Files.exists(side(path, "-shm")));
  }

  /** Without its change time: under root, every connection that opens a WAL sets its owner. */
  private static Optional<FileState> wal(Path path) throws IOException {
    Path file = side(path, "-wal");
    try {
      return Files.exists(file) ? Optional.of(FileState.of(file, false)) : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private static Path side(Path path, String suffix) {
    return path.resolveSibling(path.getFileName() + suffix);
  }

  /** Whether a rollback journal holds a transaction. SQLite locks none, so Java may open it. */
  boolean hasJournal() {
    Path journal = side(path, "-journal");
    if (!Files.exists(journal)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(journal)) {
      return in.read() > 0;
    } catch (IOException e) {
      return true;
    }
  }

  /** Whether any later write will show in a new stamp. */
  boolean isSettled() {
    return main.isSettled() && wal.map(FileState::isSettled).orElse(true);
  }

  /** The stamp as it is now; empty if the file is gone. */
  Optional<FileStamp> again() {
    try {
      return Optional.of(of(path));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
