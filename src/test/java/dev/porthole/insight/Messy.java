package dev.porthole.insight;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The database with every hazard, and the queries that are tried on it. */
public final class Messy {
  public static final String SCRIPT = resource("messy.sql");

  private Messy() {}

  /** The lines of a file of queries, less comments. */
  public static List<String> lines(String name) {
    return resource(name).lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
  }

  public static String resource(String name) {
    try (InputStream in = Messy.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
