package dev.porthole.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The scanning that all dialects share. Anything left open runs to the end of the text. */
abstract class Lexer {
  final String sql;
  int position;

  Lexer(String sql) {
    this.sql = sql;
  }

  /** Moves past one token and gives its kind, or null for white space. */
  abstract Token.@Nullable Kind scan();

  final List<Token> tokens() {
    List<Token> tokens = new ArrayList<>();
    while (position < sql.length()) {
      int start = position;
      Token.Kind kind = scan();
      if (kind != null) {
        tokens.add(new Token(kind, sql.substring(start, position), start));
      }
    }
    return tokens;
  }

  final boolean take(String text) {
    boolean found = sql.startsWith(text, position);
    if (found) {
      position += text.length();
    }
    return found;
  }

  final boolean take(Pattern pattern) {
    Matcher matcher = pattern.matcher(sql).region(position, sql.length());
    boolean found = matcher.lookingAt();
    if (found) {
      position = matcher.end();
    }
    return found;
  }

  final void skipWhile(IntPredicate test) {
    while (position < sql.length() && test.test(sql.charAt(position))) {
      position++;
    }
  }

  final void skipPast(String closer) {
    int found = sql.indexOf(closer, position);
    position = found < 0 ? sql.length() : found + closer.length();
  }

  /** Moves past a closing quote; a doubled one does not close. */
  final void skipQuoted(String quote) {
    do {
      skipPast(quote);
    } while (take(quote));
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  static boolean isWordPart(int c) {
    return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }

  static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }
}
