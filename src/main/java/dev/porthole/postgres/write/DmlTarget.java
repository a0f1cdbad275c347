package dev.porthole.postgres.write;

import dev.porthole.database.change.Written;
import dev.porthole.postgres.guard.Identifiers;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The table that an INSERT, UPDATE or DELETE changes, as its tokens give it.
 *
 * @param name as the statement spells it
 * @param reference what RETURNING calls it: its alias, or its name
 * @param assigned names that may be set by UPDATE or ON CONFLICT DO UPDATE; empty where neither is
 * @param returns whether the statement has a RETURNING clause
 */
record DmlTarget(
    Written.Operation operation,
    String name,
    String reference,
    Set<String> assigned,
    boolean returns) {
  private static final Set<String> AFTER_TABLE = Set.of("set", "using", "where", "returning");

  /** For a statement that the server has compiled. Empty for any other verb. */
  static Optional<DmlTarget> of(Statement statement) {
    String verb = statement.verb();
    if (!Set.of("insert", "update", "delete").contains(verb)) {
      return Optional.empty();
    }
    List<Token> tokens = statement.tokens();
    int at = outside(tokens, 0, verb) + (verb.equals("update") ? 1 : 2);
    at += is(tokens, at, "only") ? 1 : 0;
    if (at >= tokens.size() || !tokens.get(at).canBeName()) {
      return Optional.empty();
    }
    StringBuilder name = new StringBuilder(tokens.get(at).text());
    while (is(tokens, at + 1, ".")) {
      at += 2;
      name.append('.').append(tokens.get(at).text());
    }
    int next = at + (is(tokens, at + 1, "*") ? 2 : 1);
    if (is(tokens, next, "as")) {
      at = next + 1;
    } else if (!verb.equals("insert")
        && next < tokens.size()
        && !AFTER_TABLE.contains(tokens.get(next).keyword())) {
      at = next;
    }
    return Optional.of(
        new DmlTarget(
            Written.Operation.valueOf(verb.toUpperCase(Locale.ROOT)),
            name.toString(),
            tokens.get(at).text(),
            assigned(tokens, outside(tokens, at + 1, "set")),
            outside(tokens, at + 1, "returning") < tokens.size()));
  }

  /** Errs towards too many: any name that starts an item, or stands in the list before an =. */
  private static Set<String> assigned(List<Token> tokens, int set) {
    Set<String> names = new HashSet<>();
    TokenCursor start = new TokenCursor(tokens, set + 1);
    int end = Math.min(outside(tokens, set, "where"), outside(tokens, set, "returning"));
    int from =
        start
            .find(at -> at.is("from") && !at.plus(-1).is("distinct") && !at.plus(-1).is("."))
            .index();
    int brackets = 0;
    for (List<Token> item : start.items(at -> at.index() >= Math.min(end, from))) {
      // The elements of an ARRAY[a, b] come as items too.
      if (brackets == 0) {
        item.subList(0, new TokenCursor(item, 0).find(at -> at.is("=")).index())
            .forEach(token -> names.add(Identifiers.of(token)));
      }
      brackets += item.stream().mapToInt(Token::bracketNesting).sum();
    }
    return names;
  }

  /** The index of a keyword outside parentheses, or the number of tokens. */
  private static int outside(List<Token> tokens, int from, String keyword) {
    List<String> beforeNames = List.of(".", "as", "with", "recursive", ",");
    return new TokenCursor(tokens, from)
        .find(at -> at.is(keyword) && beforeNames.stream().noneMatch(at.plus(-1)::is))
        .index();
  }

  private static boolean is(List<Token> tokens, int at, String word) {
    return new TokenCursor(tokens, at).is(word);
  }
}
