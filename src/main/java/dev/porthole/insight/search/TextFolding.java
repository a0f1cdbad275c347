package dev.porthole.insight.search;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text without its letter case and accents. */
final class TextFolding {
  /** Accents, Hebrew points and Arabic vowel marks. Other scripts' marks make another letter. */
  private static final Pattern ACCENTS =
      Pattern.compile("[\\p{Mn}&&[\\u0300-\\u036f\\p{InHebrew}\\p{InArabic}]]");

  /** Letters that Unicode does not take apart, as they are typed without them. */
  private static final Map<String, String> PLAIN_SPELLINGS =
      Map.of("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "æ", "ae", "œ", "oe");

  /** Filled on demand. Threads that race write equal strings. */
  private static final @Nullable String[] KNOWN = new String[Character.MAX_VALUE + 1];

  private TextFolding() {}

  static String fold(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter < 0x80) {
        folded.append(Character.toLowerCase(letter));
      } else {
        folded.append(fold(letter));
      }
    }
    return folded.toString();
  }

  /** Where in a text the character lies that gave this position of its folded form. */
  static int origin(String text, int position) {
    int at = 0;
    for (int length = 0; at < text.length(); at++) {
      length += fold(text.charAt(at)).length();
      if (length > position) {
        break;
      }
    }
    return at;
  }

  private static String fold(char letter) {
    String folded = KNOWN[letter];
    if (folded == null) {
      // The way through upper case turns ß into ss, ς into σ and ı into i.
      String lower =
          String.valueOf(Character.toLowerCase(letter))
              .toUpperCase(Locale.ROOT)
              .toLowerCase(Locale.ROOT);
      String apart = Normalizer.normalize(lower, Normalizer.Form.NFD);
      String bare = ACCENTS.matcher(apart).replaceAll("");
      folded = bare.equals(apart) ? lower : bare;
      folded = PLAIN_SPELLINGS.getOrDefault(folded, folded);
      KNOWN[letter] = folded;
    }
    return folded;
  }
}
