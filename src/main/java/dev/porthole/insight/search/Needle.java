package dev.porthole.insight.search;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.text.EncodedBytes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The text that is looked for: literally, but in any letter case and with or without accents. */
public final class Needle {
  private static final int MAX_LENGTH = 1000;
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,30})(\\.\\d{1,30})?");

  /** Characters that have no other case and take no accent. */
  private static final Pattern FIXED = Pattern.compile("[ -~&&[^a-z]]+|[\\u4e00-\\u9fff]+");

  private final String typed;
  private final String folded;
  private final List<Value.Blob> uuidBlobs;

  public Needle(String typed) {
    if (typed.length() > MAX_LENGTH) {
      throw Failure.invalidArgument("text is over 1,000 characters. Search for a part of it.");
    }
    this.typed = typed;
    this.folded = TextFolding.fold(typed);
    uuidBlobs =
        EncodedBytes.ofUuid(typed).stream()
            .map(bytes -> new Value.Blob(bytes, bytes.length))
            .toList();
    if (folded.isEmpty() || typed.indexOf('\0') >= 0) {
      throw Failure.invalidArgument("text must be a word or value to look for, with no NUL.");
    }
  }

  boolean isIn(String text) {
    return TextFolding.fold(text).contains(folded);
  }

  /** Names seldom have spaces, so "postal code" also finds PostalCode and postal_code. */
  boolean isInName(String name) {
    return isIn(name)
        || (folded.strip().contains(" ")
            && TextFolding.fold(name).replace("_", "").contains(folded.replace(" ", "")));
  }

  /** Whether a text is the needle and no more, but for spaces around it. */
  boolean isAllOf(String text) {
    return TextFolding.fold(text).strip().equals(folded.strip());
  }

  /** A text, or so many characters of it: around the first match, if it has one. */
  String excerpt(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    int found = TextFolding.origin(text, Math.max(0, TextFolding.fold(text).indexOf(folded)));
    int context = Math.max(0, maxChars - typed.length()) / 2;
    int start = Math.clamp(found - context, 0, text.length() - maxChars);
    int end = start + maxChars;
    start += Character.isLowSurrogate(text.charAt(start)) ? 1 : 0;
    end -= end > start && Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
    return (start > 0 ? "…" : "") + text.substring(start, end) + (end < text.length() ? "…" : "");
  }

  /** What an ASCII text must hold, in lower case, if any such text can match. */
  Optional<String> ascii() {
    return Optional.of(folded).filter(text -> text.chars().allMatch(letter -> letter < 0x80));
  }

  /** The longest part that every match spells exactly so. */
  Optional<String> fixedPart() {
    return FIXED
        .matcher(folded)
        .results()
        .map(MatchResult::group)
        .max(Comparator.comparingInt(String::length));
  }

  /** The BLOBs that hold the needle, if it is a UUID. */
  List<Value.Blob> uuidBlobs() {
    return uuidBlobs;
  }

  /** The needle as a literal of SQL, if it is a plain number. */
  Optional<String> number() {
    return Optional.of(typed).filter(NUMBER.asMatchPredicate());
  }
}
