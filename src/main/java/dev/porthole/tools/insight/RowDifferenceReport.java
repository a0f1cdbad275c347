package dev.porthole.tools.insight;

import dev.porthole.database.Value;
import dev.porthole.insight.compare.RowDifferences;
import dev.porthole.render.Budget;
import dev.porthole.render.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Differences of rows as compact JSON, which stays valid at any budget. */
record RowDifferenceReport(RowDifferences found, int cellCharacters) {
  private static final int MAX_COLUMNS = 8;
  private static final String CUT = "Cut at --max-output-chars.";

  /** Examples are dropped first, then notes. The counts always stay. */
  List<String> within(Budget budget) {
    List<String> notes = found.notes();
    return Optional.of(json(found.examples().size(), notes))
        .filter(budget::holds)
        .or(() -> budget.largest(0, found.examples().size(), some -> json(some, cut(notes))))
        .or(() -> budget.largest(0, notes.size(), some -> json(0, cut(notes.subList(0, some)))))
        .orElseGet(() -> json(0, List.of("Cut.")));
  }

  private static List<String> cut(List<String> notes) {
    return Stream.concat(notes.stream(), Stream.of(CUT)).toList();
  }

  private List<String> json(int count, List<String> given) {
    List<RowDifferences.RowExample> examples = found.examples().subList(0, count);
    List<String> notes = new ArrayList<>(given);
    if (examples.stream().anyMatch(this::looksUnchanged)) {
      notes.add("A long value differs after the part that is shown.");
    }
    Map<String, Object> answer = new LinkedHashMap<>();
    answer.put("added", found.added());
    answer.put("removed", found.removed());
    answer.put("changed", found.changed());
    answer.put("examples", examples.stream().map(this::object).toList());
    answer.put("notes", notes);
    return List.of(Json.write(answer));
  }

  private boolean looksUnchanged(RowDifferences.RowExample example) {
    Map<String, Value> after = example.after();
    return example.before().entrySet().stream()
        .anyMatch(
            cell ->
                after.get(cell.getKey()) instanceof Value value
                    && shown(value).equals(shown(cell.getValue())));
  }

  private Map<String, Object> object(RowDifferences.RowExample example) {
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("op", example.operation());
    put(object, "key", example.key(), Integer.MAX_VALUE);
    put(object, "before", example.before(), MAX_COLUMNS);
    put(object, "after", example.after(), MAX_COLUMNS);
    int more = Math.max(example.before().size(), example.after().size()) - MAX_COLUMNS;
    if (more > 0) {
      object.put("more_columns", more);
    }
    if (example.times() > 1) {
      object.put("times", example.times());
    }
    return object;
  }

  private void put(Map<String, Object> object, String name, Map<String, Value> row, int max) {
    if (!row.isEmpty()) {
      object.put(
          name,
          Json.object(
              row.keySet().stream().limit(max).toList(),
              row.values().stream().map(this::shown).toList()));
    }
  }

  private Value shown(Value value) {
    return value instanceof Value.Text text ? text.cut(cellCharacters) : value;
  }
}
