package dev.porthole.sqlite.plan;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An index to try.
 *
 * @param terms as SQL: a column or an expression, perhaps with COLLATE and DESC
 */
record IndexCandidate(Table table, List<String> terms) {
  private static final int MAX_NAME_LENGTH = 50;

  /** With further terms after its own. */
  IndexCandidate then(List<String> further) {
    Map<String, String> distinct = new LinkedHashMap<>();
    Stream.concat(terms.stream(), further.stream())
        .forEach(term -> distinct.putIfAbsent(term.replaceFirst(" DESC$", ""), term));
    return new IndexCandidate(table, List.copyOf(distinct.values()));
  }

  /**
   * Whether the table has an index that starts with this one. Without statistics, a copy can look
   * better.
   */
  boolean exists() {
    String start = "(" + Names.fold(String.join(", ", terms));
    return Stream.concat(
            Stream.of(
                table.primaryKey().stream()
                    .map(Dialect.SQLITE::spell)
                    .collect(joining(", ", "(", ")"))),
            table.indexes().stream().filter(index -> !index.partial()).map(Index::definition))
        .map(definition -> Names.fold(definition).replaceAll(" ?, ?", ", ").replace(" asc", ""))
        .anyMatch(
            definition -> definition.startsWith(start + ")") || definition.startsWith(start + ","));
  }

  /** Such as {@code orders_customer_id_placed_at}. */
  String name() {
    String words =
        Names.fold(table.name() + " " + String.join(" ", terms))
            .replaceAll(" (collate|desc)\\b", "")
            .replaceAll("[^\\p{L}\\d]+", "_");
    return new Value.Text(words)
        .cut(MAX_NAME_LENGTH)
        .value()
        .replaceAll("^_|_$", "")
        .replaceFirst("^(?=sqlite_|$)", "index_");
  }

  String statement(String name) {
    return "CREATE INDEX %s ON %s(%s)"
        .formatted(Dialect.SQLITE.spell(name), table.sqlName(), String.join(", ", terms));
  }
}
