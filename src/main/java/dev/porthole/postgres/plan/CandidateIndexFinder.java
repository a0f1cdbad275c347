package dev.porthole.postgres.plan;

import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Indexes worth trying, from what a plan filters, joins and sorts large tables by. */
record CandidateIndexFinder(PlanNode root, PlanAliases scans) {
  private static final int MAX_SUGGESTIONS = 24;
  private static final int MAX_COLUMNS = 3;
  private static final Pattern FOLDED =
      Pattern.compile("\\b(lower|upper)\\(\\(?([^()]+)(?:\\)::text)?\\)");

  /** CREATE INDEX statements, the narrower first. */
  List<String> of(List<PlanNode> large) {
    Set<String> statements = new LinkedHashSet<>();
    for (PlanNode scan : large) {
      String alias = scan.text("Alias");
      String table = scans.table(alias).orElseThrow().sqlName();
      keys(scan, alias)
          .forEach(
              key ->
                  statements.add("CREATE INDEX ON " + table + " (" + String.join(", ", key) + ")"));
    }
    return statements.stream().limit(MAX_SUGGESTIONS).toList();
  }

  private List<List<String>> keys(PlanNode scan, String alias) {
    String filter = scan.text("Filter");
    List<String> equal =
        columns(
            terms(filter).filter(term -> term.contains(" = ") || term.contains(" IS NULL")), alias);
    List<String> filtered = columns(Stream.of(filter), alias);
    List<String> joined =
        columns(
            root.tree()
                .flatMap(
                    node ->
                        Stream.of("Hash Cond", "Merge Cond", "Join Filter")
                            .flatMap(node::expressions)),
            alias);
    List<String> sorted = sortKey(alias);
    List<List<String>> keys = new ArrayList<>();
    Stream.concat(filtered.stream(), joined.stream()).map(List::of).forEach(keys::add);
    // Columns tested for equality go first, so that the rest is one range of the index.
    keys.add(
        Stream.concat(equal.stream(), filtered.stream()).distinct().limit(MAX_COLUMNS).toList());
    keys.add(sorted);
    keys.add(Stream.concat(equal.stream(), sorted.stream()).distinct().toList());
    FOLDED
        .matcher(filter)
        .results()
        .forEach(
            call ->
                columns(Stream.of(call.group(2)), alias)
                    .forEach(column -> keys.add(List.of(call.group(1) + "(" + column + ")"))));
    columns(terms(filter).filter(term -> term.contains(" ~~ ")), alias)
        .forEach(column -> keys.add(List.of(column + " text_pattern_ops")));
    keys.removeIf(List::isEmpty);
    return keys;
  }

  /** The first sort that goes by nothing but this table's columns, with their directions. */
  private List<String> sortKey(String alias) {
    Predicate<String> isColumn =
        part -> !part.contains("(") && columns(Stream.of(part), alias).size() == 1;
    return root
        .tree()
        .map(node -> node.expressions("Sort Key").toList())
        .filter(key -> !key.isEmpty() && key.stream().allMatch(isColumn))
        .findFirst()
        .orElse(List.of())
        .stream()
        .map(
            part ->
                columns(Stream.of(part), alias).getFirst()
                    + part.replaceFirst("(?s).*?(( DESC)?( NULLS (FIRST|LAST))?)$", "$1"))
        .toList();
  }

  private static Stream<String> terms(String condition) {
    return Stream.of(condition.split(" AND ", -1));
  }

  private List<String> columns(Stream<String> expressions, String alias) {
    Table table = scans.table(alias).orElseThrow();
    return expressions
        .flatMap(expression -> scans.references(expression).stream())
        .filter(
            reference ->
                reference.table().name().equals(table.name())
                    && alias.startsWith(reference.alias()))
        .map(reference -> Dialect.POSTGRES.spell(reference.column()))
        .distinct()
        .toList();
  }
}
