package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.change.Written;
import dev.porthole.database.change.Written.Operation;
import dev.porthole.database.change.Written.RowChange;
import dev.porthole.sqlite.write.rows.Layout;
import dev.porthole.sqlite.write.rows.Row;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How many rows of one table a change inserted, updated and deleted, and the first few of each. */
public final class Tally {
  private static final int MAX_EXAMPLES_PER_KIND = 5;

  /** A row whose final state is not known yet. */
  private record PendingExample(Operation operation, Optional<Row> before, Row key) {}

  private final Layout layout;
  private final int maxChars;
  private final Map<Operation, Long> counts = new EnumMap<>(Operation.class);
  private final List<PendingExample> pending = new ArrayList<>();
  private final Map<Operation, List<RowChange>> examples = new LinkedHashMap<>();

  private final AtomicLong rowsSoFar = new AtomicLong();

  Tally(Layout layout, int maxChars) {
    this.layout = layout;
    this.maxChars = maxChars;
  }

  /** Counts a row, given as it was before the write and by its key now. */
  void add(Operation operation, Optional<Row> before, Row key) {
    rowsSoFar.incrementAndGet();
    if (counts.merge(operation, 1L, Long::sum) <= MAX_EXAMPLES_PER_KIND
        && (operation == Operation.INSERT || before.isPresent())) {
      pending.add(new PendingExample(operation, before, key));
    }
  }

  void addUnseenDeletes(long count) {
    if (count != 0) {
      counts.merge(Operation.DELETE, count, Long::sum);
    }
  }

  /** Looks up what became of the rows. One that changed twice is shown once, as it ends up. */
  void complete(Function<Row, Optional<Row>> read) {
    Set<Row> befores = new HashSet<>();
    Set<Row> afters = new HashSet<>();
    for (PendingExample row : pending) {
      boolean deleted = row.operation() == Operation.DELETE;
      Optional<Row> after = deleted ? Optional.empty() : read.apply(row.key());
      if ((deleted || after.filter(afters::add).isPresent())
          && row.before().map(befores::add).orElse(true)) {
        examples
            .computeIfAbsent(row.operation(), _ -> new ArrayList<>())
            .add(new RowChange(layout.name(), row.operation(), show(row.before()), show(after)));
      }
    }
  }

  private @Nullable Map<String, Value> show(Optional<Row> row) {
    return row.map(found -> layout.show(found, maxChars)).orElse(null);
  }

  long rowsSoFar() {
    return rowsSoFar.get();
  }

  long growth() {
    return counts.getOrDefault(Operation.INSERT, 0L) - counts.getOrDefault(Operation.DELETE, 0L);
  }

  public static long total(List<Tally> tallies) {
    return tallies.stream()
        .flatMap(tally -> tally.counts.values().stream())
        .mapToLong(Long::longValue)
        .sum();
  }

  /** A few rows, shared out so that a long cascade cannot crowd out the rest. */
  public static List<RowChange> examples(List<Tally> tallies) {
    return Written.examples(
        tallies.stream().flatMap(tally -> tally.examples.values().stream()).toList());
  }

  /** Such as {@code people: 1 deleted; pets: 2 deleted.} */
  public static String summary(List<Tally> tallies) {
    return tallies.stream()
        .filter(tally -> !tally.counts.isEmpty())
        .map(Tally::summary)
        .collect(joining("; ", "", "."));
  }

  private String summary() {
    return counts.entrySet().stream()
        .map(
            count ->
                count.getValue()
                    + switch (count.getKey()) {
                      case INSERT -> " inserted";
                      case UPDATE -> " updated";
                      case DELETE -> " deleted";
                    })
        .collect(joining(", ", layout.name() + ": ", ""));
  }
}
