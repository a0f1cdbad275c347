package dev.porthole.insight.profile;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.evidence.Memory;
import dev.porthole.insight.evidence.TimeBudget;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * What the data adds to a schema, for as many tables as a short time allows. One serves many calls,
 * and a repeated call goes on where the last one stopped.
 */
public final class SchemaMarks {
  /** A call may then finish the row or the column that it is on within 50 ms. */
  private static final Duration BUDGET = Duration.ofMillis(40);

  /** On a busy machine the budget's work takes longer, but at most so many times as long. */
  private static final int OVERRUN = 8;

  /** The first call also loads this code, and runs it uncompiled. */
  private static final int COLD_BUDGETS = 3;

  /** One slow table must leave time for the others. */
  private static final double TABLE_SHARE = 0.6;

  private final Duration budget;
  private final Memory<Map<String, Map<String, String>>> known = new Memory<>(20);
  private final AtomicBoolean cold = new AtomicBoolean(true);

  public SchemaMarks() {
    this(BUDGET);
  }

  SchemaMarks(Duration budget) {
    this.budget = budget;
  }

  /**
   * For each table that was examined, the words to add to its columns, by their names.
   *
   * @param all the tables that an undeclared join may lead to
   */
  public Map<String, Map<String, String>> of(
      Session session, List<Table> all, List<Table> tables, List<RowCount> counts, Deadline call) {
    Map<String, Map<String, String>> marks =
        new HashMap<>(known.recall(session, all).orElse(Map.of()));
    List<Integer> waiting =
        IntStream.range(0, tables.size())
            .filter(i -> !marks.containsKey(tables.get(i).name()))
            .boxed()
            .toList();
    if (waiting.isEmpty()) {
      return marks;
    }
    Duration allowed = budget.multipliedBy(cold.getAndSet(false) ? COLD_BUDGETS : 1);
    Deadline atLatest = new Deadline(call.share(4, allowed.multipliedBy(OVERRUN)));
    TimeBudget time = new TimeBudget(session, allowed, atLatest);
    List<CandidateKey> keys = all.stream().flatMap(CandidateKey::of).toList();
    for (int i : waiting) {
      Table table = tables.get(i);
      RowCount count = counts.get(i);
      if (!isReadable(table, count)) {
        marks.put(table.name(), Map.of());
        continue;
      }
      OrphanCheck checks = new OrphanCheck(session, atLatest);
      TableMarks glance =
          new TableMarks(session, table, count, new KeyInferenceByName(keys, checks));
      try {
        time.spend(TABLE_SHARE, glance::read)
            .filter(_ -> !checks.isUnfinished())
            .ifPresent(found -> marks.put(table.name(), found));
      } catch (Failure e) {
        call.check();
        marks.put(table.name(), Map.of());
      }
    }
    known.keep(session, all, Map.copyOf(marks));
    return marks;
  }

  /** A view or a foreign table may be slow to read, and says nothing that its sources do not. */
  private static boolean isReadable(Table table, RowCount count) {
    return (table.kind() == Table.Kind.TABLE || table.kind() == Table.Kind.MATERIALIZED_VIEW)
        && table.problem().isEmpty()
        && !count.equals(RowCount.exactly(0))
        && count.accuracy() != RowCount.Accuracy.UNREADABLE;
  }
}
