package dev.porthole.mysql;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.HealthCheck;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.Routine;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.Counting;
import dev.porthole.database.support.Sampling;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.mysql.guard.MySqlGuard;
import dev.porthole.sql.Dialect;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One call's view of a MySQL or MariaDB database. */
final class MySqlSession implements Session {
  private static final Duration ALL_COUNTS = Duration.ofMillis(1500);
  private static final Duration ONE_COUNT = Duration.ofMillis(300);

  /** Up to this size, a table is cheap to read whole. */
  private static final long SMALL_BYTES = 32 << 20;

  private static final int SAMPLE_RUNS = 25;

  private final MySqlConnection connection;
  private final MySqlCatalog catalog;
  private final MySqlGuard guard;
  private final Object version = new Object();
  private final Map<String, RowCount> counted = new HashMap<>();

  MySqlSession(MySqlConnection connection) {
    this.connection = connection;
    catalog = new MySqlCatalog(connection);
    guard = new MySqlGuard(connection, catalog::tables);
  }

  @Override
  public Dialect dialect() {
    return Dialect.MYSQL;
  }

  @Override
  public String engine() {
    return connection.engine();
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
  public List<Routine> routines() {
    return catalog.routines();
  }

  @Override
  public List<String> definitions(List<Routine> routines) {
    return routines.stream().map(catalog::definition).filter(sql -> !sql.isEmpty()).toList();
  }

  @Override
  public List<RowCount> count(List<Table> tables) {
    Deadline time = new Deadline(connection.deadline().share(3, ALL_COUNTS));
    return Counting.tablesFirst(
        tables, table -> counted.computeIfAbsent(table.name(), _ -> count(table, time)));
  }

  private RowCount count(Table table, Deadline time) {
    MySqlTableReader stored = catalog.reader(table);
    RowCount estimate =
        stored.estimatedRows() > 0
            ? new RowCount(stored.estimatedRows(), RowCount.Accuracy.ESTIMATE)
            : RowCount.SLOW;
    try {
      return stored.bytes() > SMALL_BYTES && stored.estimatedRows() > 0
          ? estimate
          : within(
                  time.share(1, ONE_COUNT),
                  () -> RowCount.exactly(first("SELECT count(*) FROM ", table).getFirst().asLong()))
              .orElse(estimate);
    } catch (Failure e) {
      connection.deadline().check();
      return RowCount.UNREADABLE;
    }
  }

  /** A view passes the guards, since it runs whatever it calls. */
  private List<Value> first(String select, Table table) {
    Query query = new Query(select + table.sqlName());
    return (table.kind() == Table.Kind.VIEW ? query(query) : connection.open(query))
        .all()
        .getFirst();
  }

  /**
   * There is no TABLESAMPLE. A large table gives runs of its integer key, or else its first rows.
   */
  @Override
  public String sample(Table table, List<String> columns, int rows) {
    RowCount count = count(List.of(table)).getFirst();
    if (count.rows() <= rows) {
      return Sampling.firstRows(dialect(), table, columns, rows);
    }
    if (count.accuracy() == RowCount.Accuracy.EXACT && count.rows() <= 20L * rows) {
      String kept =
          Sampling.ROW_NUMBER
              + " * 618033989 % 1000000000 < "
              + Math.round(1e9 * rows / count.rows());
      return Sampling.numbered(dialect(), table.sqlName(), columns, kept, rows);
    }
    String key = dialect().quoteAll(table.primaryKey().stream().limit(1).toList());
    if (key.isEmpty()
        || !(first("SELECT min(%1$s), max(%1$s) FROM ".formatted(key), table)
            instanceof List<Value> ends)
        || !(ends.getFirst() instanceof Value.Int(long low)
            && ends.getLast() instanceof Value.Int(long high))) {
      return Sampling.firstRows(dialect(), table, columns, rows);
    }
    long step = high / SAMPLE_RUNS - low / SAMPLE_RUNS + 1;
    return IntStream.range(0, SAMPLE_RUNS)
        .mapToObj(
            run ->
                "(SELECT %s FROM %s WHERE %s >= %s AND %3$s < %4$s + %5$s ORDER BY %3$s LIMIT %6$s)"
                    .formatted(
                        dialect().quoteAll(columns),
                        table.sqlName(),
                        key,
                        low + run * step,
                        step,
                        Math.ceilDiv(rows, SAMPLE_RUNS)))
        .collect(joining(" UNION ALL ", "(", ")"));
  }

  @Override
  public Rows query(Query query) {
    return guard.query(query);
  }

  @Override
  public Plan explain(Query query) {
    return new MySqlPlanner(this, guard, query, connection.url().database())
        .explain("EXPLAIN FORMAT=TRADITIONAL ");
  }

  @Override
  public Plan analyze(Query query) {
    MySqlPlanner planner = new MySqlPlanner(this, guard, query, connection.url().database());
    return connection.isMariaDb() ? planner.explain("ANALYZE ") : planner.analyzeAsTree();
  }

  @Override
  public List<HealthCheck> healthChecks() {
    return new MySqlHealth(connection, this).checks();
  }

  /** The server keeps no cheap count of its commits, so nothing is cached between calls. */
  @Override
  public Object dataVersion() {
    return version;
  }

  @Override
  public <T> Optional<T> within(Duration slice, Supplier<T> work) {
    return connection.within(slice, work);
  }
}
