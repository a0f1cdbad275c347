package dev.porthole.database.schema;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an engine would run a query.
 *
 * @param steps the plan's tree, parents before their children
 * @param slow what is slow in it, one sentence each
 * @param indexes those that should help
 */
public record Plan(List<Step> steps, List<String> slow, List<Advice> indexes, List<String> notes) {
  /**
   * One line of the plan, in the engine's words.
   *
   * @param size of the table that it reads, where it reads one
   */
  public record Step(int depth, String detail, @Nullable RowCount size) {}

  /**
   * A CREATE INDEX statement.
   *
   * @param effect what the plan became with it or, if it was not tried, what it is for
   */
  public record Advice(String createIndex, String effect, boolean tried) {
    public Advice(String createIndex, String effect) {
      this(createIndex, effect, true);
    }

    public static Advice untried(String createIndex, String purpose) {
      return new Advice(createIndex, purpose, false);
    }
  }

  /** The same plan with further findings. */
  public Plan with(List<String> furtherSlow, List<Advice> furtherIndexes) {
    return new Plan(
        steps,
        Stream.concat(slow.stream(), furtherSlow.stream()).distinct().toList(),
        Stream.concat(indexes.stream(), furtherIndexes.stream()).distinct().toList(),
        notes);
  }

  public Plan noting(String note) {
    return new Plan(steps, slow, indexes, Stream.concat(notes.stream(), Stream.of(note)).toList());
  }
}
