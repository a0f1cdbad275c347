package dev.porthole.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A position among tokens, from which to walk over them with parentheses taken as one. */
public record TokenCursor(List<Token> tokens, int index) {
  /** Whether the token here is this keyword or symbol. False beyond either end. */
  public boolean is(String text) {
    return exists() && tokens.get(index).is(text);
  }

  /** The word here in lower case; empty for any other token, and beyond either end. */
  public String keyword() {
    return exists() ? tokens.get(index).keyword() : "";
  }

  public boolean exists() {
    return index >= 0 && index < tokens.size();
  }

  public TokenCursor plus(int count) {
    return new TokenCursor(tokens, index + count);
  }

  /** Past this token or, if it opens a parenthesis, past the one that closes it. */
  public TokenCursor next() {
    int at = index;
    for (int depth = 0; at < tokens.size() && (at == index || depth > 0); at++) {
      depth += tokens.get(at).nesting();
    }
    return new TokenCursor(tokens, at);
  }

  /** This position and the later ones at its depth. */
  public Stream<TokenCursor> siblings() {
    return Stream.iterate(this, at -> at.exists() && !at.is(")"), TokenCursor::next);
  }

  /** The first of those that passes a test, or else where the depth ends. */
  public TokenCursor find(Predicate<TokenCursor> test) {
    TokenCursor at = this;
    while (at.exists() && !at.is(")") && !test.test(at)) {
      at = at.next();
    }
    return at;
  }

  /** Backwards to the first token at this depth that passes a test, or the opening parenthesis. */
  public TokenCursor findBackwards(Predicate<TokenCursor> test) {
    TokenCursor at = this;
    for (int depth = 0;
        at.exists() && (depth > 0 || !(at.is("(") || test.test(at)));
        at = at.plus(-1)) {
      depth -= tokens.get(at.index).nesting();
    }
    return at;
  }

  /** The comma-separated items from here, up to a token that passes a test or the depth's end. */
  public List<List<Token>> items(Predicate<TokenCursor> ends) {
    List<List<Token>> items = new ArrayList<>();
    for (TokenCursor start = this, end; ; start = end.plus(1)) {
      end = start.find(ends.or(at -> at.is(",")));
      if (end.index > start.index) {
        items.add(tokens.subList(start.index, end.index));
      }
      if (!end.is(",")) {
        return items;
      }
    }
  }

  /** One at every token, at any depth. */
  public static Stream<TokenCursor> each(List<Token> tokens) {
    return IntStream.range(0, tokens.size()).mapToObj(index -> new TokenCursor(tokens, index));
  }
}
