package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Declared;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A column's name, taken apart once, to be compared with the names of many keys. */
public final class ReferringName {
  private static final Set<String> SUFFIXES =
      Set.of("id", "key", "code", "no", "nr", "num", "number", "ref", "fk", "uuid", "sku");
  private static final Pattern REFERENCE = Pattern.compile("by|to|.{0,2}id|owner|author|parent");
  private static final Pattern TRAILING_ID = Pattern.compile("(?<=.)id$");

  final Table table;
  final Column column;
  final List<String> words;

  /** The words without breaks. */
  final String joined;

  /** What it would refer to, in the singular: {@code order} for {@code orders_id}. */
  final String stem;

  final String stemWithoutVowels;
  final boolean soundsLikeReference;

  public ReferringName(Table table, Column column) {
    this.table = table;
    this.column = column;
    words = Declared.words(column.name());
    joined = String.join("", words);
    String rest = words.stream().filter(word -> !SUFFIXES.contains(word)).collect(joining());
    stem = singular(words.size() == 1 ? TRAILING_ID.matcher(rest).replaceFirst("") : rest);
    stemWithoutVowels = withoutVowels(stem);
    soundsLikeReference =
        !words.isEmpty()
            && (SUFFIXES.contains(words.getLast()) || REFERENCE.matcher(words.getLast()).matches());
  }

  /** Such as usr for user. */
  static String withoutVowels(String word) {
    StringBuilder rest = new StringBuilder();
    for (int i = 0; i < word.length(); i++) {
      if (i == 0 || "aeiou".indexOf(word.charAt(i)) < 0) {
        rest.append(word.charAt(i));
      }
    }
    return rest.toString();
  }

  static String singular(String noun) {
    if (noun.equals("people")) {
      return "person";
    }
    return noun.endsWith("s")
        ? noun.replaceFirst("ies$", "y").replaceFirst("(?<=ss|x|ch|sh|tus)es$|(?<=[^su])s$", "")
        : noun;
  }
}
