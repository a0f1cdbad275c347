package dev.porthole.postgres.plan;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Plan;
import dev.porthole.postgres.guard.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tries indexes with HypoPG, which lets the planner see one that is not built. */
final class HypotheticalIndexAdvisor {
  private static final int MAX_ADVISED = 3;
  private static final Duration MAX_TIME = Duration.ofSeconds(3);

  /** An index must bring the estimated cost down to this share of what it was. */
  private static final double WORTHWHILE = 0.7;

  /** A later, wider, candidate must be this much better than an earlier one. */
  private static final double CLEARLY_BETTER = 0.8;

  private record IndexTrial(String createIndex, String step, double cost) {}

  private final Transaction transaction;
  private final Supplier<PlanNode> plan;
  private final List<String> notes = new ArrayList<>();
  private final List<Plan.Advice> advice = new ArrayList<>();

  HypotheticalIndexAdvisor(Transaction transaction, Supplier<PlanNode> plan) {
    this.transaction = transaction;
    this.plan = plan;
  }

  List<String> notes() {
    return notes;
  }

  /**
   * The best candidate, then the best on top of that, while they help. Empty if none can be tried.
   */
  Optional<List<Plan.Advice>> advise(List<String> candidates, PlanNode root) {
    if (candidates.isEmpty()) {
      return Optional.of(advice);
    }
    List<List<Value>> installed =
        transaction.select(
            "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'hypopg'");
    if (installed.isEmpty()) {
      notes.add("With the HypoPG extension in this database, indexes are tried on the planner.");
      return Optional.empty();
    }
    String schema = installed.getFirst().getFirst().asText();
    transaction.onClose("SELECT " + schema + ".hypopg_reset()");
    Duration slice = transaction.deadline().share(2, MAX_TIME);
    try {
      if (transaction.within(slice, () -> choose(schema, candidates, root.cost())).isEmpty()) {
        notes.add("There was no time to try every index.");
      } else if (advice.isEmpty()) {
        notes.add("No index that was tried helps much.");
      }
    } catch (Failure e) {
      transaction.deadline().check();
      notes.add("HypoPG could not try indexes: " + e.reason());
      return Optional.empty();
    }
    return Optional.of(advice);
  }

  private List<Plan.Advice> choose(String schema, List<String> candidates, double original) {
    for (double cost = original; advice.size() < MAX_ADVISED; ) {
      IndexTrial best = null;
      for (String candidate : candidates) {
        IndexTrial trial = attempt(schema, candidate);
        if (trial != null
            && trial.cost() < (best == null ? cost * WORTHWHILE : best.cost() * CLEARLY_BETTER)) {
          best = trial;
        }
      }
      if (best == null) {
        break;
      }
      advice.add(
          new Plan.Advice(
              best.createIndex(),
              String.format(
                  Locale.ROOT,
                  "%s; the estimated cost falls from %,.0f to %,.0f",
                  best.step(),
                  cost,
                  best.cost())));
      create(schema, best.createIndex());
      cost = best.cost();
    }
    return advice;
  }

  /** Null unless the planner uses the index. */
  private @Nullable IndexTrial attempt(String schema, String createIndex) {
    String id;
    try {
      id = create(schema, createIndex);
    } catch (Failure e) {
      // Some types, such as json, have no order to index.
      if (e.kind() == Failure.Kind.SQL_ERROR) {
        return null;
      }
      throw e;
    }
    PlanNode root = plan.get();
    transaction.select("SELECT " + schema + ".hypopg_drop_index($1)", id);
    return root.tree()
        .filter(node -> node.text("Index Name").startsWith("<" + id + ">"))
        .findFirst()
        .map(node -> new IndexTrial(createIndex, node.type(), root.cost()))
        .orElse(null);
  }

  private String create(String schema, String createIndex) {
    return transaction
        .value("SELECT indexrelid FROM " + schema + ".hypopg_create_index($1)", createIndex)
        .asText();
  }
}
