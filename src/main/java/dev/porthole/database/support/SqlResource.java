package dev.porthole.database.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** SQL that is too long to read inside Java, kept beside the class that runs it. */
public final class SqlResource {
  private SqlResource() {}

  public static String read(Class<?> beside, String name) {
    try (InputStream script = requireNonNull(beside.getResourceAsStream(name))) {
      return new String(script.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
