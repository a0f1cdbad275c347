package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.stored.DecimalMark;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Names;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Advice on turning text into numbers. It gives SQL only if that is right for every value seen.
 *
 * @param term SQL for the text
 * @param texts examples of each way in which it is written
 */
record NumberConversion(Dialect dialect, String term, List<Value> texts) {
  private static final int MAX_WORDS = 3;
  private static final int MAX_SYMBOLS = 6;
  private static final Pattern SYMBOL = Pattern.compile("[A-Z]+|[^-\\d.,(]");

  String advice() {
    List<Value> words = texts.stream().filter(text -> Numeral.meant(text).isEmpty()).toList();
    List<String> formatted =
        texts.stream()
            .filter(text -> Numeral.meant(text).isPresent())
            .map(Value::asText)
            .filter(text -> !Numeral.isPlain(text))
            .toList();
    if (formatted.isEmpty()
        && !words.isEmpty()
        && words.stream().allMatch(word -> Notation.of(word).isPresent())) {
      return words.stream().allMatch(Notation.ISO::describes)
          ? "For dates, use " + dialect.sql(Fragment.DATE_ARITHMETIC)
          : "Convert those to YYYY-MM-DD first";
    }
    List<DecimalMark> marks = DecimalMark.fitting(texts);
    if (marks.isEmpty()) {
      return "Both . and , are decimal marks here, so convert each form with CASE";
    }
    // The longest first, or taking out CA of CA$ would spoil CAD.
    List<String> symbols =
        formatted.stream()
            .flatMap(text -> SYMBOL.matcher(text).results().map(MatchResult::group))
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    if (words.size() > MAX_WORDS
        || symbols.size() > MAX_SYMBOLS
        || !words.stream().allMatch(NumberConversion::canBeListed)) {
      return "Leave those rows out, or convert them with CASE";
    }
    String cleaned = term;
    for (Value word : words) {
      cleaned = "nullif(" + cleaned + ", " + Words.of(word) + ")";
    }
    for (String symbol : symbols) {
      cleaned = replace(cleaned, symbol, "");
    }
    if (holds(formatted, "(")) {
      cleaned = replace(cleaned, "(", "-");
    }
    return "Use "
        + cast(cleaned, marks.getFirst(), formatted)
        + DecimalMark.inDoubt(texts)
            .map(text -> ", if " + Words.of(text) + " is " + pointReading(text))
            .orElse("");
  }

  private String cast(String cleaned, DecimalMark mark, List<String> formatted) {
    if (mark == DecimalMark.POINT) {
      return dialect.sql(
          Fragment.CAST_AMOUNT, holds(formatted, ",") ? replace(cleaned, ",", "") : cleaned);
    }
    boolean grouped = holds(texts.stream().map(Value::asText).toList(), ".");
    String cast =
        dialect.sql(
            Fragment.CAST_AMOUNT, replace(grouped ? replace(cleaned, ".", "") : cleaned, ",", "."));
    // A real number in the same column would lose its point.
    return grouped ? dialect.sql(Fragment.IF_TEXT, term, cast) : cast;
  }

  private static String pointReading(Value text) {
    return Numeral.reading(String.valueOf(Numeral.meant(text).orElseThrow()));
  }

  /** One with a digit stands for others that were not seen, and an escape is no SQL. */
  private static boolean canBeListed(Value word) {
    return Words.of(word).equals(Names.literal(word.asText())) && !word.asText().matches(".*\\d.*");
  }

  private static boolean holds(List<String> texts, String part) {
    return texts.stream().anyMatch(text -> text.contains(part));
  }

  private String replace(String sql, String from, String to) {
    String literal =
        Words.visible(from).equals(from)
            ? Names.literal(from)
            : dialect.sql(Fragment.CHARACTER, Integer.toString(from.codePointAt(0)));
    return "replace(" + sql + ", " + literal + ", '" + to + "')";
  }
}
