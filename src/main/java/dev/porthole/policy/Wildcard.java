package dev.porthole.policy;

import java.util.Locale;

/** A name in which {@code *} stands for any run of characters. Letter case is ignored. */
public record Wildcard(String pattern) {
  public boolean matches(String name) {
    String text = name.toLowerCase(Locale.ROOT);
    String[] parts = pattern.toLowerCase(Locale.ROOT).split("\\*", -1);
    if (parts.length == 1) {
      return text.equals(parts[0]);
    }
    if (!text.startsWith(parts[0])) {
      return false;
    }
    int at = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int found = text.indexOf(parts[i], at);
      if (found < 0) {
        return false;
      }
      at = found + parts[i].length();
    }
    return text.substring(at).endsWith(parts[parts.length - 1]);
  }

  public boolean isLiteral() {
    return !pattern.contains("*");
  }
}
