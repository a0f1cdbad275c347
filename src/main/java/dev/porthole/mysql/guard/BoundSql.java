package dev.porthole.mysql.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * SQL as the server gets it, put together from a statement's tokens. Comments are left out, so that
 * the server cannot end one elsewhere than the lexer did, and each placeholder is a bare {@code ?}.
 */
public final class BoundSql {
  private final Statement statement;
  private final Map<Token, Value> bound;
  private final StringBuilder text = new StringBuilder();
  private final List<Value> values = new ArrayList<>();

  private BoundSql(Statement statement, Map<Token, Value> bound) {
    this.statement = statement;
    this.bound = bound;
  }

  /** Empty as yet. Fails unless every placeholder has a value, and every value a placeholder. */
  public static BoundSql of(Statement statement, Query query) {
    Map<Token, Value> bound = new HashMap<>();
    Set<Integer> used = new HashSet<>();
    int last = 0;
    for (Token token : statement.tokens()) {
      if (token.kind() == Token.Kind.PARAMETER) {
        String key = token.text().substring(1);
        boolean named = token.text().startsWith(":");
        int number =
            named || key.length() > 6 ? 0 : key.isEmpty() ? last + 1 : Integer.parseInt(key);
        Value value =
            number > 0 && number <= query.positional().size()
                ? query.positional().get(number - 1)
                : query.named().get(key);
        if (value == null) {
          throw Failure.invalidArgument(
              "params has no value for "
                  + Wording.start(token.text(), 60)
                  + ". Give an array for ?, or an object for :name.");
        }
        last = Math.max(last, number);
        used.add(number);
        bound.put(token, value);
      }
    }
    if (used.size() < query.positional().size()) {
      throw query.miscounted(used.size(), "MySQL's are ?, not $1.");
    }
    if (!UTF_8.newEncoder().canEncode(statement.source() + bound.values())) {
      throw Failure.invalidArgument(
          "sql or params holds half of a surrogate pair, which is not a character. Remove it.");
    }
    return new BoundSql(statement, bound);
  }

  /** So many placeholders, with commas between them. */
  public static String marks(int count) {
    return String.join(", ", Collections.nCopies(count, "?"));
  }

  /** Starts other SQL over the same statement and values. */
  public BoundSql start(String own) {
    return new BoundSql(statement, bound).add(own);
  }

  /** Adds words of Porthole's own. */
  public BoundSql add(String own) {
    text.append(own);
    return this;
  }

  /** Adds a run of the statement's tokens, with the lines and columns that they had. */
  public BoundSql add(List<Token> tokens) {
    int end = tokens.isEmpty() ? 0 : tokens.getFirst().start();
    for (Token token : tokens) {
      text.append(statement.source().substring(end, token.start()).replaceAll("[^\\n]", " "));
      // Two minus signs before a comment would start one, once that is blank.
      if (token.is("-") && text.length() > 0 && text.charAt(text.length() - 1) == '-') {
        text.append(' ');
      }
      Value value = bound.get(token);
      text.append(value == null ? token.text() : "?");
      Optional.ofNullable(value).ifPresent(values::add);
      end = token.end();
    }
    return this;
  }

  public Query query() {
    return new Query(text.toString(), List.copyOf(values), Map.of());
  }
}
