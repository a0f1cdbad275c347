package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.sql.TypeFamily;
import java.util.List;

/** Knows a look-up by key, for which finding nothing is an ordinary answer. */
final class KeyLookup {
  /** A shorter column without repeats may be a list of categories. */
  private static final int MIN_NAMES = 13;

  private KeyLookup() {}

  /**
   * Whether a condition picks rows by values that identify one thing, in the form that they are
   * stored in.
   */
  static boolean is(HintContext context, Term condition) {
    if (condition.is("or", "and")) {
      return condition.parts().stream().allMatch(part -> is(context, part));
    }
    return Comparison.in(condition).stream().anyMatch(comparison -> is(context, comparison));
  }

  static boolean is(HintContext context, Comparison comparison) {
    if (!(comparison.subject().inside("lower", "upper", "trim").origin().orElse(null)
            instanceof Term.Origin origin)
        || comparison.isNegated()
        || !comparison.others().stream()
            .allMatch(other -> other.fields().isEmpty() && !(other instanceof Term.Subquery))) {
      return false;
    }
    Column column = origin.column();
    boolean unique = Declared.unique(origin.table(), List.of(column.name()));
    boolean named = Declared.asIdentifier(column);
    boolean keyed = unique || named || !Declared.references(origin.table(), column).isEmpty();
    if (comparison.texts().stream().allMatch(Numeral::isPlain)) {
      return keyed && (!comparison.isRange() || unique);
    }
    List<Value> first = context.witnesses().peek(origin);
    if (comparison.isRange()
        || (!first.isEmpty()
            && first.stream().allMatch(value -> Numeral.isPlain(value.asText())))) {
      return false;
    }
    if (unique || column.family() == TypeFamily.UUID) {
      return true;
    }
    return context.witnesses().repeats(origin)
        ? keyed
            && (context.witnesses().categories(origin).size() >= MIN_NAMES
                || context.witnesses().categories(origin).isEmpty())
        : named || (first.size() >= MIN_NAMES && Notation.of(first.getFirst()).isEmpty());
  }
}
