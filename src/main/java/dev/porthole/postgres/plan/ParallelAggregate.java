package dev.porthole.postgres.plan;

import dev.porthole.database.Failure;
import dev.porthole.database.Rows;
import dev.porthole.postgres.guard.Cursor;
import dev.porthole.postgres.guard.Guard;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Runs a large aggregate with the server's parallel workers. A statement that is fetched in batches
 * never gets them, so one whose result is expected to be small is fetched whole.
 */
public final class ParallelAggregate {
  private static final int MAX_EXPECTED_ROWS = 5_000;

  /** Where the estimate was this far off, the statement runs again in batches. */
  private static final int MAX_ROWS = 20_000;

  private static final Pattern AGGREGATES =
      Pattern.compile("group|distinct|count|sum|avg|min|max|stddev.*|var_.*|variance|corr|bool_.*");

  /** The rows were too wide for one fetch, which cost the connection. The work must start again. */
  public static final class ResultOverflow extends RuntimeException {}

  private ParallelAggregate() {}

  /** Empty where workers would not help, or the result may be large. */
  public static Optional<Rows> run(Transaction transaction, Guard guard, Guard.Admitted admitted) {
    if (transaction.isInSlice() || !mayGain(admitted.statement())) {
      return Optional.empty();
    }
    PlanNode root = parallelPlan(guard, admitted).orElse(null);
    if (root == null) {
      return Optional.empty();
    }
    Cursor rows;
    try {
      rows = guard.openWhole("SELECT * FROM (", admitted, ") whole LIMIT " + (MAX_ROWS + 1));
    } catch (Failure e) {
      throw e.kind() == Failure.Kind.TOO_LARGE && transaction.isLost() ? new ResultOverflow() : e;
    }
    if (rows.received() <= MAX_ROWS) {
      if (root.tree().anyMatch(ParallelAggregate::hashesGatheredRows)) {
        rows.noteIfReadInPart(
            "Parallel workers give groups in any order, so offset needs an ORDER BY with no ties.");
      }
      return Optional.of(rows);
    }
    rows.close();
    return Optional.empty();
  }

  private static boolean hashesGatheredRows(PlanNode node) {
    return Set.of("Hashed", "Mixed").contains(node.text("Strategy"))
        && node.tree().anyMatch(PlanNode::isAggregatedGather);
  }

  private static Optional<PlanNode> parallelPlan(Guard guard, Guard.Admitted admitted) {
    try {
      return Optional.of(PlanNode.of(prefix -> guard.open(prefix, admitted, "").all()))
          .filter(root -> root.rows() <= MAX_EXPECTED_ROWS)
          .filter(root -> root.tree().anyMatch(PlanNode::isAggregatedGather));
    } catch (Failure e) {
      if (e.kind() == Failure.Kind.TOO_LARGE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** What string_agg and its kin collect can be large, and workers would shuffle it. */
  private static boolean mayGain(Statement statement) {
    List<String> words = statement.tokens().stream().map(Token::keyword).toList();
    return !statement.isExplain()
        && !statement.verb().equals("show")
        && words.stream().anyMatch(AGGREGATES.asMatchPredicate())
        && words.stream().noneMatch(word -> word.endsWith("agg"));
  }
}
