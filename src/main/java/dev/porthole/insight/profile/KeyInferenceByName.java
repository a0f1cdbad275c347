package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Declared;
import dev.porthole.sql.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Finds the keys that a column is named after, and whose values it holds. */
record KeyInferenceByName(List<CandidateKey> keys, OrphanCheck checks) {
  private static final int MAX_TRIED = 4;

  /** Keys that fit equally well, and the orphans by the first. */
  record InferredKeys(List<CandidateKey> keys, OrphanCheck.OrphanCount count) {
    String label(Dialect dialect) {
      return keys.stream().map(key -> key.label(dialect)).collect(joining(" or "));
    }
  }

  /**
   * The closest name wins, then the fewest orphans.
   *
   * @param rows SQL for the rows to check
   */
  Optional<InferredKeys> of(Table table, Column column, Supplier<String> rows) {
    ReferringName name = new ReferringName(table, column);
    Map<Integer, List<CandidateKey>> byLikeness = new TreeMap<>(Comparator.reverseOrder());
    for (CandidateKey key : keys) {
      int likeness = key.likeness(name);
      if (likeness > 0 && Declared.comparable(column, key.column(), checks.dialect())) {
        byLikeness.computeIfAbsent(likeness, _ -> new ArrayList<>()).add(key);
      }
    }
    // Among too many rivals, those that are not tried might fit as well.
    return byLikeness.entrySet().stream()
        .takeWhile(rivals -> rivals.getValue().size() <= MAX_TRIED)
        .flatMap(
            rivals ->
                best(rivals.getValue(), column, rows.get(), rivals.getKey() > 2 ? 0.5 : 0.9)
                    .stream())
        .findFirst();
  }

  private Optional<InferredKeys> best(
      List<CandidateKey> rivals, Column column, String rows, double share) {
    InferredKeys best = null;
    for (CandidateKey key : rivals) {
      if (checks.of(rows, column, key).orElse(null) instanceof OrphanCheck.OrphanCount count
          && count.matches(share)) {
        if (best == null || count.orphans() < best.count().orphans()) {
          best = new InferredKeys(new ArrayList<>(), count);
        }
        if (count.orphans() == best.count().orphans()) {
          best.keys().add(key);
        }
      }
    }
    return Optional.ofNullable(best);
  }
}
