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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  public void requireSameFile(ChangeRecord saved, List<ChangeRecord> later, Change change) {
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
    // A row that the change left would show that it is here. One that it deleted shows nothing.
    if (wasRewritten(then)
        && change.parts.stream()
            .flatMap(part -> part.differences().stream())
            .allMatch(row -> row.after() == null)) {
      throw rewritten(saved);
    }
  }

  /** Fails if the rows around the change are another database's. */
  public void requireSameRows(ChangeRecord saved, RowSample sample) {
    Map<String, String> then = saved.identity();
    if (then.isEmpty()) {
      return;
    }
    long unchanged = sample.unchanged(connection);
    if (unchanged < sample.size() && wasRewritten(then)) {
      throw rewritten(saved);
    }
    boolean noCommitSince = same(then, COUNTER) && !isWal();
    if (noCommitSince
        ? unchanged < sample.size()
        : unchanged == 0 && sample.size() >= TELLING_SAMPLE) {
      throw DatabaseHistory.cannotUndo(
          saved,
          "the rows around it are not those it was made among, so this may be another database");
    }
  }

  /** VACUUM and a restore through SQLite both give the same schema a new version. */
  private boolean wasRewritten(Map<String, String> then) {
    return same(then, SCHEMA) && !same(then, SCHEMA_VERSION);
  }

  private static Failure rewritten(ChangeRecord saved) {
    return DatabaseHistory.cannotUndo(
        saved,
        "the file has been rewritten since, by VACUUM or a restore, and may not hold the change");
  }

  private boolean same(Map<String, String> then, String key) {
    return Objects.equals(then.get(key), now.get(key));
  }

  private static long counter(Map<String, String> identity) {
    return Long.parseLong(identity.getOrDefault(COUNTER, "0"));
  }

  private boolean isWal() {
    return pragma("journal_mode").equals("wal");
  }

  private String pragma(String name) {
    return connection.runTrusted("PRAGMA main." + name).getFirst().getFirst().asText();
  }
}
