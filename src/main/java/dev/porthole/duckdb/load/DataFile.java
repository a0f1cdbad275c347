package dev.porthole.duckdb.load;

import dev.porthole.database.Failure;
import dev.porthole.database.support.FileState;
import dev.porthole.files.DataFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A data file at one moment. Two are equal only while it has not changed.
 *
 * @param states of the file and of any write-ahead log; empty if it cannot be read
 * @param problem why it cannot be read, or empty
 */
public record DataFile(Path path, DataFormat format, List<FileState> states, String problem) {
  private static final int MAX_FILES = 500;

  /** The file itself, or those directly in a folder, in order of name. */
  public static List<DataFile> at(Path location) {
    if (!Files.isDirectory(location)) {
      return List.of(of(location, null));
    }
    try (Stream<Path> entries = Files.list(location)) {
      Path folder = location.toRealPath();
      List<DataFile> files =
          entries
              // Excel marks an open workbook with a file whose name starts with ~$.
              .filter(
                  file ->
                      DataFormat.of(file).isPresent()
                          && !file.getFileName().toString().matches("(?s)(\\.|~\\$).*"))
              .limit(MAX_FILES + 1)
              .sorted()
              .map(file -> of(file, folder))
              .toList();
      if (files.size() > MAX_FILES) {
        throw Failure.tooLarge(
            "%s holds over %s data files. Name one of them, or a smaller folder."
                .formatted(location, MAX_FILES));
      }
      if (files.isEmpty()) {
        throw Failure.unavailable(
            location
                + " is a folder with no data file (.csv, .tsv, .json, .jsonl, .xlsx, .parquet,"
                + " .duckdb) directly in it. For a SQLite database, name the file itself.");
      }
      return files;
    } catch (IOException | UncheckedIOException e) {
      throw Failure.unavailable(location + " cannot be listed. Give this user read access.");
    }
  }

  private static DataFile of(Path path, @Nullable Path folder) {
    DataFormat format = DataFormat.of(path).orElse(DataFormat.DELIMITED);
    String problem;
    try {
      Path real = path.toRealPath();
      Path log = Path.of(real + ".wal");
      if (folder != null && !real.startsWith(folder)) {
        problem = "it is a link to a file outside the folder. Name that file itself.";
      } else if (!Files.isRegularFile(real) || DataFormat.of(path).isEmpty()) {
        problem = "it is a folder or a device. Name a file.";
      } else if (!Files.isReadable(real)) {
        problem = "permission denied. Give this user read access.";
      } else if (format == DataFormat.OTHER_WORKBOOK) {
        problem =
            "Porthole does not read .%s files. Save it as .xlsx or .csv."
                .formatted(DataFormat.extension(path));
      } else {
        FileState state = FileState.of(real, true);
        boolean logged = format == DataFormat.DUCKDB && Files.exists(log);
        return new DataFile(
            path, format, logged ? List.of(state, FileState.of(log, true)) : List.of(state), "");
      }
    } catch (IOException e) {
      problem = "it is missing: there is no such file. Check the path.";
    }
    return new DataFile(path, format, List.of(), problem);
  }

  /** Whether DuckDB reads it, which it can only before its instance is locked. */
  boolean isReadByDuckDb() {
    return problem.isEmpty() && (format == DataFormat.PARQUET || format == DataFormat.DUCKDB);
  }

  /** Waits until any further write would show in a new state, unless its time is in the future. */
  void awaitSettled() {
    for (int tries = 0;
        tries < 200
            && states.stream()
                .anyMatch(state -> !state.isSettled() && state.modified().isBefore(Instant.now()));
        tries++) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }
}
