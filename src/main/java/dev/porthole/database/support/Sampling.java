package dev.porthole.database.support;

import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import java.util.List;

/** SQL for the samples that need nothing of one engine. See {@link Session#sample}. */
public final class Sampling {
  /** Each row's number, for the condition of {@link #numbered}. */
  public static final String ROW_NUMBER = "porthole_row";

  private Sampling() {}

  public static String firstRows(Dialect dialect, Table table, List<String> columns, long rows) {
    return "(SELECT %s FROM %s LIMIT %s)"
        .formatted(dialect.quoteAll(columns), table.sqlName(), rows);
  }

  /** The rows of a source whose number meets a condition, and at most twice as many as wanted. */
  public static String numbered(
      Dialect dialect, String source, List<String> columns, String condition, int rows) {
    return "(SELECT %1$s FROM (SELECT %1$s, row_number() OVER () AS %2$s FROM %3$s) AS numbered WHERE %4$s LIMIT %5$s)"
        .formatted(dialect.quoteAll(columns), ROW_NUMBER, source, condition, 2L * rows);
  }
}
