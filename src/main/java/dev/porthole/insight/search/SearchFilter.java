package dev.porthole.insight.search;

import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import dev.porthole.sql.TypeFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * The query that lets the engine discard most values that cannot match. No engine ignores accents
 * on its own, so text beyond ASCII passes, and {@link Needle} decides.
 */
final class SearchFilter {

  /** Longer BLOBs are seldom text, and are not loaded to find out. */
  private static final int MAX_BLOB_BYTES = 100_000;

  private final Dialect dialect;
  private final Needle needle;
  private final Optional<String> number;

  SearchFilter(Dialect dialect, Needle needle) {
    this.dialect = dialect;
    this.needle = needle;
    number = needle.number();
  }

  /** Adds to a query's values, since an engine may refuse one that is not used. */
  private String bind(Value value, List<Value> values) {
    if (!values.contains(value)) {
      values.add(value);
    }
    return dialect.placeholder(values.indexOf(value) + 1);
  }

  /** Whether a column can hold a match. */
  boolean suits(Column column) {
    // Spelling out a time or a UUID costs more than comparing it, and no word is in one.
    String ascii = needle.ascii().orElse("");
    return dialect.has(Trait.DYNAMIC_TYPING)
        || switch (column.family()) {
          case BINARY -> !column.type().endsWith("]");
          case BOOLEAN -> false;
          case UUID -> ascii.matches("[\\da-f-]+");
          case TEMPORAL -> ascii.matches("[\\d :.+-]+|-?infinity");
          case NUMBER, SINGLE_FLOAT -> number.isPresent();
          case TEXT, COLLECTION, UNDECLARED, OTHER -> true;
        };
  }

  /** Rows with a candidate in some column, and NULL in each column that has none. */
  Query query(Table table, List<Column> columns) {
    List<Value> values = new ArrayList<>();
    StringJoiner selected = new StringJoiner(", ");
    StringJoiner tests = new StringJoiner(" OR ");
    for (Column column : columns) {
      String name = dialect.quote(column.name());
      String value =
          holdsOnlyNumbers(column) || holdsOnlyBlobs(column)
              ? name
              : dialect.sql(Fragment.TEXT_ARGUMENT, name);
      String test = "(" + test(column, value, values) + ")";
      selected.add("CASE WHEN " + test + " THEN " + value + " END");
      tests.add(test);
    }
    return new Query(
        "SELECT " + selected + " FROM " + table.sqlName() + " WHERE " + tests, values, Map.of());
  }

  private boolean holdsOnlyNumbers(Column column) {
    return !dialect.has(Trait.DYNAMIC_TYPING) && column.family().isNumber();
  }

  private boolean holdsOnlyBlobs(Column column) {
    return !dialect.has(Trait.DYNAMIC_TYPING) && column.family() == TypeFamily.BINARY;
  }

  private String test(Column column, String value, List<Value> values) {
    if (holdsOnlyBlobs(column)) {
      return blobTest(value, values);
    }
    boolean takesBlobs =
        dialect.has(Trait.DYNAMIC_TYPING)
            && !column.family().isNumber()
            && column.family() != TypeFamily.TEMPORAL;
    return textTest(column, value, values) + (takesBlobs ? " OR " + blobTest(value, values) : "");
  }

  private String blobTest(String value, List<Value> values) {
    StringBuilder test =
        new StringBuilder(
            "("
                + dialect.sql(Fragment.MAY_BE_TEXT_BLOB, value, Integer.toString(MAX_BLOB_BYTES))
                + ")");
    needle.uuidBlobs().forEach(uuid -> test.append(" OR " + value + " = " + bind(uuid, values)));
    return test.toString();
  }

  private String textTest(Column column, String value, List<Value> values) {
    boolean large =
        column.family() == TypeFamily.BINARY || column.family() == TypeFamily.UNDECLARED;
    boolean single = column.family() == TypeFamily.SINGLE_FLOAT;
    Fragment equals = large ? Fragment.LARGE_EQUALS_NUMBER : Fragment.EQUALS_NUMBER;
    Optional<String> equalsNumber =
        number
            .map(digits -> single ? dialect.sql(Fragment.CAST_SINGLE_FLOAT, digits) : digits)
            .map(digits -> dialect.sql(equals, value, digits));
    if (holdsOnlyNumbers(column)) {
      return equalsNumber.orElseThrow();
    }
    StringBuilder test =
        new StringBuilder(dialect.sql(large ? Fragment.IS_TEXT : Fragment.IS_SMALL_TEXT, value));
    needle
        .fixedPart()
        .map(part -> bind(new Value.Text(part), values))
        .ifPresent(part -> test.append(" AND " + dialect.sql(Fragment.CONTAINS, value, part)));
    test.append(" AND (");
    needle
        .ascii()
        .map(text -> bind(new Value.Text("%" + text.replaceAll("[!%_]", "!$0") + "%"), values))
        .map(like -> dialect.sql(Fragment.LIKE_ANY_ASCII_CASE, value, like))
        .ifPresent(like -> test.append(like + " ESCAPE '!' OR "));
    test.append(dialect.sql(Fragment.IS_NOT_ASCII, value));
    if (dialect.has(Trait.DYNAMIC_TYPING)) {
      equalsNumber.ifPresent(or -> test.append(") OR (" + or));
    }
    return test + ")";
  }
}
