package dev.porthole.postgres.plan;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.RowCount;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A plan's lines, from EXPLAIN's text: a costed line for each node, and details below it. */
final class PlanSteps {
  private static final Pattern COSTS =
      Pattern.compile(
          " {2}\\(cost=[\\d.]+\\.\\.(\\d+)\\.\\d+ rows=(\\d+) width=\\d+\\)(?: \\((?:actual"
              + " time=[\\d.]+\\.\\.([\\d.]+) rows=([\\d.]+) loops=(\\d+)|(never executed))\\))?$");

  /** An estimate is worth a word once it is off so many times, and by so many rows. */
  private static final int FAR_OFF = 10;

  private static final int MANY_ROWS = 1_000;

  private final List<Plan.Step> steps = new ArrayList<>();
  private final List<String> slow = new ArrayList<>();
  private final List<String> totals = new ArrayList<>();

  /** The text's nodes come in the same order as the tree's. */
  PlanSteps(List<List<Value>> text, PlanNode root, Function<PlanNode, Optional<RowCount>> size) {
    Iterator<PlanNode> nodes = root.tree().iterator();
    String heading = "";
    for (List<Value> row : text) {
      String line = row.getFirst().asText().strip();
      Matcher costs = COSTS.matcher(line);
      if (costs.find() && nodes.hasNext()) {
        PlanNode node = nodes.next();
        String title = line.substring(line.startsWith("->") ? 2 : 0, costs.start()).strip();
        steps.add(
            new Plan.Step(
                node.depth(), heading + title + figures(costs), size.apply(node).orElse(null)));
        checkEstimate(node, title, costs);
        heading = "";
      } else if (line.matches("(SubPlan|InitPlan|CTE) .*")) {
        heading = line + ": ";
      } else if (line.matches("(Planning|Execution) Time: .*")) {
        totals.add(Names.fold(line).replace(" time:", ""));
      } else if (!steps.isEmpty()) {
        Plan.Step last = steps.removeLast();
        steps.add(new Plan.Step(last.depth(), last.detail() + "; " + line, last.size()));
        if (line.startsWith("Sort Method: external")) {
          slow.add("A sort did not fit in work_mem, and went to disk.");
        }
      }
    }
  }

  private static String figures(Matcher costs) {
    String actual =
        costs.group(3) == null
            ? (costs.group(6) == null ? "" : "; never run")
            : "; actual %s in %s ms%s"
                .formatted(
                    costs.group(4).replace(".00", ""),
                    costs.group(3),
                    costs.group(5).equals("1") ? "" : ", each of " + costs.group(5) + " loops");
    return " (cost " + costs.group(1) + ", gives ~" + costs.group(2) + actual + ")";
  }

  /** Only too low an estimate counts: a LIMIT or a semi-join stops a scan early. */
  private void checkEstimate(PlanNode node, String title, Matcher costs) {
    long actual = costs.group(4) == null ? 0 : Math.round(Double.parseDouble(costs.group(4)));
    if (node.readsTable() && actual >= MANY_ROWS && actual > FAR_OFF * node.rows()) {
      slow.add(
          "%s gave %s rows where %s were expected, which can lead to a poor plan. ANALYZE or CREATE STATISTICS may help."
              .formatted(title, Wording.count(actual), Wording.count(node.rows())));
    }
  }

  List<Plan.Step> steps() {
    return steps;
  }

  /** What only a run can show. */
  List<String> slow() {
    return slow;
  }

  List<String> notes() {
    return totals.isEmpty() ? List.of() : List.of("It was run: " + String.join(", ", totals) + ".");
  }
}
