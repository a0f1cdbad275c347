package dev.porthole.database.change;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * One statement to run as a change.
 *
 * @param schemaChanges whether CREATE, ALTER and DROP are allowed here
 * @param longest the length to which the values that are shown are cut
 */
public record Write(
    Query query,
    boolean dryRun,
    OptionalLong expectRows,
    long confirmAbove,
    boolean schemaChanges,
    int longest) {

  /** The first guard on every write: exactly one statement, of a kind that is switched on. */
  public Statement statement(Dialect dialect) {
    Statement statement = query.single(dialect);
    String verb = statement.isExplain() ? "EXPLAIN" : statement.verb().toUpperCase(Locale.ROOT);
    if (statement.isExplain() || statement.kind() == Statement.Kind.READ) {
      String with =
          " A WITH that changes rows must end in INSERT, UPDATE or DELETE; RETURNING gives its"
              + " rows.";
      String advice = statement.tokens().getFirst().is("with") ? with : "";
      throw Failure.blocked(verb + " is not a change. Use execute_query to read." + advice);
    }
    if (statement.kind() == Statement.Kind.SCHEMA_CHANGE && !schemaChanges) {
      throw Failure.blocked(verb + " changes the schema, which needs --allow-schema-changes.");
    }
    if (statement.kind() == Statement.Kind.CONTROL) {
      throw Failure.blocked(
          verb
              + " is not allowed. Send one INSERT, UPDATE or DELETE; each call is its own"
              + " transaction.");
    }
    return statement;
  }

  /** The most rows that this write may change; empty for a preview of any size. */
  public OptionalLong maxRows() {
    return expectRows.isPresent() || dryRun ? expectRows : OptionalLong.of(confirmAbove);
  }

  /** Throws unless a change of so many rows may be saved. A preview may be of any size. */
  public void approve(long totalRows) {
    if (expectRows.isPresent() && expectRows.getAsLong() != totalRows) {
      String count =
          "this changes " + totalRows + " row(s), but expect_rows is " + expectRows.getAsLong();
      throw Failure.blocked(count + ". Nothing was saved. Check the statement with dry_run.");
    }
    if (!dryRun && expectRows.isEmpty() && totalRows > confirmAbove) {
      throw Failure.blocked(
          "this changes %s rows, more than %s (--confirm-above).".formatted(totalRows, confirmAbove)
              + " Nothing was saved. If that is meant, repeat the call with expect_rows=%s."
                  .formatted(totalRows));
    }
  }
}
