package dev.porthole.sqlite.health;

import dev.porthole.database.Failure;
import dev.porthole.database.schema.HealthCheck;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.text.Wording;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Checks of the file itself. They go around an access policy, so none runs under one. */
public record FileHealth(GuardedConnection connection, Optional<Path> file) {
  /** Four times what SQLite checkpoints at by default. */
  private static final long LARGE_WAL = 16 << 20;

  private static final long MANY_FREE_BYTES = 1 << 20;

  /** Up to this size, indexes are also compared with their tables. */
  private static final long FULL_CHECK_BYTES = 64 << 20;

  /** Older releases cannot stop a check of the pages, so it starts only if it fits at this rate. */
  private static final long BYTES_A_SECOND = 200 << 20;

  private static final int MAX_ERRORS = 3;

  public List<HealthCheck> sizeChecks() {
    return List.of(
        new HealthCheck("free pages", this::freePages), new HealthCheck("WAL size", this::wal));
  }

  public HealthCheck integrityCheck() {
    return new HealthCheck("integrity", this::integrity);
  }

  private void freePages(HealthCheck.FindingSink findings) {
    long free = bytes("freelist_count");
    long all = bytes("page_count");
    if (free >= MANY_FREE_BYTES && free >= all / 5) {
      findings.add(
          HealthCheck.Severity.ADVICE,
          "%s of the file's %s are free pages. VACUUM gives them back; it blocks writers, and needs room for a copy."
              .formatted(Wording.size(free), Wording.size(all)),
          "VACUUM");
    }
  }

  private void wal(HealthCheck.FindingSink findings) {
    long size = file.map(FileHealth::walSize).orElse(0L);
    if (size >= LARGE_WAL) {
      findings.add(
          HealthCheck.Severity.WARNING,
          "The WAL has grown to %s. A reader that stays open, or checkpoints that are off, can cause that. End such readers, then:"
              .formatted(Wording.size(size)),
          "PRAGMA wal_checkpoint(TRUNCATE)");
    }
  }

  private static long walSize(Path file) {
    try {
      return new File(file.toRealPath() + "-wal").length();
    } catch (IOException e) {
      throw Failure.unavailable("the file has been moved or deleted.");
    }
  }

  private void integrity(HealthCheck.FindingSink findings) {
    long size = bytes("page_count");
    if (size > connection.deadline().remaining().toMillis() * BYTES_A_SECOND / 1000) {
      findings.unseen(Wording.size(size) + " need a higher --timeout");
      return;
    }
    if (reportsErrors("quick_check", findings)) {
      return;
    }
    // An index that is ordered by the application's own collation would seem to lack rows.
    if (!connection.standIns().isEmpty()) {
      findings.unseen(
          "pages are sound, but indexes need the collation "
              + connection.standIns().iterator().next());
    } else if (size > FULL_CHECK_BYTES) {
      findings.unseen(
          "pages are sound; to compare indexes with tables, run PRAGMA integrity_check");
    } else {
      reportsErrors("integrity_check", findings);
    }
  }

  private boolean reportsErrors(String pragma, HealthCheck.FindingSink findings) {
    List<String> errors = errors(pragma);
    if (errors.equals(List.of("ok"))) {
      return false;
    }
    String evidence = "PRAGMA " + pragma + " reports: " + String.join("; ", errors) + ". ";
    if (errors.stream()
        .allMatch(
            error ->
                error.matches("(CHECK constraint|NULL value|non-\\w+ value|\\w+ value in) .*"))) {
      findings.add(HealthCheck.Severity.WARNING, evidence + "Correct those rows.", "");
    } else if (pragma.equals("integrity_check")) {
      findings.add(HealthCheck.Severity.CRITICAL, evidence + "Queries can miss rows.", "REINDEX");
    } else {
      findings.add(
          HealthCheck.Severity.CRITICAL,
          evidence
              + "The file is damaged. Restore a backup, or run the sqlite3 shell's .recover on a"
              + " copy.",
          "");
    }
    return true;
  }

  private List<String> errors(String pragma) {
    try {
      return connection.select("PRAGMA main." + pragma + "(" + MAX_ERRORS + ")").stream()
          .flatMap(row -> row.getFirst().asText().lines())
          .filter(line -> !line.startsWith("***"))
          .toList();
    } catch (SqliteException e) {
      if (e.code() != SqliteException.CORRUPT) {
        throw connection.failure(e, SqliteException::reason);
      }
      return List.of(e.reason());
    }
  }

  private long bytes(String pages) {
    return number(pages) * number("page_size");
  }

  private long number(String pragma) {
    return connection.select("PRAGMA main." + pragma).getFirst().getFirst().asLong();
  }
}
