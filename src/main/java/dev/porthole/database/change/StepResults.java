package dev.porthole.database.change;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers what the steps of one change give, for any engine. */
public final class StepResults {
  /** No answer shows more values of one read, so a wide result takes bounded memory. */
  private static final int MAX_VALUES = 10_000;

  private final Write write;
  private final List<StepResult> results = new ArrayList<>();
  private final Map<String, List<Integer>> stepsByNote = new LinkedHashMap<>();
  private long affected;

  public StepResults(Write write) {
    this.write = write;
  }

  public void addWrite(
      WriteStep step, long affectedRows, Written.@Nullable Returned returning, List<String> notes) {
    results.add(new StepResult.ChangedRows(affectedRows, returning));
    affected += affectedRows;
    note(step, notes);
  }

  /** The rows that the writing steps have changed themselves. */
  public long affected() {
    return affected;
  }

  /** Takes the first of the rows, and closes them. */
  public void addRead(WriteStep step, Rows rows) {
    try (rows) {
      int max = Math.min(write.maxReadRows(), MAX_VALUES / Math.max(1, rows.columns().size()));
      List<List<Value>> first = new ArrayList<>();
      boolean more = rows.next();
      for (; more && first.size() < max; more = rows.next()) {
        first.add(rows.row(write.longest()));
      }
      results.add(new StepResult.SelectedRows(rows.columns(), first, more));
      note(step, rows.notes());
    }
  }

  private void note(WriteStep step, List<String> notes) {
    notes.forEach(
        note -> stepsByNote.computeIfAbsent(note, _ -> new ArrayList<>()).add(step.number()));
  }

  /**
   * The whole change.
   *
   * @param furtherNotes those that are about no single step
   */
  public Written written(
      long totalRows,
      @Nullable String changeId,
      List<Written.RowChange> changes,
      List<String> furtherNotes) {
    List<String> notes = new ArrayList<>();
    stepsByNote.forEach((note, steps) -> notes.add(prefix(steps) + note));
    notes.addAll(furtherNotes);
    Written.Returned returning =
        !write.isScript() && results.getFirst() instanceof StepResult.ChangedRows only
            ? only.returning()
            : null;
    return new Written(
        !write.dryRun(),
        affected,
        totalRows,
        changeId,
        changes,
        returning,
        notes,
        write.isScript() ? results : List.of());
  }

  private static String prefix(List<Integer> steps) {
    return steps.size() == 1
        ? WriteStep.prefix(steps.getFirst())
        : "steps " + Wording.some(steps.stream().map(String::valueOf).toList(), 10) + ": ";
  }
}
