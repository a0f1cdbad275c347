package dev.porthole.sqlite.storage;

import java.util.function.BooleanSupplier;

/**
 * How to open a storage for one read, and how to check that read afterwards.
 *
 * @param privateWalIndex whether the connection must keep the WAL's index in its own memory
 * @param version equal to another visit's only if the data is the same
 * @param intact asked during the read and after it: false if a writer may have torn it
 */
public record Visit(String uri, boolean privateWalIndex, Object version, BooleanSupplier intact) {
  /** Marks the URI of a read through the -shm file. SQLite ignores it. */
  static final String WAL_INDEX = "&wal_index=shared";

  static final String READ_ONLY_WAL_INDEX = "&readonly_shm=1";

  /** Whether this reads through the WAL index that other programs share. */
  public boolean sharesWalIndex() {
    return uri.contains(WAL_INDEX) || uri.endsWith(READ_ONLY_WAL_INDEX);
  }
}
