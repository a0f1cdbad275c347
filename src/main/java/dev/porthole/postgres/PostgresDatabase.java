package dev.porthole.postgres;

import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.Written;
import dev.porthole.postgres.catalog.Catalog;
import dev.porthole.postgres.guard.Screen;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.wire.Address;
import dev.porthole.postgres.wire.Pool;
import dev.porthole.postgres.write.Change;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import java.util.function.Function;

/** A PostgreSQL database. Every call is one transaction, as a role that is checked each time. */
final class PostgresDatabase implements Database {
  private final Pool pool;
  private final boolean allowPrivilegedRole;
  private final Catalog.Latest latest = new Catalog.Latest();

  PostgresDatabase(Address address, boolean allowPrivilegedRole) {
    this.pool = new Pool(address);
    this.allowPrivilegedRole = allowPrivilegedRole;
  }

  @Override
  public Dialect dialect() {
    return Dialect.POSTGRES;
  }

  @Override
  public <T> T read(Deadline deadline, Function<Session, T> work) {
    try (Transaction transaction = Transaction.reading(pool, deadline)) {
      checkRole(transaction);
      return work.apply(new PostgresSession(transaction, this, latest));
    }
  }

  @Override
  public Written write(Write write, Deadline deadline) {
    Statement statement = Screen.writing(write);
    try (Transaction transaction = Transaction.writing(pool, deadline)) {
      checkRole(transaction);
      try {
        return new Change(transaction, write).run(statement);
      } catch (Failure e) {
        throw transaction.isCommitting() ? e : e.unsaved();
      }
    }
  }

  private void checkRole(Transaction transaction) {
    if (!allowPrivilegedRole) {
      transaction.opening().requireOrdinaryRole();
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
