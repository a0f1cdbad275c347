package dev.porthole.policy;

import java.util.Locale;

/** A {@code table} or {@code table.column} pattern and what it asks for. */
public record Rule(String pattern, Protection protection) {
  private static final String HASH = "=hash";

  public static Rule hide(String text) {
    return new Rule(text.strip(), Protection.HIDE);
  }

  /** Reads {@code PATTERN} or {@code PATTERN=hash}. */
  public static Rule mask(String text) {
    String rule = text.strip();
    return rule.toLowerCase(Locale.ROOT).endsWith(HASH)
        ? new Rule(rule.substring(0, rule.length() - HASH.length()).strip(), Protection.PSEUDONYM)
        : new Rule(rule, Protection.MASK);
  }

  /** Whether the pattern names this table as a whole. */
  public boolean names(String table) {
    return new Wildcard(pattern).matches(table);
  }

  /** Whether the pattern names this column. Names may hold dots, so every dot is tried. */
  public boolean names(String table, String column) {
    for (int dot = pattern.indexOf('.'); dot >= 0; dot = pattern.indexOf('.', dot + 1)) {
      if (new Wildcard(pattern.substring(0, dot)).matches(table)
          && new Wildcard(pattern.substring(dot + 1)).matches(column)) {
        return true;
      }
    }
    return false;
  }
}
