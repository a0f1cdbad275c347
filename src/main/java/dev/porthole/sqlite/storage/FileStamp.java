package dev.porthole.sqlite.storage;

import static java.util.Objects.requireNonNull;

import dev.porthole.sqlite.ffi.Posix;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state of a database file and its side files, as far as it shows without opening them. */
record FileStamp(Path path, FileState main, Optional<FileState> wal, boolean hasWalIndex) {
  private static final Duration FINE_TICK = Duration.ofMillis(50);
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  /**
   * One file.
   *
   * @param changed the inode's change time, which {@code cp -p} and {@code touch} cannot set back
   */
  record FileState(@Nullable Object inode, long size, Instant modified, Instant changed) {
    static FileState of(Path file, boolean withChangeTime) throws IOException {
      Map<String, Object> found =
          Files.readAttributes(
              file, (withChangeTime ? "unix:ctime," : "") + "fileKey,size,lastModifiedTime");
      FileTime modified = (FileTime) requireNonNull(found.get("lastModifiedTime"));
      return new FileState(
          found.get("fileKey"),
          (Long) requireNonNull(found.get("size")),
          modified.toInstant(),
          ((FileTime) found.getOrDefault("ctime", modified)).toInstant());
    }

    /** File times move in ticks, so a write within the same tick would not show. */
    boolean isSettled() {
      return isPast(modified) && isPast(changed);
    }

    private static boolean isPast(Instant time) {
      return time.plus(time.truncatedTo(ChronoUnit.SECONDS).equals(time) ? COARSE_TICK : FINE_TICK)
          .isBefore(Instant.now());
    }
  }

  static FileStamp of(Path path) throws IOException {
    return new FileStamp(
        path, FileState.of(path, Posix.PRESENT), wal(path), Files.exists(side(path, "-shm")));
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
