package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Failure;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.storage.ChangeCounter;
import dev.porthole.sqlite.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Tells the file that a change was saved in from a backup or another database at the same path.
 * Porthole stores nothing of its own in a database, so this goes by what SQLite and the system
 * keep.
 */
public final class FileIdentity {
  private static final String INODE = "inode";
  private static final String CREATED = "created";
  private static final String COUNTER = "change_counter";
  private static final String SCHEMA_VERSION = "schema_version";
  private static final String SCHEMA = "schema_digest";

  /** Fewer sampled rows than this may well all have changed. */
  private static final int TELLING_SAMPLE = 4;

  private final GuardedConnection connection;
  private final Map<String, String> now = new HashMap<>();

  /** Reads it as of the last commit. The connection must hold the write lock. */
  public FileIdentity(GuardedConnection connection, Catalog catalog, Storage storage) {
    this.connection = connection;
    storage.file().ifPresent(file -> read(file, catalog));
  }

  private void read(Path file, Catalog catalog) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      // Not the device, whose number can change when the machine starts.
      now.put(INODE, String.valueOf(attributes.fileKey()).replaceFirst(".*ino=(\\d+).*", "$1"));
      // A file system that keeps no such time gives that of the last write.
      if (!attributes.creationTime().equals(attributes.lastModifiedTime())) {
        now.put(CREATED, attributes.creationTime().toString());
      }
      now.put(COUNTER, Long.toString(ChangeCounter.read(connection.bare(), file)));
    } catch (IOException e) {
      throw Failure.unavailable(file + " was moved or cannot be read. Try again.");
    }
    now.put(SCHEMA_VERSION, pragma("schema_version"));
    now.put(
        SCHEMA,
        Integer.toHexString(
            catalog.entries().stream().map(Entry::sql).sorted().toList().hashCode()));
  }

  /** What will hold once the open transaction is committed. */
  public Map<String, String> afterCommit(Change change) {
    if (now.isEmpty() || change.parts.isEmpty()) {
      return Map.of();
    }
    if (isWal()) {
      // This writes the first page as it is, so that the counter rises in WAL mode too.
      connection.runTrusted("PRAGMA main.user_version = " + pragma("user_version"));
    }
    Map<String, String> after = new TreeMap<>(now);
    after.put(COUNTER, Long.toString(counter(now) + 1));
    return after;
  }

  /**
   * Fails if the file was replaced, or has gone back in time.
   *
   * @param later the changes that followed, oldest first
   */
  public void requireSameFile(ChangeRecord saved, List<ChangeRecord> later) {
    Map<String, String> then = saved.identity();
    if (then.isEmpty()) {
      return;
    }
    if (!same(then, INODE)
        || (then.containsKey(CREATED) && now.containsKey(CREATED) && !same(then, CREATED))) {
      throw DatabaseHistory.cannotUndo(
          saved, "the file has been replaced since, by a backup or another database");
    }
    long counter = counter(then);
    boolean rose = true;
    for (ChangeRecord other : later) {
      if (other.state() != ChangeRecord.State.SAVING && !other.identity().isEmpty()) {
        rose &= counter(other.identity()) > counter;
        counter = counter(other.identity());
      }
    }
    if (!rose || counter(now) < counter) {
      throw DatabaseHistory.cannotUndo(
          saved, "the file has been overwritten since, by an older backup or another database");
    }
  }

  /** Why the rows around the change may be another database's. Ask before any is put back. */
  public Optional<String> doubt(
      ChangeRecord saved, Change change, RowSample sample, DatabaseHistory history) {
    Map<String, String> then = saved.identity();
    if (then.isEmpty()) {
      return Optional.empty();
    }
    List<RowSample.ComparedRow> rows = new ArrayList<>(sample.compare(connection));
    if (doubt(then, change, rows).isPresent()) {
      // Porthole's own later changes explain why their rows differ.
      history
          .rowsAfter(saved)
          .map(ChangeCodec::read)
          .forEach(
              later ->
                  rows.removeIf(
                      row ->
                          !row.isRecognized()
                              && later.keysOf(row.table()).anyMatch(row.key()::equals)));
    }
    return doubt(then, change, rows);
  }

  private Optional<String> doubt(
      Map<String, String> then, Change change, List<RowSample.ComparedRow> rows) {
    List<RowSample.ComparedRow> beside =
        rows.stream().filter(row -> change.changedTables().contains(row.table())).toList();
    boolean allSame = rows.stream().allMatch(row -> row.likeness() == RowSample.Likeness.SAME);
    // A row that the change left shows that the change is here. One that it deleted shows nothing.
    boolean onlyDeleted =
        change.parts.stream()
            .flatMap(part -> part.differences().stream())
            .allMatch(row -> row.after() == null);
    if ((same(then, COUNTER) && !isWal() && !allSame)
        || (onlyDeleted && (noneRecognized(rows) || noneRecognized(beside)))) {
      return Optional.of(
          "the rows around it are not those it was made among, so this may be another database");
    }
    boolean mostlySame =
        rows.stream().filter(RowSample.ComparedRow::isRecognized).count() * 2 >= rows.size();
    // A backup that lacks the deleted rows would lack later rows too, or differ elsewhere.
    boolean asNew =
        beside.isEmpty()
            ? allSame && rows.size() >= TELLING_SAMPLE
            : beside.stream().anyMatch(row -> row.isRecognized() && follows(row, change));
    return wasRewritten(then) && !(mostlySame && (!onlyDeleted || asNew))
        ? Optional.of(
            "the file has been rewritten since, by VACUUM or a restore, and may not hold the"
                + " change")
        : Optional.empty();
  }

  private static boolean noneRecognized(List<RowSample.ComparedRow> rows) {
    return rows.size() >= TELLING_SAMPLE
        && rows.stream().noneMatch(RowSample.ComparedRow::isRecognized);
  }

  /** Whether a row has a higher integer key than one of the change's, and so was added later. */
  private static boolean follows(RowSample.ComparedRow row, Change change) {
    long key = row.key().asInteger().orElse(Long.MIN_VALUE);
    return change
        .keysOf(row.table())
        .anyMatch(other -> other.asInteger().orElse(Long.MAX_VALUE) < key);
  }

  /**
   * VACUUM and a restore through SQLite both add one to the version of the same schema. Dropping
   * something and creating it again adds two.
   */
  private boolean wasRewritten(Map<String, String> then) {
    return same(then, SCHEMA)
        && (number(now, SCHEMA_VERSION) - number(then, SCHEMA_VERSION)) % 2 != 0;
  }

  private boolean same(Map<String, String> then, String key) {
    return Objects.equals(then.get(key), now.get(key));
  }

  private static long counter(Map<String, String> identity) {
    return number(identity, COUNTER);
  }

  private static long number(Map<String, String> identity, String key) {
    return Long.parseLong(identity.getOrDefault(key, "0"));
  }

  private boolean isWal() {
    return pragma("journal_mode").equals("wal");
  }

  private String pragma(String name) {
    return connection.runTrusted("PRAGMA main." + name).getFirst().getFirst().asText();
  }
}
