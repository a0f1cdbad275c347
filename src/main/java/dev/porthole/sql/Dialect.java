package dev.porthole.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** An engine's way of writing SQL. */
public enum Dialect {
  SQLITE,
  POSTGRES;

  /** Every token, comments included. */
  public List<Token> tokensAndComments(String sql) {
    return switch (this) {
      case SQLITE -> new SqliteLexer(sql).tokens();
      case POSTGRES -> new PostgresLexer(sql).tokens();
    };
  }

  /** The tokens that the engine acts on. */
  public List<Token> tokens(String sql) {
    List<Token> tokens = tokensAndComments(sql);
    tokens.removeIf(token -> token.kind() == Token.Kind.COMMENT);
    return tokens;
  }

  /** The placeholder of a bound value, counted from 1. */
  public String placeholder(int number) {
    return switch (this) {
      case SQLITE -> "?" + number;
      case POSTGRES -> "$" + number;
    };
  }

  /** A name as a query would spell it: bare where that works, otherwise quoted. */
  public String spell(String name) {
    boolean bare =
        switch (this) {
          case SQLITE -> Names.isPlain(name);
          case POSTGRES -> Names.isPlain(name) && name.equals(Names.fold(name));
        };
    return bare ? name : Names.quote(name);
  }

  /** Names so spelt, in parentheses. */
  public String list(List<String> names) {
    return names.stream().map(this::spell).collect(joining(", ", "(", ")"));
  }
}
