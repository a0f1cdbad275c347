package dev.porthole.database.history;

/** A write transaction, as the history needs it. */
public interface Committer {
  void commit();

  /** After {@link #commit} has thrown: whether the change may have been saved all the same. */
  boolean mayHaveCommitted();
}
