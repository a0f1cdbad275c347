package dev.porthole.postgres.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.postgres.guard.Identifiers;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.wire.Scripts;
import dev.porthole.sql.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Row counts and samples: exact while a table is small, and by the catalog's figures beyond. */
public final class Sizes {
  private static final String SQL = Scripts.read(Sizes.class, "sizes.sql");
  private static final Duration ALL_TABLES = Duration.ofMillis(1500);
  private static final Duration ONE_TABLE = Duration.ofMillis(300);

  /** Up to so many pages, usually 16 MB, a table is cheap to read whole. */
  private static final long SMALL_PAGES = 2048;

  private static final long PROBED_PAGES = 200;
  private static final int PROBED_ROWS = 10_000;

  /** What the catalog says. It knows no rows of a view, or of a table never analysed. */
  private record CatalogStatistics(long pages, OptionalLong rows) {}

  private final Transaction transaction;
  private final Map<String, RowCount> counted = new HashMap<>();

  public Sizes(Transaction transaction) {
    this.transaction = transaction;
  }

  /** See {@link Session#count}. Tables go first, so that slow views cannot use up their time. */
  public List<RowCount> count(List<Table> tables) {
    List<Table> unknown =
        tables.stream()
            .filter(table -> !counted.containsKey(table.name()))
            .sorted(Comparator.comparing(Table::kind))
            .toList();
    List<CatalogStatistics> stored = stored(unknown);
    Deadline time =
        new Deadline(
            Collections.min(List.of(ALL_TABLES, transaction.deadline().remaining().dividedBy(3))));
    for (int i = 0; i < unknown.size(); i++) {
      counted.put(unknown.get(i).name(), count(unknown.get(i), stored.get(i), time));
    }
    return tables.stream().map(table -> requireNonNull(counted.get(table.name()))).toList();
  }

  private List<CatalogStatistics> stored(List<Table> tables) {
    if (tables.isEmpty()) {
      return List.of();
    }
    return transaction
        .select(SQL, Identifiers.array(tables.stream().map(Table::sqlName).toList()))
        .stream()
        .map(
            row ->
                new CatalogStatistics(
                    row.get(0).asLong(),
                    row.get(1) instanceof Value.Int(long rows)
                        ? OptionalLong.of(rows)
                        : OptionalLong.empty()))
        .toList();
  }

  private RowCount count(Table table, CatalogStatistics stored, Deadline time) {
    if (!table.problem().isEmpty()) {
      return RowCount.UNREADABLE;
    }
    if (stored.pages() == 0 && stored.rows().isPresent()) {
      return RowCount.exactly(0);
    }
    Optional<RowCount> estimate =
        stored.rows().isPresent()
            ? Optional.of(new RowCount(stored.rows().getAsLong(), RowCount.Accuracy.ESTIMATE))
            : Optional.empty();
    Supplier<RowCount> exact =
        () -> RowCount.exactly(number("SELECT count(*) FROM " + table.sqlName()));
    try {
      return (stored.pages() <= SMALL_PAGES ? attempt(time, exact) : Optional.<RowCount>empty())
          .or(() -> estimate)
          .or(() -> attempt(time, () -> probe(table, stored)))
          .orElse(RowCount.SLOW);
    } catch (Failure e) {
      transaction.deadline().check();
      if (transaction.isLost()) {
        throw e;
      }
      return e.kind() == Failure.Kind.TIMED_OUT
          ? estimate.orElse(RowCount.SLOW)
          : RowCount.UNREADABLE;
    }
  }

  private Optional<RowCount> attempt(Deadline time, Supplier<RowCount> work) {
    return transaction.within(Collections.min(List.of(ONE_TABLE, time.remaining())), work);
  }

  private RowCount probe(Table table, CatalogStatistics stored) {
    if (isStored(table) && stored.pages() > PROBED_PAGES) {
      double share = (double) PROBED_PAGES / stored.pages();
      long found = number("SELECT count(*) FROM " + table.sqlName() + tablesample("SYSTEM", share));
      return new RowCount(Math.round(found / share), RowCount.Accuracy.ESTIMATE);
    }
    long first = upTo(table, PROBED_ROWS);
    return new RowCount(
        first, first < PROBED_ROWS ? RowCount.Accuracy.EXACT : RowCount.Accuracy.AT_LEAST);
  }

  /** See {@link Session#sample}. Where the size is unknown, this can only be the first rows. */
  public String sample(Table table, List<String> columns, int rows) {
    String list = columns.stream().map(Names::quote).collect(joining(", "));
    String select = "(SELECT " + list + " FROM ";
    RowCount count = count(List.of(table)).getFirst();
    boolean fits =
        (count.accuracy() == RowCount.Accuracy.ESTIMATE && count.rows() > rows)
            ? upTo(table, rows + 1L) <= rows
            : count.rows() <= rows;
    if (fits) {
      return select + table.sqlName() + " LIMIT " + rows + ")";
    }
    double share = (double) rows / count.rows();
    String limit = " LIMIT " + 2L * rows + ")";
    if (isStored(table)) {
      // Whole pages are cheaper, but a small sample would then be a few runs of neighbours.
      long pages = stored(List.of(table)).getFirst().pages();
      return pages <= SMALL_PAGES
          ? select + table.sqlName() + tablesample("BERNOULLI", share) + limit
          : thinned(
                  list,
                  table.sqlName() + tablesample("SYSTEM", pagesShare(share, pages)),
                  share / pagesShare(share, pages))
              + limit;
    }
    return thinned(list, table.sqlName(), share) + limit;
  }

  private static double pagesShare(double share, long pages) {
    return Math.max(share, (double) PROBED_PAGES / pages);
  }

  /** Multiples of the golden ratio keep rows evenly, and in step with no cycle in the data. */
  private static String thinned(String list, String source, double share) {
    return "(SELECT "
        + list
        + " FROM (SELECT "
        + list
        + ", row_number() OVER () AS porthole_row FROM "
        + source
        + ") numbered WHERE porthole_row * 618033989 % 1000000000 < "
        + Math.round(share * 1e9);
  }

  private static String tablesample(String method, double share) {
    return " TABLESAMPLE " + method + " (" + (float) (100 * share) + ") REPEATABLE (0)";
  }

  private static boolean isStored(Table table) {
    return table.kind() == Table.Kind.TABLE || table.kind() == Table.Kind.MATERIALIZED_VIEW;
  }

  private long upTo(Table table, long most) {
    return number(
        "SELECT count(*) FROM (SELECT FROM " + table.sqlName() + " LIMIT " + most + ") first");
  }

  private long number(String sql) {
    return transaction.value(sql).asLong();
  }
}
