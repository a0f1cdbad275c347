package dev.porthole.config;

import static java.util.Objects.requireNonNull;

/** A mistake in the flags, the configuration file or the environment. */
public final class ConfigException extends RuntimeException {
  public ConfigException(String message) {
    super(message);
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
