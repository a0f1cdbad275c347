package dev.porthole.sql;

import org.jspecify.annotations.Nullable;

/** PostgreSQL's lexical rules, with {@code standard_conforming_strings} on. */
final class PostgresLexer extends Lexer {
  PostgresLexer(String sql) {
    super(sql);
  }

  @Override
  Token.@Nullable Kind scan() {
    if (take("--")) {
      skipWhile(c -> c != '\n' && c != '\r');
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
    if (!isWordPart(first)) {
      return Token.Kind.SYMBOL;
    }
    skipWhile(isDigit(first) ? Lexer::isDigit : Lexer::isWordPart);
    return Token.Kind.WORD;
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
      } else if (!take("''") && sql.charAt(position++) == '\'') {
        return;
      }
    }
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
