package dev.porthole.duckdb.child;

import dev.porthole.duckdb.ffi.DuckDbConnection;
import dev.porthole.duckdb.ffi.DuckDbException;
import dev.porthole.files.DataColumn;
import dev.porthole.files.PlainCsv;
import dev.porthole.sql.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;

/**
 * Loads a large, plain CSV file with DuckDB's own reader, which is several times as fast. DuckDB
 * guesses nothing: it reads text, and stops at the first row that is unlike those the types came
 * from. The file is then read the ordinary way.
 */
final class BulkCsvLoader {
  static final long MIN_BYTES = 2 << 20;

  /** A table in memory is compressed only at a checkpoint. */
  private static final long COMPRESSED_FROM_BYTES = 128 << 20;

  private static final String DAY = "[1-9]\\d{3}-\\d\\d-\\d\\d";
  private static final String CLOCK = "(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,6})?";

  private BulkCsvLoader() {}

  /** Says whether the table now exists. It cannot once the instance has been locked. */
  static boolean load(DuckDbConnection connection, Path path, PlainCsv csv, String name)
      throws IOException {
    StringJoiner texts = new StringJoiner(", ");
    StringJoiner casts = new StringJoiner(", ");
    StringJoiner checks = new StringJoiner(" AND ");
    StringJoiner typedValues = new StringJoiner(" OR ");
    for (int i = 0; i < csv.columns().size(); i++) {
      DataColumn column = csv.columns().get(i);
      texts.add("c" + i + ": 'VARCHAR'");
      casts.add("CAST(c%s AS %s) AS %s".formatted(i, column.type(), Names.quote(column.name())));
      checks.add(
          "(c%s IS NULL OR %s)"
              .formatted(
                  i, csv.emptyColumns().contains(i) ? "false" : fits("c" + i, column.type())));
      if (!column.type().equals(DataColumn.TEXT)) {
        typedValues.add(Names.quote(column.name()) + " IS NOT NULL");
      }
    }
    // Without a typed column, a repeated header or a remark would pass for data.
    if (typedValues.length() == 0) {
      return false;
    }
    checks.add(
        csv.columns().getFirst().type().equals(DataColumn.TEXT)
            ? "NOT " + matches("c0", "(?is)\\s*(?:" + PlainCsv.TOTAL_LABEL + ")?")
            : "c0 IS NOT NULL");
    String table = Names.quote(name);
    try {
      connection.execute(
          """
          CREATE TABLE %1$s AS SELECT %2$s FROM read_csv(%3$s, auto_detect = false, header = true, delim = %4$s,
            quote = '"', escape = '"', strict_mode = true, compression = 'none', hive_partitioning = false, columns = {%5$s})
          WHERE if(%6$s, true, error('A row is not plain.'));
          SELECT if(%7$s, true, error('The last row may be a remark.')) FROM %1$s ORDER BY rowid DESC LIMIT 1;
          %8$s
          """
              .formatted(
                  table,
                  casts,
                  Names.literal(DuckDbConnection.asGlob(path.toRealPath().toString())),
                  Names.literal("" + csv.separator()),
                  texts,
                  checks,
                  typedValues,
                  Files.size(path) > COMPRESSED_FROM_BYTES ? "CHECKPOINT" : ""));
      return true;
    } catch (DuckDbException e) {
      connection.execute("DROP TABLE IF EXISTS " + table);
      return false;
    }
  }

  /** Whether a text is one that the cast changes in no way. */
  private static String fits(String text, String type) {
    String roundTrip = "CAST(CAST(%1$s AS %2$s) AS VARCHAR) = %1$s".formatted(text, type);
    return switch (type) {
      case DataColumn.TEXT -> "true";
      case "BIGINT" -> roundTrip;
      case "DATE" -> "strlen(%s) = 10 AND %s".formatted(text, roundTrip);
      case "BOOLEAN" -> "lower(%s) IN ('true', 'false')".formatted(text);
      case "TIME" -> matches(text, CLOCK);
      case "TIMESTAMP" -> matches(text, DAY + "(?:[ T]" + CLOCK + ")?");
      case "TIMESTAMPTZ" ->
          matches(text, DAY + "[ T]" + CLOCK + "(?:Z|[-+](?:0\\d|1[0-4]):[0-5]\\d)");
      case "DOUBLE" ->
          "%s AND (strlen(%s) <= 15 OR %s)"
              .formatted(
                  matches(text, "-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:e[-+]\\d\\d?)?"), text, roundTrip);
      case String _ when type.matches("DECIMAL\\(18,\\d\\)") ->
          matches(
              text, "-?(?:0|[1-9]\\d{0,13})(?:\\.\\d{1," + type.charAt(type.length() - 2) + "})?");
      default -> "false";
    };
  }

  private static String matches(String text, String pattern) {
    return "regexp_full_match(%s, %s)".formatted(text, Names.literal(pattern));
  }
}
