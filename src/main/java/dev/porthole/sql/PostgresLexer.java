package dev.porthole.sql;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's lexical rules, with {@code standard_conforming_strings} on. */
class PostgresLexer extends Lexer {
  /** Before version 15 a number needs no space after it, so {@code 1e1e'x'} ends in a string. */
  private static final Pattern REST_OF_NUMBER =
      Pattern.compile("\\d*+(\\.(?!\\.)\\d*+)?+([eE][-+]?\\d++)?+");

  private static final Pattern PLACEHOLDER_NAME =
      Pattern.compile("[a-zA-Z_\\P{ASCII}][\\w$\\P{ASCII}]*+(?!')");

  PostgresLexer(String sql) {
    super(sql);
  }

  @Override
  Token.@Nullable Kind scan() {
    if (take("--")) {
      skipWhile(c -> !isLineBreak(c));
      return Token.Kind.COMMENT;
    }
    if (take("/*")) {
      nestedComment();
      return Token.Kind.COMMENT;
    }
    if (take("E'") || take("e'")) {
      escapedString();
      return Token.Kind.STRING;
    }
    char first = sql.charAt(position++);
    if (isSpace(first) || (first == '\ufeff' && position == 1)) {
      return null;
    }
    if (first == '\'' || first == '"') {
      skipQuoted(String.valueOf(first));
      return first == '"' ? Token.Kind.QUOTED_NAME : Token.Kind.STRING;
    }
    if (first == '$') {
      return dollar();
    }
    if (first == ':') {
      return colon();
    }
    if (!isWordPart(first)) {
      return Token.Kind.SYMBOL;
    }
    if (isDigit(first)) {
      take(REST_OF_NUMBER);
    } else {
      skipWhile(Lexer::isWordPart);
    }
    return Token.Kind.WORD;
  }

  /** {@code :name} is Porthole's own placeholder; a cast and {@code a[low:high]} are not. */
  private Token.Kind colon() {
    boolean afterOperand =
        position > 1
            && (isWordPart(sql.charAt(position - 2))
                || ")]'\":".indexOf(sql.charAt(position - 2)) >= 0);
    return !afterOperand && take(PLACEHOLDER_NAME) ? Token.Kind.PARAMETER : Token.Kind.SYMBOL;
  }

  private void nestedComment() {
    for (int depth = 1; depth > 0 && position < sql.length(); ) {
      if (take("/*")) {
        depth++;
      } else if (take("*/")) {
        depth--;
      } else {
        position++;
      }
    }
  }

  private void escapedString() {
    while (position < sql.length()) {
      if (take("\\")) {
        position = Math.min(position + 1, sql.length());
      } else if (!take("''") && sql.charAt(position++) == '\'' && !continues()) {
        return;
      }
    }
  }

  /** A string goes on at a quote on a later line, and its backslashes go on escaping. */
  private boolean continues() {
    int end = position;
    skipWhile(Lexer::isSpace);
    while (take("--")) {
      skipWhile(c -> !isLineBreak(c));
      skipWhile(Lexer::isSpace);
    }
    if (sql.substring(end, position).chars().anyMatch(PostgresLexer::isLineBreak) && take("'")) {
      return true;
    }
    position = end;
    return false;
  }

  private static boolean isLineBreak(int c) {
    return c == '\n' || c == '\r';
  }

  private Token.Kind dollar() {
    int afterSign = position;
    skipWhile(Lexer::isDigit);
    if (position > afterSign) {
      return Token.Kind.PARAMETER;
    }
    skipWhile(c -> c != '$' && isWordPart(c));
    if (!take("$")) {
      position = afterSign;
      return Token.Kind.SYMBOL;
    }
    skipPast(sql.substring(afterSign - 1, position));
    return Token.Kind.STRING;
  }
}
