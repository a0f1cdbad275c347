package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Failure;
import dev.porthole.database.source.UserPaths;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.text.Wording;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The latest changes of one process, over all of its databases. */
public final class History {
  static final int MAX_CHANGES = 100;
  static final long MAX_BYTES = 64L << 20;

  private record SavedChange(Storage storage, Change change) {}

  private final LinkedHashMap<String, SavedChange> changes = new LinkedHashMap<>();

  /**
   * Keeps a change, at the cost of the oldest. The id is random, so an earlier process's finds
   * nothing.
   */
  public synchronized String add(Storage storage, Change change) {
    String id;
    do {
      id = UUID.randomUUID().toString().substring(0, 8);
    } while (changes.containsKey(id));
    changes.put(id, new SavedChange(storage, change));
    while (changes.size() > MAX_CHANGES
        || changes.values().stream().mapToLong(saved -> saved.change().bytes).sum() > MAX_BYTES) {
      changes.pollFirstEntry();
    }
    return id;
  }

  /** Fails unless the change is kept, and was made to this database. */
  public synchronized Change find(Storage storage, String id) {
    SavedChange saved = changes.get(id);
    if (saved == null) {
      List<String> latest =
          changes.reversed().entrySet().stream()
              .filter(entry -> same(entry.getValue().storage(), storage))
              .map(Map.Entry::getKey)
              .limit(3)
              .toList();
      String kept = "the latest " + MAX_CHANGES + " (" + (MAX_BYTES >> 20) + " MB).";
      throw Failure.notFound(
          "there is no change \"%s\" to undo.".formatted(Wording.start(id, 40))
              + " A change can be undone once, and is kept only while the server runs and it is"
              + " among "
              + kept
              + Wording.listing(" Latest first: ", latest, ""));
    }
    if (!same(saved.storage(), storage)) {
      throw Failure.notFound(
          "change " + id + " was made to another database. Leave out the database argument.");
    }
    return saved.change();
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
