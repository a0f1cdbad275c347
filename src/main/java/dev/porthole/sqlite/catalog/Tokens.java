package dev.porthole.sqlite.catalog;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Walking and re-spelling the tokens of a stored definition. */
public final class Tokens {
  private Tokens() {}

  /** The index of the first opening parenthesis, or the size if there is none. */
  static int opening(List<Token> tokens) {
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).is("("))
        .findFirst()
        .orElse(tokens.size());
  }

  /** The index just past the parenthesis that closes the one at this index. */
  public static int pastGroup(List<Token> tokens, int open) {
    int at = open;
    for (int depth = 0; at < tokens.size() && (at == open || depth > 0); at++) {
      depth += tokens.get(at).nesting();
    }
    return at;
  }

  /** The comma-separated items within the first parentheses. */
  public static List<List<Token>> items(List<Token> tokens) {
    int open = opening(tokens);
    int close = pastGroup(tokens, open) - 1;
    List<List<Token>> items = new ArrayList<>();
    int start = open + 1;
    for (int i = start, depth = 0; i <= close; i++) {
      if (i == close || (depth == 0 && tokens.get(i).is(","))) {
        if (i > start) {
          items.add(tokens.subList(start, i));
        }
        start = i + 1;
      }
      depth += tokens.get(i).nesting();
    }
    return items;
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
