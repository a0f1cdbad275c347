package dev.porthole.postgres.write;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.database.change.Written;
import dev.porthole.database.schema.Table;
import dev.porthole.postgres.catalog.Catalog;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.sql.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The first rows of a change, before and after. An added RETURNING gives one side. For an update,
 * the other comes from a cursor that was opened first, and so still sees the table as it was.
 */
final class ChangePreview {
  static final int MAX_ROWS = 5;

  private static final String CURSOR = "porthole_before";

  /** Tables for which RETURNING changes nothing: rules can forbid it, and policies filter by it. */
  private static final String PLAIN_TABLE =
      """
      SELECT n.nspname || '.' || c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.oid = to_regclass($1) AND c.relkind IN ('r', 'p') AND NOT c.relhasrules
        AND NOT row_security_active(c.oid) AND has_table_privilege(c.oid, 'SELECT') AND c.relnatts BETWEEN 1 AND 800\
      """;

  private final DmlTarget target;
  private final Table table;
  private final EarlierRows earlierRows;
  private final boolean findsEarlier;
  private final List<List<Value>> returned = new ArrayList<>();
  private final List<String> keys = new ArrayList<>();

  private ChangePreview(DmlTarget target, Table table, Transaction transaction) {
    this.target = target;
    this.table = table;
    earlierRows =
        new EarlierRows(
            transaction,
            table.sqlName(),
            table.primaryKey().stream()
                .map(
                    name ->
                        new EarlierRows.KeyColumn(name, table.column(name).orElseThrow().type()))
                .toList());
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

  private ChangePreview start() {
    if (findsEarlier) {
      earlierRows.declareByKey(CURSOR, "t.*");
    }
    return this;
  }

  /** What to add to the statement's RETURNING, last of all. */
  List<String> outputs() {
    return Stream.concat(
            table.columnNames().stream().map(name -> target.reference() + "." + Names.quote(name)),
            findsEarlier ? Stream.of(earlierRows.keyOf(target.reference())) : Stream.empty())
        .toList();
  }

  /** Takes the current row. */
  void add(Rows rows, int maxChars) {
    if (returned.size() < MAX_ROWS) {
      List<Value> row = rows.row(maxChars);
      returned.add(row.subList(row.size() - outputs().size(), row.size()));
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
    List<List<Value>> rows = new ArrayList<>();
    earlierRows.setKeys(keys);
    earlierRows.fetch(CURSOR, maxChars, rows::add);
    return rows;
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
