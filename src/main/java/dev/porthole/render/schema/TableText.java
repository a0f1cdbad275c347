package dev.porthole.render.schema;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.render.Cells;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * One table in words: the facts of its DDL, in fewer tokens.
 *
 * @param marks what the data shows, to follow a column of that name
 */
public record TableText(
    Table table, RowCount count, Dialect dialect, int mostColumns, Map<String, String> marks) {
  private static final int MAX_FACT_LENGTH = 400;
  private static final int MAX_TRIGGERS_NAMED = 3;

  public TableText(Table table, RowCount count, Dialect dialect) {
    this(table, count, dialect, Integer.MAX_VALUE);
  }

  public TableText(Table table, RowCount count, Dialect dialect, int mostColumns) {
    this(table, count, dialect, mostColumns, Map.of());
  }

  public TableText marked(Map<String, String> byColumn) {
    return new TableText(table, count, dialect, mostColumns, byColumn);
  }

  /** The same, naming no more than so many columns. */
  TableText narrowed(int most) {
    return table.columns().size() <= most ? this : new TableText(table, count, dialect, most);
  }

  /** Such as {@code 12 rows} or {@code ~3,400,000 rows, estimated}. */
  public static String rows(RowCount count) {
    if (!count.filtered()) {
      return number(count);
    }
    return number(count)
        + switch (count.accuracy()) {
          case EXACT, AT_LEAST -> " visible under row security";
          case ESTIMATE -> "; row security hides some or all";
          case SLOW, UNREADABLE -> "; under row security";
        };
  }

  private static String number(RowCount count) {
    return switch (count.accuracy()) {
      case EXACT -> Wording.count(count.rows(), "row");
      case ESTIMATE ->
          "~"
              + Wording.count(new BigDecimal(count.rows()).round(new MathContext(3)).longValue())
              + " rows, estimated";
      case AT_LEAST -> "at least " + Wording.count(count.rows(), "row");
      case SLOW -> "too slow to count";
      case UNREADABLE -> "unreadable";
    };
  }

  /** The name, the kind and the size. */
  String title(Detail detail) {
    if (detail == Detail.NAMES) {
      return Cells.oneLine(table.sqlName());
    }
    String kind =
        table.kind() == Table.Kind.TABLE
            ? ""
            : table.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ", ";
    String problem =
        table.problem().isEmpty() || detail == Detail.COUNTS ? "" : ": " + fact(table.problem());
    return Cells.oneLine(table.sqlName()) + " (" + kind + rows(count) + problem + ")";
  }

  /** What follows the title. Tables of one shape have the same. */
  String body(Detail detail) {
    StringBuilder text = new StringBuilder();
    if (!table.description().isEmpty()
        && (detail.includes(Detail.COLUMNS) || detail == Detail.DESCRIPTIONS)) {
      text.append(": ").append(fact(table.description()));
    }
    if (detail.includes(Detail.JOINS)) {
      line(text, "", columns(detail));
      line(
          text,
          "",
          Stream.concat(
              compoundKeys(),
              table.traits().stream().filter(_ -> detail == Detail.FULL).map(TableText::fact)));
    }
    if (detail == Detail.FULL) {
      line(
          text,
          "indexes: ",
          table.indexes().stream().filter(index -> !isUniqueColumn(index)).map(TableText::index));
      line(text, "triggers: ", triggers());
    }
    return text.toString();
  }

  /** Their names say little, and the table's own sheet has their statements. */
  private Stream<String> triggers() {
    return table.triggers().size() > MAX_TRIGGERS_NAMED
        ? Stream.of(Wording.count(table.triggers().size()))
        : table.triggers().stream().map(trigger -> dialect.spell(trigger.name()));
  }

  private Stream<String> columns(Detail detail) {
    List<Column> columns =
        table.columns().stream()
            .filter(column -> detail != Detail.JOINS || isKey(List.of(column.name())))
            .toList();
    return Stream.concat(
        columns.stream().limit(mostColumns).map(column -> column(column, detail)),
        columns.size() > mostColumns
            ? Stream.of("… and " + Wording.count(columns.size() - mostColumns) + " more")
            : Stream.empty());
  }

  private boolean isKey(List<String> columns) {
    return table.primaryKey().equals(columns)
        || table.foreignKeys().stream().anyMatch(key -> key.columns().equals(columns));
  }

  private String column(Column column, Detail detail) {
    List<String> only = List.of(column.name());
    boolean typed = detail.includes(Detail.COLUMNS);
    StringJoiner text = new StringJoiner(" ").add(dialect.spell(column.name()));
    add(text, typed && !column.type().isEmpty(), fact(column.type()));
    add(text, table.primaryKey().equals(only), "PK");
    add(text, typed && column.notNull(), "NOT NULL");
    add(
        text,
        typed
            && table.indexes().stream()
                .anyMatch(index -> isUniqueColumn(index) && index.columns().equals(only)),
        "UNIQUE");
    if (detail == Detail.FULL) {
      add(text, !column.defaultValue().isEmpty(), "DEFAULT " + fact(column.defaultValue()));
      column.traits().forEach(trait -> text.add(fact(trait)));
    }
    for (ForeignKey key : table.foreignKeys()) {
      if (key.columns().equals(only)) {
        text.add(reference(key, detail));
      }
    }
    add(text, column.masked(), "(masked)");
    add(text, marks.containsKey(column.name()), marks.getOrDefault(column.name(), ""));
    add(text, typed && !column.description().isEmpty(), "/* " + fact(column.description()) + " */");
    return text.toString();
  }

  private Stream<String> compoundKeys() {
    return Stream.concat(
        Stream.of(table.primaryKey())
            .filter(key -> key.size() > 1)
            .map(key -> "PK " + dialect.list(key)),
        table.foreignKeys().stream()
            .filter(key -> key.columns().size() > 1)
            .map(key -> dialect.list(key.columns()) + " " + reference(key, Detail.FULL)));
  }

  private String reference(ForeignKey key, Detail detail) {
    // A schema is no part of the name to quote.
    String parent =
        dialect.has(Trait.SCHEMA_IN_TABLE_NAMES) ? key.table() : dialect.spell(key.table());
    String targets =
        key.targets().stream()
            .map(target -> parent + "." + dialect.spell(target))
            .collect(joining(", "));
    return "-> "
        + (key.targets().isEmpty()
            ? parent
            : key.targets().size() == 1 ? targets : "(" + targets + ")")
        + (detail == Detail.FULL && !key.actions().isEmpty() ? " " + key.actions() : "");
  }

  private static boolean isUniqueColumn(Index index) {
    return index.name().isEmpty() && index.columns().size() == 1;
  }

  private static String index(Index index) {
    return (index.unique() ? "UNIQUE " : "")
        + index.name()
        + (index.definition().startsWith("(") ? "" : " ")
        + fact(index.definition());
  }

  /** The whole of a long fact is in the table's CREATE statement. */
  private static String fact(String text) {
    return Cells.oneLine(
        text.length() <= MAX_FACT_LENGTH
            ? text
            : Cells.plain(new Value.Text(text).cut(MAX_FACT_LENGTH)));
  }

  private static void add(StringJoiner text, boolean applies, String words) {
    if (applies) {
      text.add(words);
    }
  }

  private static void line(StringBuilder text, String label, Stream<String> items) {
    String joined = items.collect(joining(", "));
    if (!joined.isEmpty()) {
      text.append("\n  ").append(label).append(Cells.oneLine(joined));
    }
  }
}
