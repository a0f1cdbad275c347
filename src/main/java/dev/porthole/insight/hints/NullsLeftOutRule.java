package dev.porthole.insight.hints;

import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Spelling;
import java.util.Optional;

/** A filter by {@code <>}, NOT IN or NOT LIKE, which rows with NULL do not pass either. */
record NullsLeftOutRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    Term condition = site.term();
    if (site.block().filters().stream().noneMatch(filter -> isPartOf(filter, condition))) {
      return Optional.empty();
    }
    return exclusion(condition).flatMap(subject -> leftOut(site, subject));
  }

  private static boolean isPartOf(Term filter, Term condition) {
    return filter.equals(condition)
        || (filter.is("and", "or")
            && filter.parts().stream().anyMatch(part -> isPartOf(part, condition)));
  }

  /** The column that a condition excludes some values of. IS NOT takes NULL for a value. */
  private static Optional<Term> exclusion(Term condition) {
    Term test = condition.is("not") ? condition.parts().getFirst() : condition;
    return Comparison.in(test).stream()
        .filter(
            comparison -> !comparison.isRange() && comparison.isNegated() != condition.is("not"))
        .filter(
            comparison ->
                !test.sql().contains(" DISTINCT FROM ")
                    && comparison.others().stream().allMatch(NullsLeftOutRule::isValue))
        .map(Comparison::subject)
        .findFirst();
  }

  /** Whoever excludes '' or 0 wants rows that have a value. */
  private static boolean isValue(Term term) {
    return term instanceof Term.Constant constant
        && !Spelling.isPlaceholder(constant.value().asText())
        && Numeral.meant(constant.value()).orElse(1) != 0;
  }

  private Optional<HintContext.Note> leftOut(Site site, Term subject) {
    boolean padded =
        subject.fields().stream().anyMatch(field -> site.block().isOptional(field.relation()));
    if (!padded && subject.origin().filter(origin -> origin.column().notNull()).isPresent()) {
      return Optional.empty();
    }
    // An outer join's NULLs are not stored, so the term must not pass for its column.
    Site rows =
        site.at(padded ? subject.writtenAs(subject.sql()) : subject)
            .without(guard -> exclusion(guard).filter(subject::sharesColumnWith).isPresent());
    Seen seen = context.find(rows, term -> term + " IS NULL");
    return seen.isEmpty()
        ? Optional.empty()
        : context.note(
            "null",
            subject,
            "%sNULL%s, which %s leaves out too. To keep those, add OR %s IS NULL"
                .formatted(
                    context.holds(subject),
                    seen.count(),
                    context.written(site.term()),
                    context.written(subject)));
  }
}
