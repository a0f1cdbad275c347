package dev.porthole.postgres.plan;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A node of a plan, as EXPLAIN (VERBOSE, FORMAT JSON) gives it. */
record PlanNode(JsonNode json, @Nullable PlanNode parent) {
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
    return json.has("Relation Name");
  }

  long rows() {
    return json.path("Plan Rows").asLong(0);
  }

  double cost() {
    return json.path("Total Cost").asDouble(0);
  }
}
