package dev.porthole.postgres.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Pairs a statement's placeholders with a query's values. It replaces token for token. */
public final class Placeholders {
  private static final int MAX_VALUES = 65_535;
  private static final Set<String> BEFORE_CONDITION =
      Set.of("(", ",", "select", "where", "and", "or", "not", "when", "on", "having");

  private final Statement statement;
  private final Query query;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<Bound.Parameter> parameters = new ArrayList<>();

  private Placeholders(Statement statement, Query query) {
    this.statement = statement;
    this.query = query;
  }

  /** Fails unless every placeholder has a value and every positional value a placeholder. */
  public static Bound bind(Statement statement, Query query) {
    return new Placeholders(statement, query).bound();
  }

  private Bound bound() {
    List<Token> tokens = statement.tokens();
    StringBuilder sql = new StringBuilder();
    Set<String> used = new HashSet<>();
    int copied = tokens.getFirst().start();
    int brackets = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      brackets += token.bracketNesting();
      if (token.kind() == Token.Kind.PARAMETER && !(brackets > 0 && isSlice(token))) {
        used.add(token.text());
        sql.append(statement.source(), copied, token.start())
            .append('$')
            .append(number(token, isNullTest(i)));
        copied = token.end();
      }
    }
    if (used.size() < query.positional().size()) {
      throw miscounted(used.size());
    }
    if (parameters.size() > MAX_VALUES) {
      throw Failure.tooLarge("params has over 65,535 values. Pass an array, as in id = ANY($1).");
    }
    return new Bound(
        sql.append(statement.source(), copied, tokens.getLast().end()).toString(), parameters);
  }

  /** As in {@code a[:n]}, where n is a column. */
  private boolean isSlice(Token token) {
    return token.text().startsWith(":") && !query.named().containsKey(token.text().substring(1));
  }

  /** In {@code $1 IS NULL OR a = $1}, the server cannot infer a type for the first. */
  private boolean isNullTest(int at) {
    List<Token> tokens = statement.tokens();
    return at > 0
        && at + 2 < tokens.size()
        && BEFORE_CONDITION.contains(Names.fold(tokens.get(at - 1).text()))
        && tokens.get(at + 1).is("is")
        && (tokens.get(at + 2).is("null")
            || (at + 3 < tokens.size() && tokens.get(at + 3).is("null")));
  }

  private int number(Token placeholder, boolean asText) {
    return numbers.computeIfAbsent(
        placeholder.text() + (asText ? " as text" : ""),
        _ -> {
          parameters.add(new Bound.Parameter(storable(valueOf(placeholder.text())), asText));
          return parameters.size();
        });
  }

  private Value valueOf(String placeholder) {
    String key = placeholder.substring(1);
    if (placeholder.matches("\\$[1-9]\\d{0,5}")
        && Integer.parseInt(key) <= query.positional().size()) {
      return query.positional().get(Integer.parseInt(key) - 1);
    }
    if (query.named().get(key) instanceof Value value) {
      return value;
    }
    throw Failure.invalidArgument(
        "params has no value for "
            + Wording.start(placeholder, 60)
            + ". Give an array for $1, $2, or an object for :name.");
  }

  private static Value storable(Value value) {
    if (value instanceof Value.Text text
        && (text.value().indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(text.value()))) {
      throw Failure.invalidArgument(
          "a value holds a NUL or half of a surrogate pair, which PostgreSQL's text cannot. Remove"
              + " it.");
    }
    return value;
  }

  private Failure miscounted(int placeholders) {
    boolean marks = statement.tokens().stream().anyMatch(token -> token.is("?"));
    return query.miscounted(
        placeholders, marks ? "PostgreSQL's are $1, $2, not ?." : "Give one for each.");
  }
}
