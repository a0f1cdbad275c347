package dev.porthole.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Statement;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * SQL and the values to bind to it: by position or by name, never both.
 *
 * @param named keyed by the name without its {@code :}
 */
public record Query(String sql, List<Value> positional, Map<String, Value> named) {
  public static final int MOST_BYTES = 1 << 20;

  public Query(String sql, Value... values) {
    this(sql, List.of(values), Map.of());
  }

  /** Other SQL with the same values. */
  public Query withSql(String other) {
    return new Query(other, positional, named);
  }

  /** The failure for values that do not match the placeholders in number. */
  public Failure miscounted(int placeholders, String advice) {
    return Failure.invalidArgument(
        "params has %s value(s), but the SQL has %s placeholder(s). %s"
            .formatted(positional.size(), placeholders, advice));
  }

  /** The first guard on every read: exactly one statement, and one that only reads. */
  public Statement reading(Dialect dialect) {
    Statement statement = single(dialect);
    if (statement.kind() == Statement.Kind.READ) {
      return statement;
    }
    String verb = statement.verb().toUpperCase(Locale.ROOT);
    throw Failure.blocked(
        switch (statement.kind()) {
          case ROW_CHANGE ->
              verb
                  + " changes data, and this tool only reads. Changes go through the execute tool,"
                  + " which needs --allow-writes.";
          case SCHEMA_CHANGE ->
              verb
                  + " changes the schema, and this tool only reads. That needs the execute tool and"
                  + " --allow-schema-changes; for a temporary result, use WITH.";
          case READ, CONTROL, UNKNOWN ->
              switch (verb) {
                case "PRAGMA" ->
                    "only a PRAGMA that reports can run, such as table_info(t) or a bare"
                        + " user_version.";
                case "ATTACH" ->
                    "ATTACH is not allowed. Name other databases in execute_query's attach"
                        + " argument.";
                default -> verb + " is not allowed. Send one SELECT, WITH, VALUES or EXPLAIN.";
              };
        });
  }

  /** The same for a statement that is only planned, and so may also change rows. */
  public Statement plannable(Dialect dialect) {
    Statement statement = single(dialect);
    if (statement.kind() == Statement.Kind.SCHEMA_CHANGE) {
      throw Failure.blocked(
          "a schema change has no plan. Send a SELECT, INSERT, UPDATE or DELETE.");
    }
    return statement.kind() == Statement.Kind.ROW_CHANGE ? statement : reading(dialect);
  }

  /** The one statement in the text, of any known kind. */
  public Statement single(Dialect dialect) {
    return single(dialect, "Send one statement per call.");
  }

  /** The same, with other advice for a text that holds several. */
  public Statement single(Dialect dialect, String advice) {
    if (sql.length() > MOST_BYTES || sql.getBytes(UTF_8).length > MOST_BYTES) {
      throw Failure.tooLarge("the SQL is over 1 MB. Shorten it, or pass long values in params.");
    }
    if (sql.indexOf('\0') >= 0) {
      throw Failure.blocked(
          "the SQL holds a NUL character. Remove it, or pass the value in params.");
    }
    List<Statement> statements = Statement.split(sql, dialect);
    if (statements.isEmpty()) {
      throw Failure.invalidArgument("sql holds no statement. Send one, such as SELECT 1.");
    }
    if (statements.size() > 1) {
      throw Failure.blocked("the SQL holds " + statements.size() + " statements. " + advice);
    }
    Statement statement = statements.getFirst();
    if (statement.kind() == Statement.Kind.UNKNOWN) {
      throw Failure.sqlError(unknown(statement.verb().toUpperCase(Locale.ROOT)));
    }
    return statement;
  }

  private static String unknown(String verb) {
    List<String> verbs =
        List.of("SELECT", "WITH", "VALUES", "EXPLAIN", "INSERT", "UPDATE", "DELETE");
    String advice =
        switch (verb) {
          case "SHOW", "DESCRIBE", "DESC", "PRAGMA", ".", "\\" ->
              " Use inspect_schema to see tables and columns.";
          case "USE" -> " Choose a database with the database argument.";
          case "(" -> " Leave out the parentheses, or write SELECT * FROM (...).";
          default ->
              verb.contains("\u00a0")
                  ? " Replace the non-breaking spaces with plain ones."
                  : NearNames.suggestion(verb, verbs) + " Send plain SQL, with no code fence.";
        };
    return "a statement cannot start with \"" + Wording.start(verb, 40) + "\"." + advice;
  }
}
