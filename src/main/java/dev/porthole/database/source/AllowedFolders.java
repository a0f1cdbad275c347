package dev.porthole.database.source;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The folders in which a call may name a database by its path. */
public final class AllowedFolders {
  private static final int MAX_DEPTH = 3;
  private static final int MAX_ENTRIES = 2000;
  private static final int MAX_FOUND = 20;
  private static final Duration LOOKING_TIME = Duration.ofMillis(500);

  private static final Set<String> SKIPPED = Set.of("node_modules", "__pycache__", "venv");

  /** The databases that a look turned up, and whether it stopped at one of its bounds. */
  public record Found(List<Path> files, boolean incomplete) {}

  private final List<Path> folders;
  private final Predicate<Path> isDatabase;

  private final Predicate<Path> isDataFile;

  public AllowedFolders(List<Path> folders, Predicate<Path> isDatabase) {
    this(folders, isDatabase, _ -> false);
  }

  /** Data files are counted apart, so that a project's JSON files cannot crowd out its database. */
  public AllowedFolders(
      List<Path> folders, Predicate<Path> isDatabase, Predicate<Path> isDataFile) {
    this.folders = folders;
    this.isDataFile = isDataFile;
    this.isDatabase = isDatabase;
  }

  public List<Path> folders() {
    return folders;
  }

  /** The path with its links followed, if it then lies inside one of the folders. */
  Optional<Path> admit(Path path) {
    return UserPaths.real(path)
        .filter(
            real ->
                folders.stream()
                    .flatMap(folder -> UserPaths.real(folder).stream())
                    .anyMatch(real::startsWith));
  }

  /** Programs keep their credentials as JSON in hidden files, and no owner means to allow those. */
  void refuseHiddenData(Path real) {
    boolean hidden =
        folders.stream()
            .flatMap(folder -> UserPaths.real(folder).filter(real::startsWith).stream())
            .allMatch(
                folder ->
                    (File.separator + folder.relativize(real)).contains(File.separator + "."));
    if (hidden && (Files.isDirectory(real) || isDataFile.test(real))) {
      throw Failure.blocked(
          real
              + " is hidden, or in a hidden folder. The owner can name such a data file with"
              + " --db.");
    }
  }

  /** Looks for databases, nearest first, without following links or entering hidden folders. */
  public Found look() {
    Deadline deadline = new Deadline(LOOKING_TIME);
    Set<Path> found = new TreeSet<>();
    List<Path> level = folders;
    int entries = 0;
    int databases = 0;
    int dataFiles = 0;
    for (int depth = 0; depth <= MAX_DEPTH; depth++) {
      List<Path> below = new ArrayList<>();
      for (Path folder : level) {
        for (Path entry : entries(folder)) {
          if (++entries > MAX_ENTRIES || databases == MAX_FOUND || deadline.isOver()) {
            return new Found(List.copyOf(found), true);
          }
          String name = entry.getFileName().toString();
          if (Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
            if (entry.toFile().length() > 0 && isDatabase.test(entry)) {
              databases += found.add(entry) ? 1 : 0;
            } else if (!name.startsWith(".")
                && isDataFile.test(entry)
                && ++dataFiles <= MAX_FOUND) {
              found.add(entry);
            }
          } else if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
              && !name.startsWith(".")
              && !SKIPPED.contains(name)) {
            below.add(entry);
          }
        }
      }
      level = below;
    }
    return new Found(List.copyOf(found), !level.isEmpty() || dataFiles > MAX_FOUND);
  }

  private static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.limit(MAX_ENTRIES + 1).sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      // A folder that cannot be listed offers no database.
      return List.of();
    }
  }
}
