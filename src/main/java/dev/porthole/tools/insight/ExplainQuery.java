package dev.porthole.tools.insight;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Plan;
import dev.porthole.render.Cells;
import dev.porthole.render.schema.TableText;
import dev.porthole.sql.Statement;
import dev.porthole.text.Wording;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/** How a query would run, what is slow in that, and which indexes were seen to help. */
public final class ExplainQuery implements Tool {
  private static final Definition DEFINITION =
      Definition.of(
          "explain_query",
          Definition.Effect.READS,
          "Show the plan of a query or a write, what is slow and which indexes would help, without"
              + " running it.",
          Parameter.SQL,
          Parameter.PARAMS.described("May be left out."),
          Parameter.flag("analyze", "Run a read, for actual rows and times."));

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  /** A long plan is cut before the findings are. */
  @Override
  public Answer run(Call call) {
    Query query = call.arguments().query();
    Plan plan = call.read(session -> plan(call, session, query));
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

  private static Plan plan(Call call, Session session, Query query) {
    boolean writes = query.plannable(session.dialect()).kind() == Statement.Kind.ROW_CHANGE;
    if (!call.arguments().flag("analyze")) {
      return writes ? new WritePlan(session, query).explain() : session.explain(query);
    }
    if (writes) {
      throw Failure.blocked("analyze would run the write. Leave it out to see the plan.");
    }
    // A query that is too slow to finish is the one whose plan is most wanted.
    Duration slice = call.deadline().remaining().multipliedBy(3).dividedBy(4);
    return session
        .within(slice, () -> session.analyze(query))
        .orElseGet(
            () ->
                session
                    .explain(query)
                    .noting(
                        "It was stopped after %s ms, near --timeout, so these are estimates."
                            .formatted(Wording.count(slice.toMillis()))));
  }

  private static String tree(List<Plan.Step> steps, int count) {
    StringBuilder text = new StringBuilder(steps.isEmpty() ? "No rows are looked for.\n" : "");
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
    for (boolean tried : List.of(true, false)) {
      String heading =
          tried
              ? "\nThe planner used these in a trial; nothing was created:"
              : "\nUntried, but likely to help:";
      for (Plan.Advice advice : plan.indexes()) {
        if (advice.tried() == tried) {
          text.append(text.isEmpty() || heading.isEmpty() ? "" : "\n")
              .append(heading)
              .append('\n')
              .append(Cells.oneLine(advice.createIndex()))
              .append(advice.createIndex().endsWith(";") ? "" : ";");
          text.append("\n  -- ").append(Cells.oneLine(advice.effect()));
          heading = "";
        }
      }
    }
    plan.notes().forEach(note -> text.append("\nNote: ").append(Cells.oneLine(note)));
    return text.toString();
  }
}
