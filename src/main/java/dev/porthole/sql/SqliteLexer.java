package dev.porthole.sql;

import org.jspecify.annotations.Nullable;

/** Follows sqlite3GetToken wherever it decides what is quoted or commented out. */
final class SqliteLexer extends Lexer {
  SqliteLexer(String sql) {
    super(sql);
  }

  @Override
  Token.@Nullable Kind scan() {
    if (take("--")) {
      skipWhile(c -> c != '\n');
      return Token.Kind.COMMENT;
    }
    if (take("/*")) {
      skipPast("*/");
      return Token.Kind.COMMENT;
    }
    char first = sql.charAt(position++);
    return switch (first) {
      case ' ', '\t', '\n', '\f', '\r', '\ufeff' -> null;
      case '\'', '"', '`' -> {
        skipQuoted(String.valueOf(first));
        yield first == '\'' ? Token.Kind.STRING : Token.Kind.QUOTED_NAME;
      }
      case '[' -> {
        skipPast("]");
        yield Token.Kind.QUOTED_NAME;
      }
      case '?' -> {
        skipWhile(Lexer::isDigit);
        yield Token.Kind.PARAMETER;
      }
      case ':', '@', '$', '#' -> parameter();
      default -> {
        if (!isWordPart(first)) {
          yield Token.Kind.SYMBOL;
        }
        skipWhile(Lexer::isWordPart);
        yield Token.Kind.WORD;
      }
    };
  }

  /** SQLite takes Tcl's variables, in which {@code $a::b(;')} is a single token. */
  private Token.Kind parameter() {
    boolean named = false;
    do {
      int start = position;
      skipWhile(Lexer::isWordPart);
      named |= position > start;
    } while (take("::"));
    if (named && take("(")) {
      skipWhile(c -> c != ')' && !isSpace(c));
      take(")");
    }
    return Token.Kind.PARAMETER;
  }
}
