package dev.porthole.sqlite.guard;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Tells from SQL text whether a function is only ever given a short constant to look for. */
final class ConstantArgumentCheck {

  private static final Set<String> SHORT_RESULTS = Set.of("lower", "upper", "char");

  private final List<Token> tokens;
  private final int parameterLength;

  /**
   * Reads a statement or a stored definition.
   *
   * @param parameterLength that of the longest value which may be bound
   */
  ConstantArgumentCheck(String sql, int parameterLength) {
    this.tokens = Dialect.SQLITE.tokens(sql);
    this.parameterLength = parameterLength;
  }

  /** False for any use of the function that is not plainly of that kind. */
  boolean inEveryCallOf(QuadraticFunction function) {
    // For each open parenthesis, whether it is the function's and has not met its first comma.
    Deque<Boolean> calls = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (function.takesPattern()
          && names(token, function)
          && !isShortAt(i + 1, function.shortLength)) {
        return false;
      } else if (token.is("(")) {
        calls.push(i > 0 && names(tokens.get(i - 1), function));
      } else if (token.is(")")) {
        calls.poll();
      } else if (token.is(",") && Boolean.TRUE.equals(calls.peek())) {
        calls.pop();
        calls.push(false);
        if (!isShortAt(i + 1, function.shortLength)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean names(Token token, QuadraticFunction function) {
    return token.kind() != Token.Kind.STRING && Names.same(token.name(), function.name());
  }

  /** Whether a whole operand starts here that is made of strings and values, joined by ||. */
  private boolean isShortAt(int start, int maxLength) {
    long length = 0;
    int depth = 0;
    int at = start;
    for (; at < tokens.size() && length <= maxLength; at++) {
      Token token = tokens.get(at);
      if (SHORT_RESULTS.contains(token.keyword()) && new TokenCursor(tokens, at + 1).is("(")) {
        depth++;
        at++;
      } else if (depth > 0 && (token.is(")") || token.is(","))) {
        depth += token.nesting();
      } else if (token.kind() == Token.Kind.PARAMETER) {
        length += parameterLength;
      } else if (token.kind() == Token.Kind.STRING || token.keyword().matches("\\d+")) {
        length += token.name().length();
      } else if (!token.is("|")) {
        break;
      }
    }
    TokenCursor after = new TokenCursor(tokens, at);
    // The operand goes on in 'a' || x, 'a' -> x, 'a' COLLATE b || x and 't'.x.
    return at > start
        && length <= maxLength
        && depth == 0
        && !after.plus(-1).is("|")
        && !after.is("-")
        && !after.is("collate")
        && !after.is(".");
  }
}
