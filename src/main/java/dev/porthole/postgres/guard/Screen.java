package dev.porthole.postgres.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.WriteStep;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Refuses statements by their tokens, before the server sees them. */
public final class Screen {
  /** These hold passwords or their hashes, and pg_read_all_data opens them. */
  private static final Set<String> SECRETS =
      Set.of(
          "pg_authid",
          "pg_shadow",
          "pg_user_mapping",
          "pg_user_mappings",
          "user_mapping_options",
          "pg_subscription");

  private static final Set<String> CHANGES = Set.of("insert", "update", "delete", "merge");

  /** What may stand between CREATE and the kind of object. */
  private static final Set<String> MODIFIERS =
      Set.of("or", "replace", "unique", "unlogged", "materialized", "recursive", "constraint");

  /** Not functions, rules or operators: each could call what the guards refuse by name. */
  private static final List<String> OBJECTS =
      List.of(
          "table",
          "index",
          "view",
          "sequence",
          "type",
          "domain",
          "schema",
          "trigger",
          "statistics");

  private Screen() {}

  /** The one statement of a query, if all of it only reads. */
  public static Statement reading(Query query) {
    Statement statement = plain(query.reading(Dialect.POSTGRES));
    List<Token> tokens = statement.tokens();
    for (int i = 1; i < tokens.size(); i++) {
      Token before = tokens.get(i - 1);
      if (changesRows(tokens, i)) {
        throw Failure.blocked(
            tokens.get(i).text().toUpperCase(Locale.ROOT)
                + " inside WITH changes data, and this statement may only read. A change must end"
                + " in INSERT, UPDATE or DELETE and go through the execute tool, which needs"
                + " --allow-writes.");
      }
      if (Identifiers.of(tokens.get(i)).equals("into")
          && tokens.get(i).kind() != Token.Kind.QUOTED_NAME
          && !before.is("as")
          && !before.is(".")) {
        throw Failure.blocked(
            "SELECT INTO creates a table, and this tool only reads. For a temporary result, use"
                + " WITH.");
      }
    }
    return statement;
  }

  /** The one statement of a query that is only planned, and so may also change rows. */
  public static Statement planning(Query query) {
    return plain(query.plannable(Dialect.POSTGRES));
  }

  /** Whether any of a statement's WITH queries changes rows. */
  public static boolean hasChangingWith(Statement statement) {
    return IntStream.range(0, statement.tokens().size())
        .anyMatch(at -> changesRows(statement.tokens(), at));
  }

  /** Whether a WITH query that changes rows starts at this token. */
  private static boolean changesRows(List<Token> tokens, int at) {
    return at > 2
        && CHANGES.contains(tokens.get(at).keyword())
        && tokens.get(at - 1).is("(")
        && (tokens.get(at - 2).is("as") || tokens.get(at - 2).is("materialized"));
  }

  /** The first statement of a change, once all have passed {@link #steps}. */
  public static Statement writing(Write write) {
    return steps(write).getFirst().statement();
  }

  /** The steps of a change, if each only reads or stays within the data and its schema. */
  public static List<WriteStep> steps(Write write) {
    List<WriteStep> steps = write.steps(Dialect.POSTGRES);
    for (WriteStep step : steps) {
      step.run(
          step.isRead()
              ? () -> reading(step.query())
              : () -> requireDataOrSchema(plain(step.statement())));
    }
    return steps;
  }

  private static void requireDataOrSchema(Statement statement) {
    if (statement.tokens().stream().map(Identifiers::of).anyMatch("pg_settings"::equals)) {
      throw Failure.blocked("a write cannot use pg_settings: updating it is SET by another name.");
    }
    if (statement.kind() == Statement.Kind.SCHEMA_CHANGE) {
      List<String> words = statement.tokens().stream().skip(1).map(Token::keyword).toList();
      boolean comment = statement.verb().equals("comment");
      boolean known =
          (comment && words.size() > 1 && Set.of("column", "constraint").contains(words.get(1)))
              || words.stream()
                  .skip(comment ? 1 : 0)
                  .filter(word -> !MODIFIERS.contains(word))
                  .limit(1)
                  .anyMatch(OBJECTS::contains);
      if (!known
          || words.contains("grant")
          || statement.tokens().stream()
              .map(Identifiers::of)
              .anyMatch(name -> name.startsWith("pg_temp"))) {
        throw Failure.blocked(
            "only these can be created, altered, commented on or dropped: "
                + String.join(", ", OBJECTS)
                + ". Roles, grants, functions, extensions and settings are the owner's to change,"
                + " and a temporary table would not outlast the call.");
      }
    }
  }

  /** Refuses spellings under which the server would read another name than the guards do. */
  private static Statement plain(Statement statement) {
    if (!UTF_8.newEncoder().canEncode(statement.source())) {
      throw Failure.invalidArgument(
          "sql holds half of a surrogate pair, which is not a character. Remove it.");
    }
    for (Token token : statement.tokens()) {
      if (token.kind() == Token.Kind.QUOTED_NAME
          && statement.source().regionMatches(true, token.start() - 2, "u&", 0, 2)) {
        throw Failure.blocked(
            "a name with Unicode escapes (U&\"...\") is not allowed. Write its letters"
                + " themselves.");
      }
      if (SECRETS.contains(Identifiers.of(token))) {
        throw Failure.blocked(Identifiers.of(token) + " holds passwords. For roles, use pg_roles.");
      }
    }
    return statement;
  }
}
