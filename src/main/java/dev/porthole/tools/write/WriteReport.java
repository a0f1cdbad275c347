package dev.porthole.tools.write;

import dev.porthole.database.Value;
import dev.porthole.database.change.StepResult;
import dev.porthole.database.change.Written;
import dev.porthole.render.Budget;
import dev.porthole.render.Json;
import dev.porthole.sql.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change as compact JSON. However small the budget, it says whether the change was saved. */
record WriteReport(Written written, List<String> furtherNotes) {
  /**
   * Changed rows are dropped first, then the last one's columns, the returned rows and the notes.
   */
  List<String> within(Budget budget) {
    List<Written.RowChange> changes = written.changes();
    int returned =
        Stream.concat(
                Stream.ofNullable(written.returning()).map(Written.Returned::rows),
                written.steps().stream().map(WriteReport::rows))
            .mapToInt(List::size)
            .max()
            .orElse(0);
    List<String> columns = changes.isEmpty() ? List.of() : changedFirst(changes.getFirst());
    List<String> none =
        changes.isEmpty() ? List.of() : List.of("No changed row fits in --max-output-chars.");
    return budget
        .largest(1, changes.size(), count -> json(changes.subList(0, count), returned, List.of()))
        .or(
            () ->
                budget.largest(1, columns.size() - 1, count -> narrowed(columns, count, returned)))
        .or(() -> budget.largest(0, returned, count -> json(List.of(), count, none)))
        .or(
            () ->
                Optional.of(brief("The rest is cut at --max-output-chars.")).filter(budget::holds))
        .orElseGet(() -> brief("Cut."));
  }

  private static List<String> changedFirst(Written.RowChange change) {
    Map<String, Value> before = Objects.requireNonNullElse(change.before(), Map.of());
    Map<String, Value> after = Objects.requireNonNullElse(change.after(), Map.of());
    return (before.isEmpty() ? after : before)
        .keySet().stream()
            .sorted(
                Comparator.comparing(
                    column -> Objects.equals(before.get(column), after.get(column))))
            .toList();
  }

  private List<String> narrowed(List<String> columns, int count, int returned) {
    Written.RowChange first = written.changes().getFirst();
    List<String> kept = columns.subList(0, count);
    return json(
        List.of(
            new Written.RowChange(
                first.table(),
                first.operation(),
                only(kept, first.before()),
                only(kept, first.after()))),
        returned,
        List.of(
            "Only %s of the row's %s columns fit in --max-output-chars; changed ones come first."
                .formatted(count, columns.size())));
  }

  private static @Nullable Map<String, Value> only(
      List<String> columns, @Nullable Map<String, Value> row) {
    return row == null
        ? null
        : columns.stream()
            .collect(
                Collectors.toMap(column -> column, row::get, (one, _) -> one, LinkedHashMap::new));
  }

  private List<String> brief(String note) {
    Map<String, Object> answer = outcome();
    answer.put("notes", List.of(note));
    return List.of(Json.write(answer));
  }

  private Map<String, Object> outcome() {
    Map<String, Object> answer = new LinkedHashMap<>();
    answer.put("saved", written.saved());
    answer.put("affected_rows", written.affectedRows());
    answer.put("total_rows", written.totalRows());
    if (written.changeId() != null) {
      answer.put("change_id", written.changeId());
    }
    return answer;
  }

  private List<String> json(List<Written.RowChange> changes, int returnedCount, List<String> cuts) {
    Map<String, Object> answer = outcome();
    List<String> notes = new ArrayList<>(written.notes());
    notes.addAll(furtherNotes);
    notes.addAll(cuts);
    answer.put("changes", changes.stream().map(WriteReport::change).toList());

    List<Value> shown = new ArrayList<>();
    changes.stream()
        .flatMap(change -> Stream.of(change.before(), change.after()))
        .filter(Objects::nonNull)
        .forEach(row -> shown.addAll(row.values()));
    if (written.returning() instanceof Written.Returned returned) {
      List<List<Value>> rows = first(returned.rows(), returnedCount);
      answer.put("returning", objects(returned.columns(), rows));
      rows.forEach(shown::addAll);
      if (rows.size() < returned.total()) {
        notes.add(
            "returning shows %s of %s rows; select the rest with execute_query."
                .formatted(rows.size(), returned.total()));
      }
    }
    if (!written.steps().isEmpty()) {
      List<Map<String, Object>> steps =
          written.steps().stream().map(step -> step(step, returnedCount)).toList();
      answer.put("steps", steps);
      written.steps().forEach(step -> first(rows(step), returnedCount).forEach(shown::addAll));
      if (steps.stream().anyMatch(step -> step.containsKey("truncated"))) {
        notes.add(
            "A truncated step has more rows. Aggregate them, or choose some with LIMIT and"
                + " OFFSET.");
      }
    }
    if (shown.stream().anyMatch(value -> value instanceof Value.Text text && text.repaired())) {
      notes.add("Some text is not valid UTF-8 and shows \ufffd for the bad bytes.");
    }
    if (!notes.isEmpty()) {
      answer.put("notes", notes);
    }
    return List.of(Json.write(answer));
  }

  private static Map<String, Object> step(StepResult result, int maxRows) {
    Map<String, Object> step = new LinkedHashMap<>();
    List<List<Value>> rows = first(rows(result), maxRows);
    boolean truncated = rows.size() < rows(result).size();
    switch (result) {
      case StepResult.ChangedRows changed -> {
        step.put("affected_rows", changed.affectedRows());
        if (changed.returning() instanceof Written.Returned returned) {
          step.put("returning", objects(returned.columns(), rows));
          truncated |= rows.size() < returned.total();
        }
      }
      case StepResult.SelectedRows selected -> {
        step.put("columns", selected.columns());
        step.put("rows", rows.stream().map(Json::array).toList());
        truncated |= selected.more();
      }
    }
    if (truncated) {
      step.put("truncated", true);
    }
    return step;
  }

  private static List<List<Value>> rows(StepResult result) {
    return switch (result) {
      case StepResult.ChangedRows changed ->
          changed.returning() == null ? List.of() : changed.returning().rows();
      case StepResult.SelectedRows selected -> selected.rows();
    };
  }

  private static List<List<Value>> first(List<List<Value>> rows, int count) {
    return rows.subList(0, Math.min(count, rows.size()));
  }

  private static List<Map<String, @Nullable Object>> objects(
      List<String> columns, List<List<Value>> rows) {
    List<String> keys = Json.keys(columns);
    return rows.stream().map(row -> Json.object(keys, row)).toList();
  }

  private static Map<String, @Nullable Object> change(Written.RowChange change) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    object.put("table", change.table());
    object.put("op", Names.fold(change.operation().name()));
    object.put("before", row(change.before()));
    object.put("after", row(change.after()));
    return object;
  }

  private static @Nullable Object row(@Nullable Map<String, Value> row) {
    return row == null ? null : Json.object(List.copyOf(row.keySet()), List.copyOf(row.values()));
  }
}
