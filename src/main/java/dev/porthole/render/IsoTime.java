package dev.porthole.render;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads months, days and times as every engine writes them. */
public final class IsoTime {
  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)(?:-(\\d\\d)(?:[T"
              + " ](\\d\\d)(?::(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?)?"
              + "(Z|[+-]\\d\\d(?::?\\d\\d){0,2})?)?)?");

  private static final int OFFSET = 8;

  private IsoTime() {}

  /** A time with no offset counts as UTC. Empty for any other text. */
  public static Optional<OffsetDateTime> parse(String text) {
    Matcher parts = ISO.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String fraction = Objects.requireNonNullElse(parts.group(7), "");
    try {
      return Optional.of(
          LocalDateTime.of(
                  field(parts, 1, 0),
                  field(parts, 2, 0),
                  field(parts, 3, 1),
                  field(parts, 4, 0),
                  field(parts, 5, 0),
                  field(parts, 6, 0),
                  Integer.parseInt(fraction + "0".repeat(9 - fraction.length())))
              .atOffset(ZoneOffset.of(Objects.requireNonNullElse(parts.group(OFFSET), "Z"))));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Whether text that {@link #parse} takes ends in an offset. */
  public static boolean hasOffset(String text) {
    int time = "yyyy-MM-dd".length();
    return text.endsWith("Z") || text.indexOf('+', time) > 0 || text.indexOf('-', time) > 0;
  }

  private static int field(Matcher parts, int group, int absent) {
    String digits = parts.group(group);
    return digits == null ? absent : Integer.parseInt(digits);
  }
}
