package dev.porthole.database.support;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Hints about other dialects, as lines of {@code key key: hint}. */
public final class HintTable {
  private HintTable() {}

  /** By each key. The separator is a pattern for what stands between a line's keys. */
  public static Map<String, String> parse(String separator, String lines) {
    Map<String, String> table = new HashMap<>();
    for (String line : lines.lines().toList()) {
      String[] keysAndHint = line.split(": ", 2);
      Stream.of(keysAndHint[0].split(separator, -1)).forEach(key -> table.put(key, keysAndHint[1]));
    }
    return table;
  }
}
