package dev.porthole.insight.search;

import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * The query that lets the engine discard most values that cannot match. Neither engine ignores
 * accents on its own, so text beyond ASCII passes, and {@link Needle} decides.
 */
final class SearchFilter {
  private static final Pattern POSTGRES_NUMBER =
      Pattern.compile("smallint|integer|bigint|real|double precision|numeric(\\(.*\\))?");

  private final Dialect dialect;
  private final Needle needle;
  private final Optional<String> number;
  private final List<Value> values = new ArrayList<>();
  private final Optional<String> fixedPart;
  private final Optional<String> pattern;

  SearchFilter(Dialect dialect, Needle needle) {
    this.dialect = dialect;
    this.needle = needle;
    number = needle.number();
    fixedPart = needle.fixedPart().map(this::bind);
    pattern = needle.ascii().map(text -> bind("%" + text.replaceAll("[!%_]", "!$0") + "%"));
  }

  private String bind(String text) {
    values.add(new Value.Text(text));
    return dialect.placeholder(values.size());
  }

  /** Whether a column can hold a match. In SQLite any column can hold anything. */
  boolean suits(Column column) {
    if (dialect == Dialect.SQLITE) {
      return true;
    }
    // Spelling out a time or a UUID costs more than comparing it, and no word is in one.
    String ascii = needle.ascii().orElse("");
    return switch (column.type().replaceFirst("\\(\\d+\\)", "")) {
      case "bytea", "bytea[]", "boolean" -> false;
      case "uuid" -> ascii.matches("[\\da-f-]+");
      case "date", "timestamp without time zone", "timestamp with time zone" ->
          ascii.matches("[\\d :.+-]+|-?infinity");
      default -> !holdsOnlyNumbers(column) || number.isPresent();
    };
  }

  /** Rows with a candidate in some column, and NULL in each column that has none. */
  Query query(Table table, List<Column> columns) {
    StringJoiner selected = new StringJoiner(", ");
    StringJoiner tests = new StringJoiner(" OR ");
    for (Column column : columns) {
      String name = Names.quote(column.name());
      boolean cast = dialect == Dialect.POSTGRES && !holdsOnlyNumbers(column);
      String value = cast ? "CAST(" + name + " AS text)" : name;
      String test = "(" + test(column, value) + ")";
      selected.add("CASE WHEN " + test + " THEN " + value + " END");
      tests.add(test);
    }
    return new Query(
        "SELECT " + selected + " FROM " + table.sqlName() + " WHERE " + tests,
        columns.stream().allMatch(this::holdsOnlyNumbers) ? List.of() : values,
        Map.of());
  }

  private boolean holdsOnlyNumbers(Column column) {
    return dialect == Dialect.POSTGRES && POSTGRES_NUMBER.matcher(column.type()).matches();
  }

  private String test(Column column, String value) {
    return switch (dialect) {
      case SQLITE -> sqliteTest(Names.fold(column.type()), value);
      case POSTGRES -> postgresTest(column, value);
    };
  }

  /**
   * Text sorts after numbers and before BLOBs, and comparing is twice as quick as typeof. But
   * typeof does not load the value, which counts where it may be a large BLOB.
   */
  private String sqliteTest(String type, String value) {
    boolean blobs = type.isEmpty() || type.contains("blob");
    String isText = blobs ? "typeof(%s) = 'text'" : "+%s COLLATE BINARY BETWEEN '' AND x''";
    String isNumber = (blobs ? "typeof(%1$s) <> 'blob' AND " : "") + "+%1$s = ";
    return isText.formatted(value)
        + " AND "
        + textTest("instr", value, "LIKE", "length(%1$s) <> length(CAST(%1$s AS BLOB))")
        + number.map(digits -> " OR " + isNumber.formatted(value) + digits).orElse("");
  }

  private String postgresTest(Column column, String value) {
    if (holdsOnlyNumbers(column)) {
      // A real is widened for the comparison, after which 0.1 is no longer 0.1.
      return value + " = " + number.orElseThrow() + (column.type().equals("real") ? "::real" : "");
    }
    // The C collation folds ASCII alone, whatever the database's language.
    return textTest("strpos", value + " COLLATE \"C\"", "ILIKE", "%s ~ '[^[:ascii:]]'");
  }

  private String textTest(String position, String value, String like, String beyondAscii) {
    return fixedPart.map(part -> position + "(" + value + ", " + part + ") > 0 AND ").orElse("")
        + "("
        + pattern.map(ascii -> value + " " + like + " " + ascii + " ESCAPE '!' OR ").orElse("")
        + beyondAscii.formatted(value)
        + ")";
  }
}
