package dev.porthole.postgres.guard;

import dev.porthole.database.Query;
import dev.porthole.database.schema.Table;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.sql.Statement;
import java.util.List;
import java.util.function.Supplier;

/** The way by which an assistant's SQL reaches a transaction. */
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
    this.transaction = transaction;
    this.functions = new Functions(transaction, !transaction.isReading());
    this.tables = tables;
  }

  /** Takes what {@link Screen} let through. */
  public Admitted admit(Statement statement, Query query) {
    Bound bound = Placeholders.bind(statement, query);
    functions.check(statement);
    return new Admitted(statement, bound);
  }

  /** Starts the statement, after some words of Porthole's own such as EXPLAIN. */
  public Cursor open(String prefix, Admitted admitted) {
    Bound sent = admitted.bound().withSql(prefix + admitted.bound().sql());
    return transaction.open(
        sent, error -> new Mistake(admitted.statement(), tables).explain(error, sent));
  }
}
