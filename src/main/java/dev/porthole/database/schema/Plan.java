package dev.porthole.database.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an engine would run a query.
 *
 * @param steps the plan's tree, parents before their children
 * @param slow what is slow in it, one sentence each
 * @param indexes those that the planner used when they were tried
 */
public record Plan(List<Step> steps, List<String> slow, List<Advice> indexes, List<String> notes) {
  /**
   * One line of the plan, in the engine's words.
   *
   * @param size of the table that it reads, where it reads one
   */
  public record Step(int depth, String detail, @Nullable RowCount size) {}

  /** A CREATE INDEX statement, and what the plan became with it. */
  public record Advice(String createIndex, String effect) {}
}
