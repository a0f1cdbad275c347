package dev.porthole.sqlite;

import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.health.IndexChecks;
import dev.porthole.database.health.OrphanRowCheck;
import dev.porthole.database.health.UnreadableTableCheck;
import dev.porthole.database.schema.HealthCheck;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Learnt;
import dev.porthole.sqlite.catalog.RowCounter;
import dev.porthole.sqlite.catalog.Sample;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.ReadGuard;
import dev.porthole.sqlite.health.FileHealth;
import dev.porthole.sqlite.plan.Planner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call's view of a SQLite database. */
final class SqliteSession implements Session {
  private final ReadGuard guard;
  private final GuardedConnection connection;
  private final Learnt learnt;
  private final Object version;
  private final Deadline deadline;
  private final Optional<Path> file;
  private @Nullable Catalog catalog;

  SqliteSession(ReadGuard guard, Learnt learnt, Object version, Optional<Path> file) {
    this.file = file;
    this.guard = guard;
    this.connection = guard.connection();
    this.learnt = learnt;
    this.version = version;
    this.deadline = connection.deadline();
  }

  Catalog catalog() {
    if (catalog == null) {
      catalog = learnt.catalog(connection, version);
    }
    return catalog;
  }

  @Override
  public Dialect dialect() {
    return Dialect.SQLITE;
  }

  @Override
  public String engine() {
    return "SQLite " + connection.library().version();
  }

  @Override
  public List<Table> tables() {
    return explained(() -> catalog().tables(connection));
  }

  @Override
  public Optional<Table> table(String name) {
    return explained(() -> catalog().table(connection, name));
  }

  @Override
  public List<RowCount> count(List<Table> tables) {
    return count(tables, (_, sql) -> connection.select(sql), _ -> true);
  }

  List<RowCount> count(
      List<Table> tables,
      BiFunction<Table, String, List<List<Value>>> select,
      Predicate<Table> seekable) {
    return explained(
        () ->
            new RowCounter(
                    connection,
                    catalog(),
                    learnt.counts(connection, version),
                    deadline,
                    select,
                    seekable)
                .count(tables));
  }

  @Override
  public Rows query(Query query) {
    return guard.query(query, this::tables);
  }

  @Override
  public String sample(Table table, List<String> columns, int rows) {
    return explained(
        () -> Sample.of(connection, table, () -> count(List.of(table)).getFirst(), columns, rows));
  }

  @Override
  public Map<String, Set<String>> columnsRead(Query query) {
    return columnsOf(guard.accesses(query, this::tables));
  }

  private static Map<String, Set<String>> columnsOf(List<Access> accesses) {
    Map<String, Set<String>> columns = new LinkedHashMap<>();
    for (Access access : accesses) {
      if (access.action() == Access.Action.READ
          && !access.detail().isEmpty()
          && Set.of("main", "temp").contains(access.schema())) {
        columns.computeIfAbsent(access.first(), _ -> new LinkedHashSet<>()).add(access.detail());
      }
    }
    return columns;
  }

  @Override
  public Plan explain(Query query) {
    return explained(() -> new Planner(guard, catalog(), this).explain(query));
  }

  @Override
  public List<HealthCheck> healthChecks() {
    FileHealth health = new FileHealth(connection, file);
    return Stream.of(
            health.sizeChecks(),
            List.of(UnreadableTableCheck.of(this)),
            IndexChecks.of(this),
            List.of(health.integrityCheck(), new OrphanRowCheck(this).check()))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Object dataVersion() {
    return version;
  }

  @Override
  public <T> Optional<T> within(Duration slice, Supplier<T> work) {
    return connection.within(slice, work);
  }

  <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (SqliteException e) {
      throw connection.failure(e, SqliteException::reason);
    }
  }
}
