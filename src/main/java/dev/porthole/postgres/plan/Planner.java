package dev.porthole.postgres.plan;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.postgres.guard.Guard;
import dev.porthole.postgres.guard.Screen;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.json.JsonMapper;

/** Asks the planner about a query, without running it. */
public final class Planner {
  /** Reading fewer rows than this is quick whatever the plan. */
  private static final long MANY_ROWS = 1_000;

  private static final long LARGE_SORT = 10_000;
  private static final Pattern COSTS =
      Pattern.compile(" {2}\\(cost=[\\d.]+\\.\\.(\\d+)\\.\\d+ rows=(\\d+) width=\\d+\\)$");

  private final Transaction transaction;
  private final Guard guard;
  private final Session session;

  public Planner(Transaction transaction, Guard guard, Session session) {
    this.transaction = transaction;
    this.guard = guard;
    this.session = session;
  }

  /** See {@link Session#columnsRead}. */
  public Map<String, Set<String>> columnsRead(Query query) {
    Statement statement = Screen.reading(query);
    return statement.isExplain() || statement.verb().equals("show")
        ? Map.of()
        : new PlanAliases(plan(guard.admit(statement, query)), transaction, session).columnsRead();
  }

  /** See {@link Session#explain}. */
  public Plan explain(Query query) {
    Guard.Admitted admitted = guard.admit(subject(Screen.reading(query)), query);
    PlanNode root = plan(admitted);
    PlanAliases scans = new PlanAliases(root, transaction, session);
    List<PlanNode> large =
        root.tree()
            .filter(
                node ->
                    node.readsTable()
                        && size(scans.table(node.text("Alias"))).map(RowCount::rows).orElse(0L)
                            >= MANY_ROWS)
            .toList();
    List<Plan.Step> steps = steps(admitted, root);
    List<String> slow = slow(root, large, scans);
    if (slow.isEmpty()) {
      return new Plan(steps, slow, List.of(), List.of());
    }
    HypotheticalIndexAdvisor advisor =
        new HypotheticalIndexAdvisor(transaction, () -> plan(admitted));
    List<Plan.Advice> indexes =
        advisor.advise(new CandidateIndexFinder(root, scans).of(large), root);
    return new Plan(steps, slow, indexes, advisor.notes());
  }

  /** Without an EXPLAIN of its own, whose ANALYZE would run the query. */
  private static Statement subject(Statement statement) {
    if (statement.verb().equals("show")) {
      throw Failure.invalidArgument("sql is a SHOW, which has no plan. Send a SELECT.");
    }
    if (!statement.isExplain()) {
      return statement;
    }
    List<Token> tokens = statement.tokens();
    int at = 1;
    while (!Set.of("select", "with", "values", "table").contains(tokens.get(at).keyword())
        && at + 1 < tokens.size()) {
      at++;
    }
    while (tokens.get(at - 1).is("(")) {
      at--;
    }
    return new Statement(
        statement.dialect(), statement.source(), tokens.subList(at, tokens.size()));
  }

  private PlanNode plan(Guard.Admitted admitted) {
    String json =
        guard
            .open("EXPLAIN (VERBOSE, FORMAT JSON) ", admitted, "")
            .all()
            .getFirst()
            .getFirst()
            .asText();
    try {
      return new PlanNode(JsonMapper.shared().readTree(json).path(0).path("Plan"), null);
    } catch (StreamConstraintsException e) {
      throw Failure.tooLarge("the plan is nested too deeply. Explain a part of the query.");
    }
  }

  /** The text form has one costed line for each node, in the same order, and details below it. */
  private List<Plan.Step> steps(Guard.Admitted admitted, PlanNode root) {
    Iterator<PlanNode> nodes = root.tree().iterator();
    List<Plan.Step> steps = new ArrayList<>();
    String heading = "";
    for (List<Value> row : guard.open("EXPLAIN ", admitted, "").all()) {
      String line = row.getFirst().asText().strip();
      Matcher costs = COSTS.matcher(line);
      if (costs.find() && nodes.hasNext()) {
        PlanNode node = nodes.next();
        String title = line.substring(line.startsWith("->") ? 2 : 0, costs.start()).strip();
        steps.add(
            new Plan.Step(
                node.depth(),
                heading + title + " (cost " + costs.group(1) + ", gives ~" + costs.group(2) + ")",
                size(node.readsTable()
                        ? session.table(node.text("Schema") + "." + node.text("Relation Name"))
                        : Optional.empty())
                    .orElse(null)));
        heading = "";
      } else if (line.matches("(SubPlan|InitPlan|CTE) .*")) {
        heading = line + ": ";
      } else if (!steps.isEmpty()) {
        Plan.Step last = steps.removeLast();
        steps.add(new Plan.Step(last.depth(), last.detail() + "; " + line, last.size()));
      }
    }
    return steps;
  }

  private Optional<RowCount> size(Optional<Table> table) {
    return table.map(found -> session.count(List.of(found)).getFirst());
  }

  private static List<String> slow(PlanNode root, List<PlanNode> large, PlanAliases scans) {
    Set<String> slow = new LinkedHashSet<>();
    for (PlanNode scan : large) {
      boolean filtered = !scan.text("Filter").isEmpty();
      boolean stopsEarly =
          !filtered && scan.parent() instanceof PlanNode parent && parent.type().equals("Limit");
      boolean whole =
          scan.type().equals("Seq Scan")
              || (scan.type().startsWith("Index") && filtered && scan.text("Index Cond").isEmpty());
      if (whole && !stopsEarly) {
        slow.add(
            scans.table(scan.text("Alias")).orElseThrow().sqlName()
                + (scan.isRepeated() ? " is scanned again for each outer row" : " is scanned")
                + (filtered ? ", and every row is tested against the filter." : " in full."));
      }
    }
    List<PlanNode> nodes = root.tree().toList();
    for (PlanNode node : nodes) {
      if (node.type().equals("Sort") && node.rows() >= LARGE_SORT) {
        String keys = node.expressions("Sort Key").collect(joining(", "));
        slow.add("About " + Wording.count(node.rows()) + " rows are sorted by " + keys + ".");
      }
    }
    for (PlanNode node : nodes) {
      if (node.type().equals("Materialize") && node.rows() >= MANY_ROWS && node.isLoopedOver()) {
        slow.add(
            "About %s rows are gone through again for each outer row."
                    .formatted(Wording.count(node.rows()))
                + " Join on an equality, and prefer NOT EXISTS to NOT IN.");
      }
    }
    return List.copyOf(slow);
  }
}
