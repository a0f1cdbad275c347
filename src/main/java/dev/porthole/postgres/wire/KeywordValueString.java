package dev.porthole.postgres.wire;

import static dev.porthole.postgres.wire.PostgresUrl.malformed;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** libpq's {@code host=a dbname='my shop'} form of a connection string. */
final class KeywordValueString {
  static final String QUOTING =
      " Put a value that holds a space in 'single quotes', and write ' as \\' and \\ as \\\\.";

  private static final Pattern PAIR =
      Pattern.compile(
          "(?s)\\s*+([^=\\s]++)\\s*+=\\s*+"
              + "(?:'((?:[^'\\\\]|\\\\.)*+)'|(?!')((?:[^\\s\\\\]|\\\\.?)*+))");
  private static final Pattern KEYWORD = Pattern.compile("(?:^|\\s)(\\w++)\\s*+=");

  /** The owner's NAME= before a pair or a URL. A password may itself look like either. */
  private static final Pattern NAMED =
      Pattern.compile("(?!\\w*password)\\w+=(?:(\\w+)\\s*=|[\\w+:]+://)");

  /** Other single pairs are far likelier to name a file, as {@code service=new.db} does. */
  private static final Pattern SINGLE_PAIR =
      Pattern.compile(
          "(?:dbname|service|host)\\s*=\\s*(?:[\\w-]+|'.*')"
              + "|host(?:addr)?\\s*=\\s*[\\w-]+(?:\\.[\\w-]+){2,}");

  /**
   * @param written the pair as it stands in the string
   */
  record KeywordValue(String name, String value, boolean quoted, String written) {}

  private KeywordValueString() {}

  /** Whether stripped text is meant as such a string, well formed or not. */
  static boolean isOne(String text) {
    List<String> keywords = KEYWORD.matcher(text).results().map(found -> found.group(1)).toList();
    if (keywords.size() < 2) {
      return SINGLE_PAIR.matcher(text).matches();
    }
    Matcher named = NAMED.matcher(text);
    return KEYWORD.matcher(text).lookingAt()
        && keywords.stream().anyMatch(KeywordValueString::isKeyword)
        && !(named.lookingAt() && (named.group(1) == null || isKeyword(named.group(1))));
  }

  private static boolean isKeyword(String word) {
    return PostgresParameter.withKey(word).isPresent();
  }

  static List<KeywordValue> pairs(String text) {
    List<KeywordValue> pairs = new ArrayList<>();
    Matcher pair = PAIR.matcher(text);
    for (int at = 0; at < text.length(); at = pair.end()) {
      if (!pair.region(at, text.length()).lookingAt()) {
        throw malformed("has a word with no = after it, or a quote that is not closed." + QUOTING);
      }
      boolean quoted = pair.group(2) != null;
      String value = pair.group(quoted ? 2 : 3).replaceAll("(?s)\\\\(.?)", "$1");
      pairs.add(new KeywordValue(pair.group(1), value, quoted, pair.group().stripLeading()));
    }
    return pairs;
  }

  /** A value as it can stand in a pair, within quotes or not. */
  static String escape(String value) {
    return value.replaceAll("[\\s'\\\\]", "\\\\$0");
  }
}
