package dev.porthole.sqlite.storage;

/** A reader's hold on a storage. It outlasts the connections that are opened under it. */
public interface ReadLock extends AutoCloseable {
  /**
   * How to open the storage for one attempt at a read.
   *
   * @param avoidWalIndex whether to leave the -shm file aside, because it could not be used
   */
  Visit visit(boolean avoidWalIndex);

  /** Asked once the snapshot is taken: whether it is still of the visit's version. */
  default boolean confirms(Visit visit) {
    return false;
  }

  /** Whether the path now leads to another file than the one that was locked. */
  default boolean hasMoved() {
    return false;
  }

  default boolean isReleased() {
    return false;
  }

  /** Lets go at once if the last visit can be checked without the lock, as on an idle WAL file. */
  default void releaseIfOptional() {}

  /** Whether a writer is waiting for readers to leave. Any thread may ask. */
  default boolean blocksWriter() {
    return false;
  }

  /** Lets writers in although a connection may still be open, where that is safe. Any thread. */
  default void releaseEarly() {}

  @Override
  default void close() {}
}
