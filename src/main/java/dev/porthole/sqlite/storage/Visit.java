package dev.porthole.sqlite.storage;

import java.util.function.BooleanSupplier;

/**
 * One read of a storage.
 *
 * @param privateWalIndex whether the connection must keep the WAL's index in its own memory
 * @param version equal to another visit's only if the data is the same
 * @param intact asked afterwards: false if the read took no lock and a writer came by
 */
public record Visit(String uri, boolean privateWalIndex, Object version, BooleanSupplier intact) {
  static final String SHARED_WAL_INDEX = "&readonly_shm=1";

  /** Whether this reads a WAL's index without the right to make or mend it. */
  public boolean sharesWalIndex() {
    return uri.endsWith(SHARED_WAL_INDEX);
  }
}
