package dev.porthole.insight.stored;

import dev.porthole.sql.Names;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;

/** When two texts are the same word to a reader, though not to {@code =}. */
public final class Spelling {
  /** The white space that turns up around typed, pasted and imported values. */
  public static final String PADDING = " \t\r\n\u00a0\u200b\ufeff";

  public static final Pattern BETWEEN_WORDS = Pattern.compile("[ _.,'’-]+");
  private static final Pattern ACCENT = Pattern.compile("\\p{M}");

  private Spelling() {}

  /** The same for texts that differ only in case or spacing. */
  public static String plain(String text) {
    StringBuilder plain = new StringBuilder(text.length());
    boolean gap = false;
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (isSpace(letter)) {
        gap = !plain.isEmpty();
      } else {
        plain.append(gap ? " " : "").append(letter);
        gap = false;
      }
    }
    return plain.toString().toLowerCase(Locale.ROOT);
  }

  /** The same for texts that differ only in case, spacing or accents. */
  public static String unaccented(String text) {
    return ACCENT.matcher(Normalizer.normalize(plain(text), Normalizer.Form.NFD)).replaceAll("");
  }

  /** The same whatever stands between their words, too. */
  public static String bare(String text) {
    return BETWEEN_WORDS.matcher(unaccented(text)).replaceAll("");
  }

  public static boolean isPadded(String text) {
    return !text.isEmpty() && (isSpace(text.charAt(0)) || isSpace(text.charAt(text.length() - 1)));
  }

  /** Whether text stands for a missing value. */
  public static boolean isPlaceholder(String text) {
    return text.length() < 8
        && switch (plain(text)) {
          case "", "null", "n/a", "nan", "-", "\\n", "#n/a" -> true;
          default -> false;
        };
  }

  /** Whether lower(trim()) makes all of these plain, though it knows only ASCII and spaces. */
  public static boolean trimUnites(Collection<String> spellings) {
    return spellings.stream()
        .allMatch(text -> Names.fold(text).replaceAll("^ +| +$", "").equals(plain(text)));
  }

  static boolean isSpace(char letter) {
    return letter < 0x80
        ? letter == ' ' || (letter >= '\t' && letter <= '\r')
        : Character.isSpaceChar(letter) || PADDING.indexOf(letter) >= 0;
  }
}
