package dev.porthole.postgres;

import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.postgres.catalog.Catalog;
import dev.porthole.postgres.catalog.Sizes;
import dev.porthole.postgres.guard.Guard;
import dev.porthole.postgres.guard.Screen;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.plan.Planner;
import dev.porthole.sql.Dialect;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** One call's view of a PostgreSQL database. */
final class PostgresSession implements Session {
  private final Transaction transaction;
  private final Object database;
  private final Catalog catalog;
  private final Sizes sizes;
  private final Guard guard;

  PostgresSession(Transaction transaction, Object database, Catalog.Latest latest) {
    this.transaction = transaction;
    this.database = database;
    catalog = new Catalog(transaction, latest);
    sizes = new Sizes(transaction);
    guard = new Guard(transaction, catalog::tables);
  }

  @Override
  public Dialect dialect() {
    return Dialect.POSTGRES;
  }

  @Override
  public String engine() {
    return "PostgreSQL %s (time zone %s)"
        .formatted(transaction.opening().version(), transaction.opening().timeZone());
  }

  @Override
  public List<Table> tables() {
    return catalog.tables();
  }

  @Override
  public Optional<Table> table(String name) {
    return catalog.table(name);
  }

  @Override
  public List<RowCount> count(List<Table> tables) {
    return sizes.count(tables);
  }

  @Override
  public Rows query(Query query) {
    return guard.open("", guard.admit(Screen.reading(query), query), "");
  }

  @Override
  public String sample(Table table, List<String> columns, int rows) {
    return sizes.sample(table, columns, rows);
  }

  @Override
  public Map<String, Set<String>> columnsRead(Query query) {
    return new Planner(transaction, guard, this).columnsRead(query);
  }

  @Override
  public Plan explain(Query query) {
    return new Planner(transaction, guard, this).explain(query);
  }

  @Override
  public Object dataVersion() {
    return List.of(database, transaction.opening().snapshot());
  }

  @Override
  public <T> Optional<T> within(Duration slice, Supplier<T> work) {
    return transaction.within(slice, work);
  }
}
