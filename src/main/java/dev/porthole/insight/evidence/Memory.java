package dev.porthole.insight.evidence;

import dev.porthole.database.Session;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A cache keyed by the data's version. The least recently used is forgotten first. */
public final class Memory<T> {
  private record VersionedKey(Object version, Object question) {}

  private final Map<VersionedKey, T> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  public Memory(int capacity) {
    this.capacity = capacity;
  }

  public synchronized Optional<T> recall(Session session, Object question) {
    return Optional.ofNullable(entries.get(new VersionedKey(session.dataVersion(), question)));
  }

  public synchronized void keep(Session session, Object question, T answer) {
    entries.put(new VersionedKey(session.dataVersion(), question), answer);
    if (entries.size() > capacity) {
      entries.remove(entries.keySet().iterator().next());
    }
  }
}
