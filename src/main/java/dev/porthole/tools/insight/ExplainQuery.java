package dev.porthole.tools.insight;

import dev.porthole.database.Query;
import dev.porthole.database.schema.Plan;
import dev.porthole.render.Cells;
import dev.porthole.render.schema.TableText;
import dev.porthole.text.Wording;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.util.List;
import java.util.function.IntFunction;

/** How a query would run, what is slow in that, and which indexes were seen to help. */
public final class ExplainQuery implements Tool {
  private static final Definition DEFINITION =
      Definition.of(
          "explain_query",
          Definition.Effect.READS,
          "Show a query's plan, what is slow and which indexes would help, without running it.",
          Parameter.SQL,
          Parameter.PARAMS.described(""));

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  /** A long plan is cut before the findings are. */
  @Override
  public Answer run(Call call) {
    Query query = call.arguments().query();
    Plan plan = call.read(session -> session.explain(query));
    String findings = findings(plan);
    int steps = plan.steps().size();
    IntFunction<List<String>> text = count -> List.of(tree(plan.steps(), count) + findings);
    return Answer.of(
        call.limits()
            .budget()
            .largest(steps, steps, text)
            .or(() -> call.limits().budget().largest(0, steps - 1, text))
            .orElseGet(() -> text.apply(Math.min(1, steps))));
  }

  private static String tree(List<Plan.Step> steps, int count) {
    StringBuilder text = new StringBuilder();
    for (Plan.Step step : steps.subList(0, count)) {
      text.repeat("  ", step.depth()).append(Cells.oneLine(step.detail()));
      if (step.size() != null) {
        text.append(" [table: ").append(TableText.rows(step.size())).append(']');
      }
      text.append('\n');
    }
    if (count < steps.size()) {
      text.append("… ")
          .append(Wording.count(steps.size() - count, "more step"))
          .append("; explain a part of the query to see them.\n");
    }
    return text.toString();
  }

  private static String findings(Plan plan) {
    StringBuilder text = new StringBuilder();
    if (plan.slow().isEmpty() && plan.indexes().isEmpty()) {
      text.append("\nNothing in this plan looks slow.");
    }
    if (!plan.slow().isEmpty()) {
      text.append("\nSlow:");
      plan.slow().forEach(sentence -> text.append("\n- ").append(Cells.oneLine(sentence)));
    }
    if (!plan.indexes().isEmpty()) {
      text.append(text.isEmpty() ? "" : "\n")
          .append("\nThe planner used these in a trial; nothing was created:");
      for (Plan.Advice advice : plan.indexes()) {
        text.append('\n')
            .append(Cells.oneLine(advice.createIndex()))
            .append(advice.createIndex().endsWith(";") ? "" : ";");
        text.append("\n  -- ").append(Cells.oneLine(advice.effect()));
      }
    }
    plan.notes().forEach(note -> text.append("\nNote: ").append(Cells.oneLine(note)));
    return text.toString();
  }
}
