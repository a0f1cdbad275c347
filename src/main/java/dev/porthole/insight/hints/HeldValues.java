package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Fragment;
import java.util.List;
import java.util.Optional;

/**
 * What a term holds in some rows, for a note that says what a query could have asked for.
 *
 * @param values the commonest first; a few more than are shown
 * @param rows how many rows were read
 * @param whole whether those were all the rows
 */
record HeldValues(List<Value> values, long rows, boolean whole, Value least, Value most) {
  private static final int MAX_LISTED = 8;
  private static final int MAX_ROWS = 10_000;
  private static final int EXAMPLES = 3;

  /** Among the rows of {@code FROM ... WHERE ...}. Empty where there are none, or it is masked. */
  static Optional<HeldValues> of(HintContext context, Block block, Term term, String clauses) {
    String select =
        """
        SELECT v, %s, first_value(v) OVER (ORDER BY v IS NULL, v), first_value(v) OVER (ORDER BY v IS NULL, v DESC)
        FROM (SELECT %s AS v %s LIMIT %s) AS t GROUP BY v ORDER BY count(*) DESC, v LIMIT %s\
        """
            .formatted(
                context.sql(Fragment.CAST_INTEGER, "sum(count(*)) OVER ()"),
                term.sql(),
                clauses,
                MAX_ROWS,
                MAX_LISTED + 1);
    if (term.isMasked()) {
      return Optional.empty();
    }
    Optional<List<List<Value>>> exact = context.witnesses().briefly(block, select);
    return exact
        .or(() -> context.witnesses().ofSamples(block, select))
        .filter(groups -> !groups.isEmpty())
        .map(groups -> of(groups, exact.isPresent()));
  }

  private static HeldValues of(List<List<Value>> groups, boolean exact) {
    List<Value> first = groups.getFirst();
    long rows = first.get(1).asLong();
    return new HeldValues(
        groups.stream().map(List::getFirst).toList(),
        rows,
        exact && rows < MAX_ROWS,
        first.get(2),
        first.get(3));
  }

  boolean isFew() {
    return values.size() <= MAX_LISTED;
  }

  boolean areNumbers() {
    return Numeral.meant(least).isPresent() && Numeral.meant(most).isPresent();
  }

  /** Such as {@code only 'F', 'M'}, {@code 1 to 58} or {@code values such as 'a', 'b', 'c'}. */
  String words() {
    if (isFew()) {
      return (whole ? "only " : "") + listed(values);
    }
    if (Numeral.isNumber(most) || Notation.ISO.describes(most)) {
      return whole
          ? Words.of(least) + " to " + Words.of(most)
          : "values such as " + listed(List.of(least, most));
    }
    return "values such as "
        + listed(
            values.stream().filter(value -> value != Value.Null.NULL).limit(EXAMPLES).toList());
  }

  private static String listed(List<Value> values) {
    return values.stream().map(value -> Words.of(value, 40)).collect(joining(", "));
  }
}
