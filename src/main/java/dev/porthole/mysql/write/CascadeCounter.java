package dev.porthole.mysql.write;

import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.mysql.guard.BoundSql;
import dev.porthole.sql.Dialect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Counts the rows that foreign keys will delete or change, which InnoDB leaves out of every count
 * that an ordinary account can read. It follows the keys from the chosen rows, and locks what it
 * finds.
 */
final class CascadeCounter {
  private static final int MAX_ROWS = 200_000;
  private static final int KEYS_A_QUERY = 500;

  /** The keys that act, and that start or end in another database than the URL's. */
  private static final String OUTSIDE =
      """
      SELECT k.referenced_table_name, k.referenced_column_name, r.delete_rule NOT IN ('RESTRICT', 'NO ACTION'), r.update_rule NOT IN ('RESTRICT', 'NO ACTION')
      FROM information_schema.referential_constraints r JOIN information_schema.key_column_usage k USING (constraint_schema, constraint_name, table_name)
      WHERE k.referenced_table_name IS NOT NULL AND NOT (k.table_schema <=> database() AND k.referenced_table_schema <=> database())\
      """;

  /** A foreign key, and the table that has it. */
  private record ReferringKey(Table child, ForeignKey key) {
    boolean acts(String event) {
      return key.actions().contains("ON " + event + " ");
    }
  }

  private final MySqlConnection connection;
  private final WriteReach reach;
  private final List<ReferringKey> keys;
  private final Map<String, Set<List<Value>>> seen = new HashMap<>();
  private long count;

  CascadeCounter(MySqlConnection connection, Session session, WriteReach reach) {
    this.connection = connection;
    this.reach = reach;
    keys =
        session.tables().stream()
            .flatMap(table -> table.foreignKeys().stream().map(key -> new ReferringKey(table, key)))
            .filter(each -> !each.key().actions().isEmpty())
            .toList();
  }

  /** Empty if there may be such rows, and they cannot be counted. */
  OptionalLong count(Optional<Table> only) {
    WriteShape shape = reach.shape();
    boolean deletes = shape.statement().verb().matches("delete|replace");
    OptionalLong inside = countInside(only, deletes);
    Predicate<List<Value>> reached =
        key -> {
          String table = key.get(0).asText();
          boolean onDelete = key.get(2).asLong() == 1;
          boolean onUpdate = key.get(3).asLong() == 1;
          return seen.containsKey(table) || reach.changesIndirectly(table)
              ? (onDelete && deletes) || onUpdate
              : reach.names(table)
                  && (deletes ? onDelete : onUpdate && shape.assigns(List.of(key.get(1).asText())));
        };
    return connection.select(OUTSIDE).stream().anyMatch(reached) ? OptionalLong.empty() : inside;
  }

  private OptionalLong countInside(Optional<Table> only, boolean deletes) {
    WriteShape shape = reach.shape();
    Predicate<ReferringKey> direct =
        each ->
            deletes
                ? each.acts("DELETE")
                : each.acts("UPDATE") && shape.assigns(each.key().targets());
    if (keys.stream().anyMatch(each -> reach.changesIndirectly(each.key().table()))) {
      return OptionalLong.empty();
    }
    if (keys.stream().noneMatch(direct.and(each -> reach.names(each.key().table())))) {
      return OptionalLong.of(0);
    }
    if (only.isEmpty() || shape.inserts()) {
      return OptionalLong.empty();
    }
    Table table = only.get();
    List<List<Value>> rows =
        unseen(
            table,
            shape.chosen(Dialect.MYSQL.quoteAll(columns(table))).add(" FOR UPDATE").query(),
            deletes);
    count = 0;
    follow(table, rows, deletes, direct);
    return count + rows.size() > MAX_ROWS ? OptionalLong.empty() : OptionalLong.of(count);
  }

  private void follow(
      Table parent, List<List<Value>> rows, boolean deleted, Predicate<ReferringKey> acts) {
    for (ReferringKey each : keys) {
      if (!each.key().table().equals(parent.name()) || !acts.test(each)) {
        continue;
      }
      boolean deletes = deleted && each.key().actions().contains("ON DELETE CASCADE");
      List<Integer> at =
          each.key().targets().stream()
              .map(name -> columns(parent).indexOf(parent.column(name).orElseThrow().name()))
              .toList();
      for (int from = 0; from < rows.size() && count <= MAX_ROWS; from += KEYS_A_QUERY) {
        List<List<Value>> some = rows.subList(from, Math.min(rows.size(), from + KEYS_A_QUERY));
        String sql =
            "SELECT %s FROM %s WHERE %s IN (%s) FOR UPDATE"
                .formatted(
                    Dialect.MYSQL.quoteAll(columns(each.child())),
                    each.child().sqlName(),
                    Dialect.MYSQL.list(each.key().columns()),
                    String.join(
                        ", ",
                        Collections.nCopies(some.size(), "(" + BoundSql.marks(at.size()) + ")")));
        List<Value> values = some.stream().flatMap(row -> at.stream().map(row::get)).toList();
        follow(
            each.child(),
            unseen(each.child(), new Query(sql, values, Map.of()), deletes),
            deletes,
            next ->
                deletes
                    ? next.acts("DELETE")
                    : next.acts("UPDATE")
                        && !Collections.disjoint(next.key().targets(), each.key().columns()));
      }
    }
  }

  /** A row that two keys lead to is deleted once. One that is only changed counts each time. */
  private List<List<Value>> unseen(Table table, Query query, boolean deleted) {
    Set<List<Value>> gone = seen.computeIfAbsent(table.name(), _ -> new HashSet<>());
    List<List<Value>> found = new ArrayList<>();
    try (Rows rows = connection.open(query)) {
      while (found.size() <= MAX_ROWS && rows.next()) {
        Optional.of(rows.row(Integer.MAX_VALUE))
            .filter(row -> !gone.contains(row))
            .ifPresent(found::add);
      }
    }
    gone.addAll(deleted ? found : List.of());
    count += found.size();
    return found;
  }

  /** Those that tell its rows apart, and those that keys refer to. */
  private List<String> columns(Table table) {
    return table.columnNames().stream()
        .filter(
            name ->
                table.primaryKey().isEmpty()
                    || table.primaryKey().contains(name)
                    || keys.stream()
                        .anyMatch(
                            each ->
                                each.key().table().equals(table.name())
                                    && each.key().targets().stream()
                                        .anyMatch(name::equalsIgnoreCase)))
        .toList();
  }
}
