package dev.porthole.sqlite.policy.definition;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes the CREATE statement of a table whose stored one may not be shown. */
final class RedactedCreateTable {
  private RedactedCreateTable() {}

  static String of(Table table) {
    List<String> items = new ArrayList<>();
    List<String> comments = new ArrayList<>();
    for (Column column : table.columns()) {
      items.add(column(column, table.primaryKey()));
      comments.add(column.description());
    }
    if (table.primaryKey().size() > 1) {
      items.add("PRIMARY KEY " + Dialect.SQLITE.list(table.primaryKey()));
    }
    table.indexes().stream()
        .filter(index -> index.ddl().isEmpty())
        .forEach(index -> items.add("UNIQUE " + index.definition()));
    for (ForeignKey key : table.foreignKeys()) {
      String from = "FOREIGN KEY " + Dialect.SQLITE.list(key.columns());
      String to = " REFERENCES " + Dialect.SQLITE.spell(key.table());
      String targets = key.targets().isEmpty() ? "" : Dialect.SQLITE.list(key.targets());
      items.add((from + to + targets + " " + key.actions()).strip());
    }
    startingWith(table.traits(), "check").forEach(items::add);

    StringBuilder ddl = new StringBuilder("CREATE TABLE " + table.sqlName() + " (");
    ddl.append(comment(table.description()));
    for (int i = 0; i < items.size(); i++) {
      ddl.append("\n  ").append(items.get(i)).append(i + 1 < items.size() ? "," : "");
      ddl.append(i < comments.size() ? comment(comments.get(i)) : "");
    }
    ddl.append("\n)");
    startingWith(table.traits(), "strict", "without").forEach(ddl.append(' ')::append);
    return ddl.toString().strip();
  }

  private static String column(Column column, List<String> key) {
    String value = column.defaultValue();
    Stream<String> facts =
        Stream.of(
            Dialect.SQLITE.spell(column.name()),
            column.type(),
            key.equals(List.of(column.name())) ? "PRIMARY KEY" : "",
            column.notNull() ? "NOT NULL" : "",
            value.isEmpty()
                ? ""
                : "DEFAULT "
                    + (Dialect.SQLITE.tokens(value).size() > 1 ? "(" + value + ")" : value));
    return Stream.concat(facts, startingWith(column.traits(), "collate", "check", "as"))
        .filter(fact -> !fact.isEmpty())
        .collect(joining(" "));
  }

  private static Stream<String> startingWith(List<String> traits, String... keywords) {
    return traits.stream()
        .filter(
            trait -> List.of(keywords).contains(Dialect.SQLITE.tokens(trait).getFirst().keyword()));
  }

  private static String comment(String words) {
    return words.isEmpty() ? "" : " -- " + words;
  }
}
