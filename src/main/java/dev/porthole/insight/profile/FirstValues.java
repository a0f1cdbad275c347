package dev.porthole.insight.profile;

import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import dev.porthole.sql.TypeFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A column's first few distinct values, which are all of them if it holds only a few.
 *
 * @param padded whether any text in the rows that were read has a space at either end
 */
record FirstValues(List<Value> values, boolean padded) {
  static final int MAX_VALUES = 8;
  static final int MAX_LENGTH = 40;

  /** A row's tag is one of these, plus three times its column's position. */
  private static final int NUMBER = 0;

  private static final int TEXT = 1;
  private static final int PADDED = 2;
  private static final int TAGS = 3;

  private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");

  /**
   * For each column, from one query. The engine does the scanning, since fetching a value costs far
   * more than comparing it.
   *
   * @param with a WITH clause for {@code rows}, or nothing
   */
  static List<FirstValues> read(Session session, String with, String rows, List<Column> columns) {
    StringJoiner select = new StringJoiner(" UNION ALL ", with, "");
    for (int i = 0; i < columns.size(); i++) {
      select.add(branches(session.dialect(), rows, columns.get(i), i * TAGS));
    }
    List<List<Value>> values = new ArrayList<>();
    columns.forEach(_ -> values.add(new ArrayList<>()));
    boolean[] padded = new boolean[columns.size()];
    for (List<Value> row : session.query(new Query(select.toString())).all(MAX_LENGTH + 1)) {
      int column = (int) row.getFirst().asLong() / TAGS;
      switch ((int) row.getFirst().asLong() % TAGS) {
        case NUMBER -> values.get(column).add(number(row.getLast().asText()));
        case TEXT -> values.get(column).add(row.getLast());
        default -> padded[column] = true;
      }
    }
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new FirstValues(values.get(i), padded[i]))
        .toList();
  }

  /** Values come as text, since the arms of a UNION must agree in type. */
  private static String branches(Dialect dialect, String rows, Column column, int first) {
    String name = dialect.quote(column.name());
    String tag = Integer.toString(first + (column.family().isNumber() ? NUMBER : TEXT));
    String value = dialect.sql(Fragment.CAST_TEXT, name);
    String shown = "v";
    if (dialect.has(Trait.DYNAMIC_TYPING)) {
      tag = first + " + (" + dialect.sql(Fragment.IS_TEXT, "v") + ")";
      value = name;
      shown = dialect.sql(Fragment.CAST_TEXT, "v");
    }
    String distinct =
        "SELECT %s, %s FROM (SELECT DISTINCT %s AS v FROM %s WHERE %s IS NOT NULL LIMIT %s) AS t"
            .formatted(tag, shown, value, rows, name, MAX_VALUES + 1);
    if (column.family() != TypeFamily.TEXT && column.family() != TypeFamily.UNDECLARED) {
      return distinct;
    }
    String padded = dialect.sql(Fragment.IS_PADDED, name);
    return "%s UNION ALL SELECT %s, '' WHERE EXISTS (SELECT 1 FROM %s WHERE %s)"
        .formatted(distinct, first + PADDED, rows, padded);
  }

  /** What is neither text nor a number stands as a BLOB. */
  private static Value number(String text) {
    if (!Numeral.isPlain(text)) {
      return new Value.Blob(new byte[0], 0);
    }
    return WHOLE.matcher(text).matches()
        ? new Value.Int(Long.parseLong(text))
        : new Value.Real(Numeral.read(text));
  }
}
