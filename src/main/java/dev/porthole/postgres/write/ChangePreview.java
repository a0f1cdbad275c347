package dev.porthole.postgres.write;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.database.change.Written;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.postgres.catalog.Catalog;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.postgres.wire.ServerError;
import dev.porthole.sql.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The first rows of a change, before and after. An added RETURNING gives one side. For an update,
 * the other comes from a cursor that was opened first, and so still sees the table as it was.
 */
final class ChangePreview {
  static final int MAX_ROWS = 5;

  /** Tables for which RETURNING changes nothing: rules can forbid it, and policies filter by it. */
  private static final String PLAIN_TABLE =
      """
      SELECT n.nspname || '.' || c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.oid = to_regclass($1) AND c.relkind IN ('r', 'p') AND NOT c.relhasrules
        AND NOT row_security_active(c.oid) AND has_table_privilege(c.oid, 'SELECT') AND c.relnatts BETWEEN 1 AND 800\
      """;

  private final DmlTarget target;
  private final Table table;
  private final Transaction transaction;
  private final boolean findsEarlier;
  private final List<List<Value>> returned = new ArrayList<>();
  private final StringJoiner keys = new StringJoiner(",", "[", "]");

  private ChangePreview(DmlTarget target, Table table, Transaction transaction) {
    this.target = target;
    this.table = table;
    this.transaction = transaction;
    findsEarlier =
        !target.assigned().isEmpty()
            && !table.primaryKey().isEmpty()
            && Collections.disjoint(target.assigned(), table.primaryKey());
  }

  /** To be called before the statement runs. Empty where its rows cannot be listed truthfully. */
  static Optional<ChangePreview> of(DmlTarget target, Transaction transaction, Catalog catalog) {
    return transaction.select(PLAIN_TABLE, target.name()).stream()
        .findFirst()
        .flatMap(row -> catalog.table(row.getFirst().asText()))
        .map(table -> new ChangePreview(target, table, transaction))
        .filter(ChangePreview::knowsOperation)
        .map(ChangePreview::start);
  }

  /** Only the earlier row tells which way ON CONFLICT DO UPDATE went. */
  private boolean knowsOperation() {
    return findsEarlier
        || target.assigned().isEmpty()
        || target.operation() == Written.Operation.UPDATE;
  }

  /**
   * The keys arrive later, through a setting. xmax shows that this change replaced that version.
   */
  private ChangePreview start() {
    if (findsEarlier) {
      transaction.select("SET LOCAL porthole.keys = '[]'");
      transaction.select(
          """
          DECLARE porthole_before NO SCROLL CURSOR FOR SELECT earlier.*
          FROM ROWS FROM (json_to_recordset(current_setting('porthole.keys')::json) AS (%s)) WITH ORDINALITY wanted
          LEFT JOIN LATERAL (
            SELECT t.xmax::text = (txid_current() %% 4294967296)::text, t.* FROM %s t WHERE %s ORDER BY 1 DESC LIMIT 1
          ) earlier ON true ORDER BY wanted.ordinality\
          """
              .formatted(
                  eachKey(", ", (key, column) -> key + " " + column.type()),
                  table.sqlName(),
                  eachKey(
                      " AND ",
                      (key, column) -> "t." + Names.quote(column.name()) + " = wanted." + key)));
    }
    return this;
  }

  private String eachKey(String separator, BiFunction<String, Column, String> words) {
    return IntStream.range(0, table.primaryKey().size())
        .mapToObj(
            i -> words.apply("key" + i, table.column(table.primaryKey().get(i)).orElseThrow()))
        .collect(joining(separator));
  }

  /** What to append to the statement. */
  String returning() {
    String key =
        ", json_build_object("
            + eachKey(", ", (name, column) -> "'" + name + "', " + qualified(column))
            + ")";
    return (target.returns() ? ", " : " RETURNING ")
        + table.columns().stream().map(this::qualified).collect(joining(", "))
        + (findsEarlier ? key : "");
  }

  private String qualified(Column column) {
    return target.reference() + "." + Names.quote(column.name());
  }

  /** How many columns that adds. */
  int width() {
    return table.columns().size() + (findsEarlier ? 1 : 0);
  }

  /** Takes the current row, of which the added columns are given. */
  void add(List<Value> added, Rows rows) {
    if (returned.size() < MAX_ROWS) {
      returned.add(added);
      if (findsEarlier) {
        keys.add(rows.value(rows.columns().size() - 1, Integer.MAX_VALUE).asText());
      }
    }
  }

  /** To be called once the statement has run. */
  List<Written.RowChange> changes(int maxChars) {
    List<List<Value>> earlier = findsEarlier ? earlier(maxChars) : List.of();
    return IntStream.range(0, returned.size())
        .mapToObj(
            i ->
                change(
                    named(returned.get(i)),
                    findsEarlier ? earlier.get(i) : List.of(Value.Null.NULL)))
        .toList();
  }

  /** For each key: true and the row; false where another session came between; NULL for no row. */
  private List<List<Value>> earlier(int maxChars) {
    transaction.select("SELECT set_config('porthole.keys', $1, true)", keys.toString());
    return transaction
        .open(Bound.of("FETCH ALL porthole_before"), ServerError::account)
        .all(maxChars);
  }

  private Written.RowChange change(Map<String, Value> row, List<Value> earlier) {
    if (earlier.getFirst() instanceof Value.Bool(boolean replaced)) {
      return new Written.RowChange(
          table.name(),
          Written.Operation.UPDATE,
          replaced ? named(earlier.subList(1, earlier.size())) : null,
          row);
    }
    return target.operation() == Written.Operation.DELETE
        ? new Written.RowChange(table.name(), target.operation(), row, null)
        : new Written.RowChange(table.name(), target.operation(), null, row);
  }

  private Map<String, Value> named(List<Value> values) {
    Map<String, Value> row = new LinkedHashMap<>();
    table.columnNames().forEach(name -> row.put(name, values.get(row.size())));
    return row;
  }
}
