package dev.porthole.sqlite.catalog;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.List;
import java.util.function.Predicate;

/** Walking and re-spelling the tokens of a stored definition. */
public final class Tokens {
  private Tokens() {}

  /** The index of the first opening parenthesis, or the size if there is none. */
  static int opening(List<Token> tokens) {
    return new TokenCursor(tokens, 0).find(at -> at.is("(")).index();
  }

  /** The index just past the parenthesis that closes the one at this index. */
  public static int pastGroup(List<Token> tokens, int open) {
    return new TokenCursor(tokens, open).next().index();
  }

  /** The comma-separated items within the first parentheses. */
  public static List<List<Token>> items(List<Token> tokens) {
    return new TokenCursor(tokens, opening(tokens) + 1).items(_ -> false);
  }

  /** On one line, with the given columns' names quoted only where they must be. */
  static String compact(List<Token> tokens, Predicate<String> isColumn) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (i > 0
          && tokens.get(i - 1).end() < token.start()
          && !tokens.get(i - 1).is("(")
          && !token.is(")")) {
        text.append(' ');
      }
      boolean touchesWord =
          i + 1 < tokens.size()
              && tokens.get(i + 1).start() == token.end()
              && tokens.get(i + 1).canBeName();
      boolean respell =
          token.kind() == Token.Kind.QUOTED_NAME && !touchesWord && isColumn.test(token.name());
      text.append(respell ? Dialect.SQLITE.spell(token.name()) : token.text());
    }
    return text.toString();
  }
}
