package dev.porthole.sqlite.write.undo;

import dev.porthole.database.history.ChangeLog;
import java.util.Optional;

/** The memory that one change's record may take, and the reason if recording was given up. */
final class UndoMemoryLimit {
  private long spent;
  private Optional<String> refusal = Optional.empty();

  void spend(long bytes) {
    spent += bytes;
    if (spent > ChangeLog.MAX_CHANGE_BYTES) {
      giveUp(ChangeLog.TOO_LARGE);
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
