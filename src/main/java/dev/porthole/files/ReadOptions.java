package dev.porthole.files;

import dev.porthole.database.Failure;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the owner says about a data file, in place of a guess. Null leaves it to the guess.
 *
 * @param headerRow counted from 1, or 0 for no header
 */
public record ReadOptions(
    @Nullable Character separator,
    @Nullable Charset encoding,
    @Nullable Character decimalMark,
    @Nullable String dateFormat,
    @Nullable Integer headerRow) {
  public static final List<String> KEYS =
      List.of("separator", "encoding", "decimal_mark", "date_format", "header_row");
  public static final ReadOptions NONE = of(Map.of());
  static final int MAX_HEADER_ROW = 500;

  /** From the configuration file's keys. Fails on a value that makes no sense. */
  public static ReadOptions of(Map<String, String> keys) {
    return new ReadOptions(
        read(
            keys,
            "separator",
            "one character, such as \";\" or \"\\t\"",
            text -> matching(text.matches("(?i)tab|\\\\t") ? "\t" : text, "[^\"\r\n]").charAt(0)),
        read(
            keys,
            "encoding",
            "the name of an encoding, such as \"windows-1252\"",
            Charset::forName),
        read(keys, "decimal_mark", "\".\" or \",\"", text -> matching(text, "[.,]").charAt(0)),
        read(
            keys,
            "date_format",
            "a pattern with d, M and y, such as \"dd/MM/yyyy\"",
            ReadOptions::datePattern),
        read(
            keys,
            "header_row",
            "a row's number up to " + MAX_HEADER_ROW + ", or 0 for no header",
            text -> Objects.checkIndex(Integer.parseInt(text), MAX_HEADER_ROW + 1)));
  }

  private static <T> @Nullable T read(
      Map<String, String> keys, String key, String expected, Function<String, T> parse) {
    String text = keys.get(key);
    try {
      return text == null ? null : parse.apply(text);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw Failure.invalidArgument(key + " must be " + expected + ".");
    }
  }

  private static String datePattern(String text) {
    var _ = DateTimeFormatter.ofPattern(text);
    return matching(text, "(?=.*d)(?=.*M)(?=.*[yu]).*");
  }

  private static String matching(String text, String pattern) {
    if (!text.matches(pattern)) {
      throw new IllegalArgumentException();
    }
    return text;
  }
}
