package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Failure;
import dev.porthole.database.source.UserPaths;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.text.Wording;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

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
    if (changes.size() > MAX_CHANGES) {
      changes.pollFirstEntry();
    }
    return id;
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
