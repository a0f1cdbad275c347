package dev.porthole.config;

import dev.porthole.database.source.OwnersWords;
import dev.porthole.policy.Policy;

/** One database and what the owner said about it. */
public record DatabaseSettings(Target target, OwnersWords words, boolean readOnly, Policy policy) {
  static DatabaseSettings of(Target target) {
    return new DatabaseSettings(target, OwnersWords.NONE, false, Policy.NONE);
  }
}
