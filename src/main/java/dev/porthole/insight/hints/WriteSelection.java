package dev.porthole.insight.hints;

import dev.porthole.database.Query;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** The SELECT that reads the rows which a write chooses, so that it can get their notes. */
public final class WriteSelection {
  private static final Set<String> VERBS = Set.of("insert", "replace", "update", "delete");

  private static final Set<String> MODIFIERS =
      Set.of("low_priority", "high_priority", "delayed", "quick", "ignore");

  private final Statement statement;
  private final List<Token> tokens;

  private WriteSelection(Statement statement) {
    this.statement = statement;
    tokens = statement.tokens();
  }

  /** Empty for a write that chooses no rows: an INSERT of values, or one with no WHERE. */
  public static Optional<Query> of(Query write, Dialect dialect) {
    return of(write, dialect, false);
  }

  /** The same, but an UPDATE or a DELETE with no WHERE chooses every row. */
  public static Optional<Query> ofAnyRows(Query write, Dialect dialect) {
    return of(write, dialect, true);
  }

  private static Optional<Query> of(Query write, Dialect dialect, boolean withoutWhere) {
    Statement statement = write.single(dialect);
    if (statement.isExplain() || !VERBS.contains(statement.verb())) {
      return Optional.empty();
    }
    return new WriteSelection(statement).sql(withoutWhere).map(write::withSql);
  }

  /** The name of the table that a statement writes, without its schema. Empty for a read. */
  public static Optional<String> target(Statement statement) {
    if (statement.kind() != Statement.Kind.ROW_CHANGE) {
      return Optional.empty();
    }
    TokenCursor name =
        new TokenCursor(statement.tokens(), 0).find(at -> at.is(statement.verb())).plus(1);
    while (MODIFIERS.contains(name.keyword())
        || name.is("or")
        || name.plus(-1).is("or")
        || name.is("into")
        || name.is("from")
        || name.is("only")
        || name.is(".")
        || name.plus(1).is(".")) {
      name = name.plus(1);
    }
    return statement.tokens().stream().skip(name.index()).findFirst().map(Token::name);
  }

  private Optional<String> sql(boolean withoutWhere) {
    TokenCursor start = new TokenCursor(tokens, 0);
    TokenCursor verb = start.find(at -> at.is(statement.verb()));
    TokenCursor end =
        verb.find(
            at ->
                at.is("returning")
                    || (at.is("on")
                        && Set.of("conflict", "duplicate").contains(at.plus(1).keyword())));
    String with = text(start, verb);
    if (verb.is("insert") || verb.is("replace")) {
      TokenCursor select = verb.find(at -> at.is("select") || at.is("with") || at.is("values"));
      return Optional.of(with + " " + text(select, end))
          .filter(_ -> select.index() < end.index() && !select.is("values"));
    }
    Predicate<TokenCursor> isCondition =
        at -> at.is("where") || at.is("order") || at.is("limit") || at.index() >= end.index();
    TokenCursor where = verb.find(isCondition);
    if (!where.is("where") && !withoutWhere) {
      return Optional.empty();
    }
    TokenCursor table =
        verb.is("delete")
            ? verb.find(at -> at.is("from")).plus(1)
            : verb.plus(verb.plus(1).is("or") ? 3 : 1)
                .find(at -> !MODIFIERS.contains(at.keyword()));
    // USING and a parenthesis belong to a join, unless a subquery follows.
    Predicate<TokenCursor> isUsing =
        at ->
            at.is("using")
                && (!at.plus(1).is("(") || at.plus(2).is("select") || at.plus(2).is("values"));
    TokenCursor set = table.find(isCondition.or(isUsing).or(at -> at.is("set")));
    TokenCursor others =
        set.find(isCondition.or(isUsing).or(at -> at.is("from") && !at.plus(-1).is("distinct")));
    String outputs = set.is("set") ? assignments(set.plus(1), others) : "1";
    String from =
        text(table, set) + (others.equals(where) ? "" : ", " + text(others.plus(1), where));
    return Optional.of("%s SELECT %s FROM %s %s".formatted(with, outputs, from, text(where, end)));
  }

  /**
   * Both sides of each, so that the columns count as mentioned and placeholders keep their numbers.
   */
  private String assignments(TokenCursor first, TokenCursor end) {
    StringJoiner outputs = new StringJoiner(", ");
    List<List<Token>> assignments = new ArrayList<>();
    int brackets = 0;
    for (List<Token> item : first.items(at -> at.index() == end.index())) {
      // The elements of an ARRAY[a, b] come as items too.
      int from =
          tokens.indexOf(brackets == 0 ? item.getFirst() : assignments.removeLast().getFirst());
      assignments.add(tokens.subList(from, tokens.indexOf(item.getLast()) + 1));
      brackets += item.stream().mapToInt(Token::bracketNesting).sum();
    }
    for (List<Token> assignment : assignments) {
      TokenCursor start = new TokenCursor(assignment, 0);
      TokenCursor value = start.find(at -> at.is("=")).plus(1);
      TokenCursor last = start.plus(assignment.size());
      if (start.is("(")) {
        // A row of values is no output, but its items are.
        boolean isList = value.is("(") && !value.plus(1).is("select");
        outputs.add(isList ? text(value.plus(1), last.plus(-1)) : "EXISTS " + text(value, last));
      } else {
        outputs
            .add(text(start, value.plus(-1)))
            .add(value.is("default") ? "NULL" : text(value, last));
      }
    }
    return outputs.toString();
  }

  private String text(TokenCursor from, TokenCursor to) {
    return from.index() >= to.index()
        ? ""
        : statement
            .source()
            .substring(
                from.tokens().get(from.index()).start(), from.tokens().get(to.index() - 1).end());
  }
}
