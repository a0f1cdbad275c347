package dev.porthole.policy;

import java.util.Locale;
import java.util.regex.Pattern;

/** Guesses from a column's name that it holds personal data or a secret. */
public final class SensitiveNames {
  private static final Pattern WORDS =
      Pattern.compile(
          """
          \\b(e ?mail|(tele|cell)?phone|mobile|fax|address|street|ip|ssn|social security|passport\
          |(tax|national) (id|number)|licen[cs]e (no|number)|dob|birth ?(date|day)?|salary|wage|iban\
          |(card|account) (no|number)|credit card|cvv|cvc|pin|pass(word|wd|phrase)|pwd|secret|token\
          |(api|private|access) ?key|diagnosis)(e?s)?\\b(?! (id|count|type|verified|at)$)\
          """);

  private SensitiveNames() {}

  public static boolean looksSensitive(String column) {
    String words =
        column
            .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}]+", " ")
            .toLowerCase(Locale.ROOT)
            .strip();
    return WORDS.matcher(words).find();
  }
}
