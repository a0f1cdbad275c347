package dev.porthole.duckdb;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Session;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Token;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A plan, from DuckDB's EXPLAIN in JSON. */
record DuckDbPlan(JsonNode roots, Session session) {
  private static final Set<String> SHOWN =
      Set.of(
          "Filters",
          "Join Type",
          "Conditions",
          "Condition",
          "Expression",
          "Groups",
          "Order By",
          "Top");
  private static final Set<String> PAIRWISE =
      Set.of(
          "CROSS_PRODUCT",
          "NESTED_LOOP_JOIN",
          "BLOCKWISE_NL_JOIN",
          "PIECEWISE_MERGE_JOIN",
          "IE_JOIN");
  private static final double SLOW_PAIRS = 1e8;

  /** The query's own operators stand below those of EXPLAIN ANALYZE. */
  static Plan ofProfile(JsonNode profile, Session session) {
    JsonNode top =
        profile
            .path("operator")
            .valueStream()
            .flatMap(DuckDbPlan::withDescendants)
            .filter(node -> node.path("type").asString("").equals("EXPLAIN_ANALYZE"))
            .findFirst()
            .map(node -> node.path("children"))
            .orElse(profile.path("operator"));
    return new DuckDbPlan(top, session)
        .explain()
        .noting("It was run: execution " + millis(profile.path("query").path("total_time")) + ".");
  }

  private static String millis(JsonNode seconds) {
    return String.format(Locale.ROOT, "%.1f ms", 1000 * seconds.asDouble(0));
  }

  Plan explain() {
    List<Plan.Step> steps = new ArrayList<>();
    List<String> slow = new ArrayList<>();
    roots.forEach(root -> add(root, 0, steps, slow));
    return new Plan(steps, slow, List.of(), List.of());
  }

  private void add(JsonNode node, int depth, List<Plan.Step> steps, List<String> slow) {
    String name = node.path(node.has("name") ? "name" : "type").asString("").strip();
    // Most projections only compress and expand values.
    boolean shown = !name.equals("PROJECTION") || depth == 0;
    if (shown) {
      Optional<Table> table = table(node);
      StringBuilder detail =
          new StringBuilder(name).append(table.map(found -> " " + found.sqlName()).orElse(""));
      node.path("extra_info")
          .forEachEntry(
              (key, value) -> {
                if (SHOWN.contains(key) && !text(value).isEmpty()) {
                  detail
                      .append("; ")
                      .append(key)
                      .append(": ")
                      .append(Wording.excerpt(text(value), 200));
                }
              });
      if (node.has("timing")) {
        detail.append(
            " (actual %s in %s)"
                .formatted(node.path("intermediate_rows").asLong(0), millis(node.path("timing"))));
      }
      steps.add(
          new Plan.Step(
              depth,
              detail.toString(),
              table.map(found -> session.count(List.of(found)).getFirst()).orElse(null)));
    }
    double pairs =
        node.path("children")
            .valueStream()
            .mapToDouble(DuckDbPlan::rows)
            .reduce(1, (a, b) -> a * b);
    if (PAIRWISE.contains(name) && pairs > SLOW_PAIRS) {
      slow.add(
          "%s may pair up to %s rows. Join on equal columns, or filter first."
              .formatted(name, Wording.count((long) pairs)));
    }
    node.path("children").forEach(child -> add(child, shown ? depth + 1 : depth, steps, slow));
  }

  private static double rows(JsonNode node) {
    double estimate = node.path("extra_info").path("Estimated Cardinality").asDouble(0);
    return estimate > 0
        ? estimate
        : node.path("children")
            .valueStream()
            .mapToDouble(DuckDbPlan::rows)
            .reduce(1, (a, b) -> a * b);
  }

  /** See {@link Session#columnsRead}. */
  Map<String, Set<String>> columnsRead() {
    Map<String, Set<String>> read = new LinkedHashMap<>();
    for (JsonNode node : roots.valueStream().flatMap(DuckDbPlan::withDescendants).toList()) {
      JsonNode facts = node.path("extra_info");
      Stream<String> words =
          Stream.concat(
              Stream.of(text(facts.path("Projections")).split(", ", -1)),
              Dialect.DUCKDB.tokens(text(facts.path("Filters"))).stream()
                  .filter(token -> token.kind() != Token.Kind.STRING)
                  .map(Token::name));
      table(node)
          .ifPresent(
              table ->
                  words
                      .flatMap(word -> table.column(word).stream())
                      .forEach(
                          column ->
                              read.computeIfAbsent(table.name(), _ -> new LinkedHashSet<>())
                                  .add(column.name())));
    }
    return read;
  }

  private static Stream<JsonNode> withDescendants(JsonNode node) {
    return Stream.concat(
        Stream.of(node), node.path("children").valueStream().flatMap(DuckDbPlan::withDescendants));
  }

  /** A scan names its table with the catalog and the schema. */
  private Optional<Table> table(JsonNode node) {
    List<Token> parts = Dialect.DUCKDB.tokens(text(node.path("extra_info").path("Table")));
    String name =
        parts.stream()
            .skip(parts.size() > 2 && parts.get(2).is("main") ? 4 : 2)
            .map(Token::name)
            .collect(joining());
    return name.isEmpty() ? Optional.empty() : session.table(name);
  }

  private static String text(JsonNode value) {
    return value.isArray()
        ? value.valueStream().map(JsonNode::asString).collect(joining(", "))
        : value.asString("");
  }
}
