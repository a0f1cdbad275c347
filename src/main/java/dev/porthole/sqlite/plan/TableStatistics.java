package dev.porthole.sqlite.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What is known about amounts: the tables' row counts, ANALYZE's statistics, and samples. */
final class TableStatistics {
  /** A table that could not be counted is not taken for a small one. */
  private static final long UNCOUNTED = 1_000_000;

  private static final int SAMPLE_ROWS = 2000;

  /** With no more values than this, a sample has probably seen all the common ones. */
  private static final int FEW_VALUES = 100;

  private final Session session;
  private final Map<String, RowCount> counts = new HashMap<>();
  private final List<List<Value>> statistics;
  private final Map<List<String>, Optional<Long>> sampled = new HashMap<>();
  private Duration sampleTime;

  TableStatistics(
      GuardedConnection connection, Catalog catalog, Session session, QueryTables scope) {
    this.session = session;
    sampleTime = connection.deadline().remaining().dividedBy(20);
    List<Table> tables =
        scope.tables().stream().flatMap(table -> session.table(table.name()).stream()).toList();
    List<RowCount> counted = session.count(tables);
    for (int i = 0; i < tables.size(); i++) {
      counts.put(tables.get(i).name(), counted.get(i));
    }
    Set<String> names =
        scope.relations().stream().map(entry -> Names.fold(entry.name())).collect(toSet());
    statistics =
        catalog.relation("sqlite_stat1").isEmpty()
            ? List.of()
            : connection.select("SELECT * FROM main.sqlite_stat1").stream()
                .filter(row -> row.size() == 3)
                .filter(row -> names.contains(Names.fold(row.getFirst().asText())))
                .toList();
  }

  Optional<RowCount> count(Table table) {
    return Optional.ofNullable(counts.get(table.name()));
  }

  /** Whether a table that SQLite stores itself failed to be counted. */
  boolean isDamaged(Table table) {
    return table.kind() == Table.Kind.TABLE
        && count(table).filter(RowCount.UNREADABLE::equals).isPresent();
  }

  long rows(Table table) {
    return count(table)
        .map(
            count ->
                count.accuracy() == RowCount.Accuracy.SLOW || isDamaged(table)
                    ? UNCOUNTED
                    : count.rows())
        .orElse(0L);
  }

  /** The rows of sqlite_stat1 for the query's tables: table, index and numbers. */
  List<List<Value>> statistics() {
    return statistics;
  }

  /** How many rows share the values that a search compares, on average, where that is known. */
  Optional<Long> rowsPerValue(Table table, QueryPlanLine search) {
    return statistics.stream()
        .filter(row -> !search.index().isEmpty() && row.get(1).asText().equals(search.index()))
        .flatMap(
            row ->
                Stream.of(row.get(2).asText().split(" ", -1))
                    .skip(search.equalities().size())
                    .limit(1))
        .filter(number -> number.matches("\\d{1,18}"))
        .map(Long::valueOf)
        .findFirst()
        .or(() -> fewValues(table, search.equalities()).map(values -> rows(table) / values));
  }

  /** How many different values some columns of a large table hold in a sample, if that is few. */
  Optional<Long> fewValues(Table table, List<String> columns) {
    if (columns.isEmpty() || rows(table) < CostEstimate.MANY_ROWS) {
      return Optional.empty();
    }
    Predicate<Column> shown = column -> !column.masked();
    Predicate<Table> showsAll =
        seen ->
            seen.columns().stream().filter(shown).map(Column::name).toList().containsAll(columns);
    return sampled.computeIfAbsent(
        Stream.concat(Stream.of(table.name()), columns.stream().sorted()).toList(),
        _ ->
            session
                .table(table.name())
                .filter(showsAll)
                .flatMap(seen -> sample(seen, columns.stream().distinct().toList()))
                .filter(values -> values > 0 && values <= FEW_VALUES));
  }

  private Optional<Long> sample(Table table, List<String> columns) {
    if (!sampleTime.isPositive()) {
      return Optional.empty();
    }
    long start = System.nanoTime();
    Optional<Long> values = session.within(sampleTime, () -> countDistinct(table, columns));
    sampleTime = sampleTime.minusNanos(System.nanoTime() - start);
    return values;
  }

  private long countDistinct(Table table, List<String> columns) {
    String listed = columns.stream().map(Names::quote).collect(joining(", "));
    String rows = session.sample(table, columns, SAMPLE_ROWS);
    Query count =
        new Query("SELECT count(*) FROM (SELECT DISTINCT %s FROM %s s)".formatted(listed, rows));
    try {
      return session.query(count).all().getFirst().getFirst().asLong();
    } catch (Failure e) {
      // A generated column may fail on some row. The plan stands without the sample.
      if (e.kind() == Failure.Kind.TIMED_OUT
          || e.kind() == Failure.Kind.CANCELLED
          || e.kind() == Failure.Kind.UNAVAILABLE) {
        throw e;
      }
      return 0;
    }
  }
}
