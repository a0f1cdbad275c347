package dev.porthole.duckdb.load;

import dev.porthole.attach.CopyCache;
import dev.porthole.database.Deadline;
import dev.porthole.duckdb.process.DuckDbChannel;
import dev.porthole.duckdb.process.DuckDbProcess;
import dev.porthole.sql.Dialect;
import java.util.LinkedHashSet;
import java.util.Set;

/** One in-memory DuckDB in the child. Each database has its own, so that none can see another. */
public final class DuckDbInstance {
  private static final int MAX_KEPT = 8;
  private static final long MAX_COPIED_BYTES = 256L << 20;

  /** Those that are not retired, the least recently used first. It also guards their fields. */
  private static final Set<DuckDbInstance> KEPT = new LinkedHashSet<>();

  private final DuckDbProcess process = DuckDbProcess.running();
  private final int number = process.newInstance();
  private final CopyCache<DuckDbCopy> copies = new CopyCache<>(Dialect.DUCKDB, MAX_COPIED_BYTES);
  private int users = 1;

  private DuckDbInstance() {}

  /** A new one, which the caller holds. */
  static DuckDbInstance create() {
    DuckDbInstance instance = new DuckDbInstance();
    DuckDbInstance eldest;
    synchronized (KEPT) {
      KEPT.add(instance);
      eldest = KEPT.size() > MAX_KEPT ? KEPT.iterator().next() : null;
    }
    if (eldest != null) {
      eldest.retire();
    }
    return instance;
  }

  /** Keeps it until {@link #release}. False if it is gone or going. */
  boolean hold() {
    synchronized (KEPT) {
      if (!process.isAlive() || !KEPT.remove(this)) {
        return false;
      }
      users++;
      return KEPT.add(this);
    }
  }

  /** The same, but only if nobody else holds it. */
  boolean holdAlone() {
    synchronized (KEPT) {
      return users == 0 && hold();
    }
  }

  void release() {
    dropIfUnused(() -> users--);
  }

  /** Has it freed as soon as nobody holds it. */
  void retire() {
    dropIfUnused(() -> KEPT.remove(this));
  }

  private void dropIfUnused(Runnable change) {
    synchronized (KEPT) {
      change.run();
      if (users > 0 || KEPT.contains(this)) {
        return;
      }
    }
    process.drop(number);
  }

  public DuckDbChannel connect(Deadline deadline) {
    return process.connect(number, deadline);
  }

  public CopyCache<DuckDbCopy> copies() {
    return copies;
  }
}
