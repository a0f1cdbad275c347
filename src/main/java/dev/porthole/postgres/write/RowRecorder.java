package dev.porthole.postgres.write;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.database.change.Written;
import dev.porthole.database.history.ChangeLog;
import dev.porthole.postgres.guard.Transaction;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Records every row of one INSERT, UPDATE or DELETE. An added RETURNING gives one side, and {@link
 * EarlierRows} the other. The backend's counters must agree with both, or nothing is kept.
 */
final class RowRecorder {
  static final String CONCURRENT = "another session changed or locked one of its rows as it ran";

  private static final String BY_KEY = "porthole_by_key";
  private static final String BY_SCAN = "porthole_by_scan";
  private static final String CURRENT = "porthole_current";

  /** Rows whose key changed can be found only by reading the whole table. */
  private static final long MAX_SCANNED_BYTES = 256L << 20;

  private final DmlTarget target;
  private final UndoTable table;
  private final RecordedChange change;
  private final EarlierRows earlier;
  private final List<String> assigned;
  private final boolean setsKey;
  private final Set<String> contendedKeys;
  private final Set<String> locked;
  private final Map<String, String> returned = new LinkedHashMap<>();

  /** To be made before the statement runs. */
  RowRecorder(
      DmlTarget target,
      UndoTable table,
      Transaction transaction,
      RecordedChange change,
      Set<String> contendedKeys) {
    this.contendedKeys = contendedKeys;
    this.target = target;
    this.table = table;
    this.change = change;
    earlier =
        new EarlierRows(
            transaction,
            table.sqlName(),
            table.key().stream()
                .map(column -> new EarlierRows.KeyColumn(column.name(), column.type()))
                .toList());
    assigned = assigned(target, table);
    setsKey =
        table.key().stream()
            .anyMatch(column -> column.generated() || assigned.contains(column.name()));
    locked = earlier.lock(contendedKeys);
    transaction.select("SET LOCAL porthole.room = " + change.room());
    if (!target.assigned().isEmpty()) {
      earlier.declareByKey(BY_KEY, wholeRow("t"));
      if (setsKey) {
        transaction.select(
            "DECLARE %s NO SCROLL CURSOR FOR SELECT %s, %s FROM %s t WHERE %s"
                .formatted(
                    BY_SCAN,
                    earlier.keyOf("t"),
                    wholeRow("t"),
                    table.sqlName(),
                    EarlierRows.IS_OURS));
      }
    }
  }

  /** What can be told before the statement runs. */
  static Optional<String> obstacle(DmlTarget target, UndoTable table) {
    Set<Written.Operation> operations = EnumSet.of(target.operation());
    if (!target.assigned().isEmpty()) {
      operations.add(Written.Operation.UPDATE);
    }
    return table.obstacle(operations, assigned(target, table));
  }

  private static List<String> assigned(DmlTarget target, UndoTable table) {
    return table.writable().stream().filter(target.assigned()::contains).toList();
  }

  /** What to add to the statement's RETURNING. */
  List<String> outputs() {
    return List.of(earlier.keyOf(target.reference()), wholeRow(target.reference()));
  }

  /**
   * A row as text, or NULL once the room for rows is used up. The server builds all of a RETURNING
   * before it sends any, so it must stop by itself.
   */
  private static String wholeRow(String reference) {
    return """
    CASE WHEN current_setting('porthole.room')::bigint >= 0 THEN (
      SELECT porthole_text FROM (SELECT ROW(%s.*)::text OFFSET 0) porthole_row(porthole_text)
      WHERE set_config('porthole.room', (current_setting('porthole.room')::bigint - octet_length(porthole_text) - %s)::text, true)::bigint >= 0
    ) END\
    """
        .formatted(reference, ChangeLog.BYTES_PER_ROW);
  }

  /** Takes the current row, whose outputs start at this column. */
  void add(Rows rows, int first) {
    keep(
        returned,
        rows.value(first, Integer.MAX_VALUE).asText(),
        rows.value(first + 1, Integer.MAX_VALUE));
  }

  /** To be called once the statement has run, given how many of its rows it updated. */
  void finish(long updated) {
    Map<String, String> after =
        target.operation() == Written.Operation.DELETE ? Map.of() : returned;
    Map<String, String> before =
        target.operation() == Written.Operation.DELETE ? returned : new LinkedHashMap<>();
    List<String> columns = assigned;
    if (updated > 0) {
      findByKey(before);
      if (before.size() < updated && setsKey) {
        findMoved(before);
        if (before.size() == 1 && after.size() == 1) {
          // It can only be the same row, so an UPDATE takes it back and what refers to it stays.
          before = Map.of(after.keySet().iterator().next(), before.values().iterator().next());
        } else {
          // One key may now hold what was another row.
          columns =
              before.keySet().stream().anyMatch(after::containsKey) ? table.writable() : List.of();
        }
      }
      if (before.size() != updated) {
        contendedKeys.addAll(returned.keySet());
        change.giveUp(CONCURRENT);
      }
    }
    RecordedStep step =
        new RecordedStep(
            table.name(), table.sqlName(), table.definition(), columns, differences(before, after));
    table.obstacle(step.reversals(), columns).ifPresent(change::giveUp);
    change.add(step, table);
  }

  private static List<RecordedStep.RecordedRow> differences(
      Map<String, String> before, Map<String, String> after) {
    return Stream.concat(
            after.keySet().stream(),
            before.keySet().stream().filter(key -> !after.containsKey(key)))
        .map(key -> new RecordedStep.RecordedRow(key, before.get(key), after.get(key)))
        .filter(row -> !Objects.equals(row.before(), row.after()))
        .toList();
  }

  private void findByKey(Map<String, String> before) {
    Iterator<String> keys = returned.keySet().iterator();
    earlier.setKeys(returned.keySet());
    earlier.fetch(
        BY_KEY,
        Integer.MAX_VALUE,
        row -> {
          String key = keys.next();
          // Beside another session's lock, such as a foreign key's, xmax names neither of us.
          boolean replaced = row.getFirst().equals(new Value.Bool(true)) || locked.contains(key);
          return !replaced || keep(before, key, row.get(1));
        });
  }

  /** Adds the rows whose key is gone. One that is still there was only locked, by a foreign key. */
  private void findMoved(Map<String, String> before) {
    if (table.bytes() > MAX_SCANNED_BYTES) {
      change.giveUp(
          "it changes the primary key of a table over " + (MAX_SCANNED_BYTES >> 20) + " MB");
      return;
    }
    Map<String, String> ours = new LinkedHashMap<>();
    earlier.fetch(
        BY_SCAN,
        Integer.MAX_VALUE,
        row ->
            returned.containsKey(row.getFirst().asText())
                || keep(ours, row.getFirst().asText(), row.get(1)));
    Iterator<Map.Entry<String, String>> rows = ours.entrySet().iterator();
    earlier.declareByKey(CURRENT, earlier.keyOf("t"));
    earlier.setKeys(ours.keySet());
    earlier.fetch(
        CURRENT,
        Integer.MAX_VALUE,
        now -> {
          Map.Entry<String, String> row = rows.next();
          if (!now.get(1).asText().equals(row.getKey())) {
            before.put(row.getKey(), row.getValue());
          }
          return true;
        });
  }

  private boolean keep(Map<String, String> rows, String key, Value row) {
    if (row instanceof Value.Null) {
      change.giveUp(ChangeLog.TOO_LARGE);
    }
    rows.put(key, row.asText());
    return change.spend(row.asText());
  }
}
