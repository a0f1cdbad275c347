package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Failure;
import dev.porthole.database.history.ChangeLog;
import dev.porthole.database.source.UserPaths;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.sqlite.write.rows.Row;
import dev.porthole.text.Wording;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The latest changes of one process, in memory.
 *
 * @deprecated Porthole keeps its changes in a {@link ChangeLog}.
 */
@Deprecated
public final class History {
  private static final int MAX_CHANGES = 100;

  private final LinkedHashMap<String, Map.Entry<Storage, Change>> changes = new LinkedHashMap<>();

  /** Keeps a change, at the cost of the oldest. */
  public synchronized String add(Storage storage, Change change) {
    String id = UUID.randomUUID().toString().substring(24);
    changes.put(id, Map.entry(storage, change));
    while (changes.size() > MAX_CHANGES || bytes() > ChangeLog.MAX_CHANGE_BYTES) {
      changes.pollFirstEntry();
    }
    return id;
  }

  private long bytes() {
    return changes.values().stream()
        .flatMap(saved -> saved.getValue().parts.stream())
        .flatMap(part -> part.differences().stream())
        .mapToLong(row -> ChangeLog.BYTES_PER_ROW + size(row.before()) + size(row.after()))
        .sum();
  }

  private static long size(@Nullable Row row) {
    return row == null ? 0 : row.size();
  }

  /** Fails unless the change is kept, and was made to this database. */
  public synchronized Change find(Storage storage, String id) {
    Map.Entry<Storage, Change> saved = changes.get(id);
    if (saved == null || !same(saved.getKey(), storage)) {
      throw Failure.notFound("there is no change \"" + Wording.start(id, 40) + "\" to undo.");
    }
    return saved.getValue();
  }

  public synchronized void remove(String id) {
    changes.remove(id);
  }

  private static boolean same(Storage one, Storage other) {
    return one.equals(other)
        || one.file()
            .flatMap(file -> other.file().filter(path -> UserPaths.sameFile(file, path)))
            .isPresent();
  }
}
