package dev.porthole.sqlite.guard;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.advice.Mistake;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Compiles a write for its plan. Only its EXPLAIN is stepped, on a connection that cannot write.
 */
public record WriteCompiler(ReadGuard guard, Supplier<List<Table>> tables) {
  private static final Set<Access.Action> ROW_CHANGES =
      Set.of(Access.Action.INSERT, Access.Action.UPDATE, Access.Action.DELETE);

  /** Everything that the authorizer is asked. */
  public List<Access> accesses(Query write) {
    List<Access> accesses = new ArrayList<>();
    String sql = write.plannable(Dialect.SQLITE).text();
    compiling(
            write,
            connection -> connection.observing(accesses::add, () -> connection.prepare(sql, true)))
        .close();
    return accesses;
  }

  /** How many values a write or a read takes. */
  public int placeholders(Query query) {
    try (Prepared statement =
        compiling(query, connection -> connection.prepare(query.sql(), true))) {
      return statement.parameterCount();
    }
  }

  /** The rows of a write that starts with EXPLAIN. */
  public List<List<Value>> plan(Query explain) {
    Statement statement = explain.plannable(Dialect.SQLITE);
    if (!statement.isExplain()) {
      throw Failure.blocked("a write can only be planned here.");
    }
    return compiling(
        explain, connection -> Values.rows(connection.prepare(statement.text(), true), explain));
  }

  private <T> T compiling(Query write, Function<GuardedConnection, T> work) {
    GuardedConnection connection = guard.connection();
    connection.enforce(rules());
    try {
      return work.apply(connection);
    } catch (SqliteException e) {
      throw connection.failure(e, new Mistake(write.sql(), tables)::explain);
    } finally {
      connection.enforce(new ReadRules());
    }
  }

  /** Those for reading, but rows may change. */
  public static Rules rules() {
    ReadRules reading = new ReadRules();
    return access ->
        ROW_CHANGES.contains(access.action()) ? Optional.empty() : reading.refusal(access);
  }
}
