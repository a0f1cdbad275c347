package dev.porthole.postgres.guard;

import dev.porthole.database.Query;
import dev.porthole.database.schema.Table;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.postgres.wire.ServerError;
import dev.porthole.sql.Statement;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Checks an assistant's SQL and binds its values, then runs it in a transaction. */
public final class Guard {
  /** A statement that has passed every check, with its values. */
  public record Admitted(Statement statement, Bound bound) {}

  private final Transaction transaction;
  private final Functions functions;
  private final Supplier<List<Table>> tables;

  /**
   * Guards a transaction.
   *
   * @param tables for advice on a misspelt name
   */
  public Guard(Transaction transaction, Supplier<List<Table>> tables) {
    this(transaction, tables, !transaction.isReading());
  }

  /** The same, for a write or for a read, whatever the transaction's kind. */
  public Guard(Transaction transaction, Supplier<List<Table>> tables, boolean writing) {
    this.transaction = transaction;
    this.functions = new Functions(transaction, writing);
    this.tables = tables;
  }

  /** Takes what {@link Screen} let through. */
  public Admitted admit(Statement statement, Query query) {
    Bound bound = Placeholders.bind(statement, query);
    functions.check(statement);
    Admitted admitted = new Admitted(statement, bound);
    return ArrayValues.mayHold(bound)
        ? new Admitted(statement, ArrayValues.convert(bound, compile(admitted), transaction))
        : admitted;
  }

  /** Has the server check the statement without running it, and gives its placeholders' types. */
  public List<String> compile(Admitted admitted) {
    return transaction.describe(admitted.bound(), mistake(admitted, admitted.bound().sql()));
  }

  /** Starts the statement, between words of Porthole's own such as EXPLAIN and RETURNING. */
  public Cursor open(String prefix, Admitted admitted, String suffix) {
    String sql = prefix + admitted.bound().sql();
    return transaction.open(admitted.bound().withSql(sql + suffix), mistake(admitted, sql));
  }

  private Function<ServerError, String> mistake(Admitted admitted, String sent) {
    return error -> new Mistake(admitted.statement(), tables).explain(error, sent);
  }
}
