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
final class Advisor {
  /** Every index slows the owner's writes, so they must halve the effort or remove a slow step. */
  private static final double WORTH_OFFERING = 0.5;

  /** Without any one of them, the effort must grow by this factor. */
  private static final double WORTH_KEEPING = 1.2;

  private static final int MOST_TERMS = 5;

  private final Trial trial;
  private final Scope scope;
  private final Sizes sizes;
  private final Deadline time;
  private final Map<String, List<List<String>>> keys = new HashMap<>();

  /** Once the time is up, it makes do with what it has. */
  Advisor(Trial trial, Scope scope, Sizes sizes, Deadline time) {
    this.trial = trial;
    this.scope = scope;
    this.sizes = sizes;
    this.time = time;
  }

  List<Candidate> search() {
    List<Line> plan = trial.plan(List.of());
    Effort before = new Effort(plan, scope, sizes, Effort.MANY_ROWS);
    if (before.slow().isEmpty() && Line.flatten(plan).noneMatch(Line::sorts)) {
      return List.of();
    }
    List<Candidate> chosen = new ArrayList<>(seeds());
    for (int i = 0; i < chosen.size(); i++) {
      lengthen(chosen, i);
    }
    chosen.removeIf(Candidate::exists);
    List<Candidate> kept = used(chosen.stream().distinct().toList());
    for (Candidate candidate : kept.reversed()) {
      List<Candidate> without = kept.stream().filter(other -> !other.equals(candidate)).toList();
      if (effort(without) < effort(kept) * WORTH_KEEPING) {
        kept = without;
      }
    }
    Effort after = new Effort(trial.plan(kept), scope, sizes, Effort.MANY_ROWS);
    return after.total() <= before.total() * WORTH_OFFERING
            || after.slow().size() < before.slow().size()
        ? used(kept)
        : List.of();
  }

  /** The guesses that the planner takes, and the existing indexes that a longer one might beat. */
  private Set<Candidate> seeds() {
    List<Candidate> guesses = new ArrayList<>();
    for (Table table : scope.tables()) {
      if (table.kind() == Table.Kind.TABLE && !time.isOver()) {
        keys.put(table.name(), Keys.of(scope, table));
        keysOf(table).forEach(terms -> guesses.add(new Candidate(table, terms)));
      }
    }
    guesses.removeIf(Candidate::exists);
    Set<Candidate> seeds = new LinkedHashSet<>(used(guesses));
    for (Line line : Line.flatten(trial.plan(seeds)).toList()) {
      scope
          .tableOf(line)
          .filter(
              table ->
                  !line.equalities().isEmpty()
                      && table.columnNames().containsAll(line.equalities()))
          .map(
              table ->
                  new Candidate(
                      table, line.equalities().stream().map(Dialect.SQLITE::spell).toList()))
          .ifPresent(seeds::add);
    }
    return seeds;
  }

  private void lengthen(List<Candidate> chosen, int which) {
    double best = effort(chosen);
    for (boolean improved = true; improved; ) {
      improved = false;
      Candidate winner = chosen.get(which);
      for (Candidate longer : extensions(winner)) {
        chosen.set(which, longer);
        double effort = time.isOver() ? best : effort(chosen);
        if (effort < best && !trial.uses(longer, trial.plan(chosen)).isEmpty()) {
          best = effort;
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
  private List<Candidate> extensions(Candidate candidate) {
    Table table = candidate.table();
    List<Candidate> longer = new ArrayList<>();
    keysOf(table).forEach(terms -> longer.add(candidate.then(terms)));
    keysOf(table).forEach(terms -> longer.add(new Candidate(table, terms).then(candidate.terms())));
    longer.add(
        candidate.then(scope.columnsRead(table).stream().map(Dialect.SQLITE::spell).toList()));
    return longer.stream()
        .filter(other -> !other.equals(candidate) && other.terms().size() <= MOST_TERMS)
        .distinct()
        .toList();
  }

  private List<List<String>> keysOf(Table table) {
    return keys.getOrDefault(table.name(), List.of());
  }

  private List<Candidate> used(List<Candidate> candidates) {
    List<Line> plan = trial.plan(candidates);
    return candidates.stream().filter(candidate -> !trial.uses(candidate, plan).isEmpty()).toList();
  }

  /** A table that is small today may stand for one that is not. */
  private double effort(List<Candidate> candidates) {
    return new Effort(trial.plan(candidates), scope, sizes, Effort.MANY_ROWS).total();
  }
}
