package dev.porthole.database.support;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** What counting rows has in common on every engine. See {@link Session#count}. */
public final class Counting {
  private static final int PROBED_ROWS = 10_000;

  private Counting() {}

  /** In the given order. Tables are counted first, so that slow views cannot use up their time. */
  public static List<RowCount> tablesFirst(List<Table> tables, Function<Table, RowCount> count) {
    Map<String, RowCount> counts = new HashMap<>();
    tables.stream()
        .sorted(Comparator.comparing(Table::kind))
        .forEach(table -> counts.put(table.name(), count.apply(table)));
    return tables.stream().map(table -> requireNonNull(counts.get(table.name()))).toList();
  }

  /** SQL that counts no further than so many rows. */
  public static String upTo(Table table, long rows) {
    return "SELECT count(*) FROM (SELECT 1 FROM %s LIMIT %s) AS t".formatted(table.sqlName(), rows);
  }

  /** Exact for a small table, and a lower bound for any other. */
  public static RowCount probe(Table table, ToLongFunction<String> select) {
    long rows = select.applyAsLong(upTo(table, PROBED_ROWS));
    return new RowCount(
        rows, rows < PROBED_ROWS ? RowCount.Accuracy.EXACT : RowCount.Accuracy.AT_LEAST);
  }
}
