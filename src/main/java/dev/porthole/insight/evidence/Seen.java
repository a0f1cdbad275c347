package dev.porthole.insight.evidence;

import dev.porthole.database.Value;
import dev.porthole.insight.stored.Words;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Values that were found, in groups, the largest first.
 *
 * @param counted whether the numbers of rows are whole and are those of the query's own rows
 */
public record Seen(List<Group> groups, boolean counted) {
  public static final Seen NOTHING = new Seen(List.of(), false);

  /** Some rows, and the ends of their range. */
  public record Group(Value least, Value most, long rows) {}

  static Seen of(List<List<Value>> rows, boolean counted) {
    return new Seen(
        rows.stream().map(row -> new Group(row.get(0), row.get(1), row.get(2).asLong())).toList(),
        counted);
  }

  public boolean isEmpty() {
    return groups.isEmpty();
  }

  /** Both ends of every group. */
  public List<Value> values() {
    return groups.stream()
        .flatMap(group -> Stream.of(group.least(), group.most()))
        .distinct()
        .toList();
  }

  /** The groups in which either end passes a test. Where only one does, the rows go uncounted. */
  public Seen where(Predicate<Value> test) {
    List<Group> kept = new ArrayList<>();
    boolean whole = counted;
    for (Group group : groups) {
      List<Value> ends = Stream.of(group.least(), group.most()).filter(test).toList();
      whole &= ends.size() != 1;
      if (!ends.isEmpty()) {
        kept.add(new Group(ends.getFirst(), ends.getLast(), group.rows()));
      }
    }
    return new Seen(kept, whole);
  }

  /** Such as {@code 'a' (3 rows), 'b' (1 row)}, for groups of one value each. */
  public String each() {
    return Wording.some(
        groups.stream()
            .map(
                group ->
                    Words.of(group.least())
                        + (counted ? " (" + Wording.count(group.rows(), "row") + ")" : ""))
            .toList(),
        4);
  }

  /** Such as {@code such as 'a' (4 rows)}, counting every group. */
  public String suchAs() {
    return "such as " + Words.of(groups.getFirst().least()) + count();
  }

  /** Such as {@code " (4 rows)"}, or nothing where that is not known. */
  public String count() {
    return counted
        ? " (" + Wording.count(groups.stream().mapToLong(Group::rows).sum(), "row") + ")"
        : "";
  }
}
