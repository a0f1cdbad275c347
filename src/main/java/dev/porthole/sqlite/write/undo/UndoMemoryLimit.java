package dev.porthole.sqlite.write.undo;

import java.util.Optional;

/** The memory that one change's record may take, and the reason if recording was given up. */
final class UndoMemoryLimit {
  private long spent;
  private Optional<String> refusal = Optional.empty();

  void spend(long bytes) {
    spent += bytes;
    if (spent > History.MAX_BYTES) {
      giveUp("its rows take more than the " + (History.MAX_BYTES >> 20) + " MB kept for undo");
    }
  }

  long spent() {
    return spent;
  }

  /** The first reason stands. */
  void giveUp(String reason) {
    if (refusal.isEmpty()) {
      refusal = Optional.of(reason);
    }
  }

  Optional<String> refusal() {
    return refusal;
  }
}
