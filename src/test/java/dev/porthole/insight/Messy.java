package dev.porthole.insight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The database with every hazard, and the queries that are tried on it. */
public final class Messy {
  public static final String SCRIPT = resource("messy.sql");

  private Messy() {}

  /** The club's script, with BLOBs as a dialect writes them. */
  public static String club(Dialect dialect) {
    return Pattern.compile("BLOB\\((\\p{XDigit}+)\\)")
        .matcher(resource("club.sql"))
        .replaceAll(
            blob -> Matcher.quoteReplacement(dialect.sql(Fragment.BLOB_LITERAL, blob.group(1))));
  }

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
