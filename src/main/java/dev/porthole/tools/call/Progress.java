package dev.porthole.tools.call;

/** Where a long call says how far it has come. */
public interface Progress {
  Progress NONE = (_, _) -> {};

  /** Reports a count, which must grow from one report to the next, and the same in words. */
  void report(long done, String message);
}
