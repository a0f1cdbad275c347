package dev.porthole.database.support;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of one file, as far as it shows without opening it.
 *
 * @param changed the inode's change time, which {@code cp -p} and {@code touch} cannot set back
 */
public record FileState(@Nullable Object inode, long size, Instant modified, Instant changed) {
  private static final Duration FINE_TICK = Duration.ofMillis(50);
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);
  private static final boolean HAS_CHANGE_TIME =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  public static FileState of(Path file, boolean withChangeTime) throws IOException {
    Map<String, Object> found =
        Files.readAttributes(
            file,
            (withChangeTime && HAS_CHANGE_TIME ? "unix:ctime," : "")
                + "fileKey,size,lastModifiedTime");
    FileTime modified = (FileTime) requireNonNull(found.get("lastModifiedTime"));
    return new FileState(
        found.get("fileKey"),
        (Long) requireNonNull(found.get("size")),
        modified.toInstant(),
        ((FileTime) found.getOrDefault("ctime", modified)).toInstant());
  }

  /** File times move in ticks, so a write within the same tick would not show. */
  public boolean isSettled() {
    return isPast(modified) && isPast(changed);
  }

  private static boolean isPast(Instant time) {
    return time.plus(time.truncatedTo(ChronoUnit.SECONDS).equals(time) ? COARSE_TICK : FINE_TICK)
        .isBefore(Instant.now());
  }
}
