package dev.porthole.sqlite.plan;

import dev.porthole.database.Deadline;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Searches for indexes. It offers the planner every small guess at once, lengthens those that it
 * takes while the plan improves, and drops those that make little difference.
 */
final class SqliteIndexAdvisor {
  /** Every index slows the owner's writes, so they must halve the effort or remove a slow step. */
  private static final double WORTH_OFFERING = 0.5;

  /** Without any one of them, the effort must grow by this factor. */
  private static final double WORTH_KEEPING = 1.2;

  private static final int MAX_TERMS = 5;

  private final IndexSandbox sandbox;
  private final QueryTables scope;
  private final TableStatistics sizes;
  private final Deadline time;
  private final Map<String, List<List<String>>> keys = new HashMap<>();

  /** Once the time is up, it returns the best indexes found so far. */
  SqliteIndexAdvisor(
      IndexSandbox sandbox, QueryTables scope, TableStatistics sizes, Deadline time) {
    this.sandbox = sandbox;
    this.scope = scope;
    this.sizes = sizes;
    this.time = time;
  }

  List<IndexCandidate> search() {
    List<QueryPlanLine> plan = sandbox.plan(List.of());
    CostEstimate before = new CostEstimate(plan, scope, sizes, CostEstimate.MANY_ROWS);
    if (before.slow().isEmpty() && QueryPlanLine.flatten(plan).noneMatch(QueryPlanLine::sorts)) {
      return List.of();
    }
    List<IndexCandidate> chosen = new ArrayList<>(seeds());
    for (int i = 0; i < chosen.size(); i++) {
      lengthen(chosen, i);
    }
    chosen.removeIf(IndexCandidate::exists);
    List<IndexCandidate> kept = used(chosen.stream().distinct().toList());
    for (IndexCandidate candidate : kept.reversed()) {
      List<IndexCandidate> without =
          kept.stream().filter(other -> !other.equals(candidate)).toList();
      if (cost(without) < cost(kept) * WORTH_KEEPING) {
        kept = without;
      }
    }
    CostEstimate after = new CostEstimate(sandbox.plan(kept), scope, sizes, CostEstimate.MANY_ROWS);
    return after.total() <= before.total() * WORTH_OFFERING
            || after.slow().size() < before.slow().size()
        ? used(kept)
        : List.of();
  }

  /** The guesses that the planner takes, and the existing indexes that a longer one might beat. */
  private Set<IndexCandidate> seeds() {
    List<IndexCandidate> guesses = new ArrayList<>();
    for (Table table : scope.tables()) {
      if (table.kind() == Table.Kind.TABLE && !time.isOver()) {
        keys.put(table.name(), IndexKeyFinder.of(scope, table));
        keysOf(table).forEach(terms -> guesses.add(new IndexCandidate(table, terms)));
      }
    }
    guesses.removeIf(IndexCandidate::exists);
    Set<IndexCandidate> seeds = new LinkedHashSet<>(used(guesses));
    for (QueryPlanLine line : QueryPlanLine.flatten(sandbox.plan(seeds)).toList()) {
      scope
          .tableOf(line)
          .filter(
              table ->
                  !line.equalities().isEmpty()
                      && table.columnNames().containsAll(line.equalities()))
          .map(
              table ->
                  new IndexCandidate(
                      table, line.equalities().stream().map(Dialect.SQLITE::spell).toList()))
          .ifPresent(seeds::add);
    }
    return seeds;
  }

  private void lengthen(List<IndexCandidate> chosen, int which) {
    double best = cost(chosen);
    for (boolean improved = true; improved; ) {
      improved = false;
      IndexCandidate winner = chosen.get(which);
      for (IndexCandidate longer : extensions(winner)) {
        chosen.set(which, longer);
        double cost = time.isOver() ? best : cost(chosen);
        if (cost < best && !sandbox.uses(longer, sandbox.plan(chosen)).isEmpty()) {
          best = cost;
          winner = longer;
          improved = true;
        }
      }
      chosen.set(which, winner);
    }
  }

  /**
   * Each key after or before it; last, all that the query reads, so that it need not visit the
   * table.
   */
  private List<IndexCandidate> extensions(IndexCandidate candidate) {
    Table table = candidate.table();
    List<IndexCandidate> longer = new ArrayList<>();
    keysOf(table).forEach(terms -> longer.add(candidate.then(terms)));
    keysOf(table)
        .forEach(terms -> longer.add(new IndexCandidate(table, terms).then(candidate.terms())));
    longer.add(
        candidate.then(scope.columnsRead(table).stream().map(Dialect.SQLITE::spell).toList()));
    return longer.stream()
        .filter(other -> !other.equals(candidate) && other.terms().size() <= MAX_TERMS)
        .distinct()
        .toList();
  }

  private List<List<String>> keysOf(Table table) {
    return keys.getOrDefault(table.name(), List.of());
  }

  private List<IndexCandidate> used(List<IndexCandidate> candidates) {
    List<QueryPlanLine> plan = sandbox.plan(candidates);
    return candidates.stream()
        .filter(candidate -> !sandbox.uses(candidate, plan).isEmpty())
        .toList();
  }

  /** A table that is small today may stand for one that is not. */
  private double cost(List<IndexCandidate> candidates) {
    return new CostEstimate(sandbox.plan(candidates), scope, sizes, CostEstimate.MANY_ROWS).total();
  }
}
