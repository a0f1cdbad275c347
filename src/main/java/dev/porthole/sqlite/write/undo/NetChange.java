package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Value;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.write.rows.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What several statements did together: each row as it was before the first and after the last. */
public final class NetChange {
  private final UndoMemoryLimit memoryLimit = new UndoMemoryLimit();
  private final Map<String, List<Change.TableChanges>> stepsByTable = new LinkedHashMap<>();
  private final Map<String, Value> countersBefore = new HashMap<>();

  /** Takes the next statement's watched tables, with the counters that it started from. */
  void add(
      List<Change.TableChanges> parts, AutoincrementCounters counters, UndoMemoryLimit recorded) {
    recorded.refusal().ifPresent(memoryLimit::giveUp);
    memoryLimit.spend(recorded.spent());
    for (Change.TableChanges part : parts) {
      String table = part.layout().name();
      if (!stepsByTable.containsKey(table)) {
        counters.of(table).ifPresent(value -> countersBefore.put(table, value));
      }
      stepsByTable.computeIfAbsent(table, _ -> new ArrayList<>()).add(part);
    }
    if (refusal().isPresent()) {
      stepsByTable.clear();
    }
  }

  /** Why the change cannot be undone. */
  public Optional<String> refusal() {
    return memoryLimit.refusal();
  }

  /** No less than its record takes. */
  public long bytes() {
    return memoryLimit.spent();
  }

  /** Call it when the last statement has run. */
  public Recorder.Outcome finish(GuardedConnection connection, Catalog catalog) {
    if (refusal().isPresent()) {
      return new Recorder.Lost(refusal().get());
    }
    List<String> tables = List.copyOf(stepsByTable.keySet());
    List<Change.TableChanges> parts =
        stepsByTable.values().stream()
            .map(NetChange::merge)
            .filter(part -> !part.differences().isEmpty())
            .toList();
    return new Recorder.Kept(
        new Change(
            tables,
            parts,
            new AutoincrementCounters(countersBefore),
            AutoincrementCounters.read(connection, catalog, tables),
            new ForeignKeyCheck(connection, catalog, parts, connection.deadline()).loose()));
  }

  private static Change.TableChanges merge(List<Change.TableChanges> steps) {
    Change.TableChanges first = steps.getFirst();
    if (steps.size() == 1) {
      return first;
    }
    Map<Row, Change.Difference> byKey = new LinkedHashMap<>();
    for (Change.TableChanges step : steps) {
      for (Change.Difference row : step.differences()) {
        byKey.merge(
            row.key(first.layout()),
            row,
            (earlier, later) ->
                Objects.equals(earlier.before(), later.after())
                    ? null
                    : new Change.Difference(earlier.before(), later.after()));
      }
    }
    return new Change.TableChanges(first.layout(), first.definition(), List.copyOf(byKey.values()));
  }
}
