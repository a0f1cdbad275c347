package dev.porthole.sqlite.write.undo;

import java.util.Optional;

/** The memory that one change's record may take, and why there is no record once there is none. */
final class Allowance {
  private long spent;
  private Optional<String> refusal = Optional.empty();

  void spend(long bytes) {
    spent += bytes;
    if (spent > History.MOST_BYTES) {
      giveUp("its rows take more than the " + (History.MOST_BYTES >> 20) + " MB kept for undo");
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
