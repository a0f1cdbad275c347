package dev.porthole.sqlite.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state of a database file and its side files, as far as it shows without opening them. */
record FileStamp(
    Path path, Part main, Optional<Part> wal, boolean hasWalIndex, boolean hasJournal) {
  private static final Duration FINE_TICK = Duration.ofMillis(50);
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  /** One file. */
  record Part(@Nullable Object inode, long size, Instant modified) {
    static Part of(Path file) throws IOException {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return new Part(
          attributes.fileKey(), attributes.size(), attributes.lastModifiedTime().toInstant());
    }

    /** File times move in ticks, so a write within the same tick would not show. */
    boolean isSettled() {
      return modified
          .plus(modified.truncatedTo(ChronoUnit.SECONDS).equals(modified) ? COARSE_TICK : FINE_TICK)
          .isBefore(Instant.now());
    }
  }

  static FileStamp of(Path path) throws IOException {
    return new FileStamp(
        path,
        Part.of(path),
        side(path, "-wal"),
        side(path, "-shm").isPresent(),
        // journal_mode=TRUNCATE leaves an empty journal, which holds nothing to roll back.
        side(path, "-journal").filter(journal -> journal.size() > 0).isPresent());
  }

  private static Optional<Part> side(Path path, String suffix) throws IOException {
    Path file = path.resolveSibling(path.getFileName() + suffix);
    try {
      return Files.exists(file) ? Optional.of(Part.of(file)) : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** This stamp, or a key equal to no other while a change could still go unseen. */
  Object version() {
    return main.isSettled() && wal.map(Part::isSettled).orElse(true) ? this : new Object();
  }

  boolean stillHolds() {
    try {
      return equals(of(path));
    } catch (IOException e) {
      return false;
    }
  }
}
