package dev.porthole.postgres.plan;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A node of a plan, as EXPLAIN (VERBOSE, FORMAT JSON) gives it. */
record PlanNode(JsonNode json, @Nullable PlanNode parent) {
  /** The root, from something that puts an EXPLAIN before a statement and gives the rows. */
  static PlanNode of(Function<String, List<List<Value>>> explain) {
    String json = explain.apply("EXPLAIN (VERBOSE, FORMAT JSON) ").getFirst().getFirst().asText();
    try {
      return new PlanNode(JsonMapper.shared().readTree(json).path(0).path("Plan"), null);
    } catch (StreamConstraintsException e) {
      throw Failure.tooLarge("the plan is nested too deeply. Explain a part of the query.");
    }
  }

  /** This node and all below it, parents first. */
  Stream<PlanNode> tree() {
    return Stream.concat(
        Stream.of(this),
        json.path("Plans").valueStream().flatMap(child -> new PlanNode(child, this).tree()));
  }

  int depth() {
    return parent == null ? 0 : parent.depth() + 1;
  }

  /** Whether its parent asks for its rows afresh for each row of its own. */
  boolean isLoopedOver() {
    String role = text("Parent Relationship");
    return parent != null
        && ((role.equals("Inner") && parent.type().equals("Nested Loop"))
            || (role.equals("SubPlan")
                && !parent.json.toString().contains("hashed " + text("Subplan Name"))));
  }

  /** Whether it runs more than once, because nothing above it keeps its rows. */
  boolean isRepeated() {
    boolean kept =
        type().equals("Materialize")
            || type().equals("Hash")
            || text("Parent Relationship").equals("InitPlan");
    return !kept && (isLoopedOver() || (parent != null && parent.isRepeated()));
  }

  /** Whether it collects the rows of parallel workers for an aggregate. */
  boolean isAggregatedGather() {
    return type().startsWith("Gather")
        && Stream.iterate(parent, Objects::nonNull, PlanNode::parent)
            .anyMatch(above -> Set.of("Aggregate", "Group", "Unique").contains(above.type()));
  }

  String type() {
    return text("Node Type");
  }

  /** A property, or empty. */
  String text(String key) {
    return json.path(key).asString("");
  }

  /** The expressions under a key, which holds one or a list. */
  Stream<String> expressions(String key) {
    JsonNode value = json.path(key);
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .filter(JsonNode::isString)
        .map(JsonNode::asString);
  }

  boolean readsTable() {
    return json.has("Relation Name") && !type().equals("ModifyTable");
  }

  long rows() {
    return json.path("Plan Rows").asLong(0);
  }

  /** Below a Gather, the estimate is for one of its processes. */
  long rowsOfAllWorkers() {
    return Stream.iterate(parent, Objects::nonNull, PlanNode::parent)
        .mapToLong(above -> 1 + above.json.path("Workers Planned").asLong(0))
        .reduce(rows(), (product, processes) -> product * processes);
  }

  double cost() {
    return json.path("Total Cost").asDouble(0);
  }
}
