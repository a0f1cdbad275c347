package dev.porthole.mysql.guard;

import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.schema.Table;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.mysql.connection.MySqlRows;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs SQL that nobody reviewed behind three layers: the lexer, the stored definitions that it
 * names, and the server's word that it gives rows. The fourth is the read-only transaction.
 */
public final class MySqlGuard {
  private final MySqlConnection connection;
  private final StoredDefinitions definitions;
  private final Supplier<List<Table>> tables;

  /** The tables are for advice on a misspelt name. */
  public MySqlGuard(MySqlConnection connection, Supplier<List<Table>> tables) {
    this.connection = connection;
    this.definitions = new StoredDefinitions(connection);
    this.tables = tables;
  }

  public Rows query(Query query) {
    Statement statement = admit(query);
    // MySQL names no columns for some SHOW and EXPLAIN statements until they run.
    boolean describes =
        Set.of("show", "explain", "describe", "desc")
            .contains(statement.tokens().getFirst().keyword());
    return open(statement, BoundSql.of(statement, query).add(statement.tokens()), !describes);
  }

  /** The one statement of a query, if it and all that it names only read. */
  public Statement admit(Query query) {
    Statement statement = query.reading(Dialect.MYSQL);
    TokenScreen.check(statement);
    // SHOW CREATE VIEW runs no view.
    definitions.checkRead(
        statement.tokens().getFirst().is("show") && statement.tokens().get(1).is("create")
            ? List.of()
            : statement.tokens());
    return statement;
  }

  /** Starts SQL that was made from an admitted statement. */
  public MySqlRows open(Statement statement, BoundSql sql, boolean mustGiveRows) {
    return connection.open(sql.query(), mustGiveRows, advice(statement));
  }

  /** Words an error that lies with the statement. */
  public Function<SQLException, String> advice(Statement statement) {
    return new MySqlErrorAdvice(statement, tables)::explain;
  }
}
