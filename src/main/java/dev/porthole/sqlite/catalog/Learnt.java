package dev.porthole.sqlite.catalog;

import dev.porthole.database.schema.RowCount;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The cache of one database's catalog and row counts, which outlasts connections. */
public final class Learnt {
  private record CachedState(
      Object version, long schemaVersion, Catalog catalog, Map<String, RowCount> counts) {}

  private volatile @Nullable CachedState last;

  public Catalog catalog(GuardedConnection connection, Object version) {
    return state(connection, version).catalog();
  }

  /** The row counts known for this version of the data, to be read and added to. */
  public Map<String, RowCount> counts(GuardedConnection connection, Object version) {
    return state(connection, version).counts();
  }

  private CachedState state(GuardedConnection connection, Object version) {
    long schemaVersion =
        connection.select("PRAGMA main.schema_version").getFirst().getFirst().asLong();
    CachedState known = last;
    if (known != null
        && known.version().equals(version)
        && known.schemaVersion() == schemaVersion) {
      return known;
    }
    // A replaced file can have the same schema version, so the definitions themselves are compared.
    List<Entry> entries = Entry.readAll(connection);
    Catalog catalog =
        known != null && known.catalog().entries().equals(entries)
            ? known.catalog()
            : new Catalog(entries);
    CachedState state = new CachedState(version, schemaVersion, catalog, new ConcurrentHashMap<>());
    last = state;
    return state;
  }
}
