package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Relation;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Words;
import dev.porthole.text.Wording;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The condition of a join or of WHERE that removes a block's last rows.
 *
 * @param site the condition, on the rows that are left before it
 * @param sampled whether only a sample showed that
 */
record EmptyingCondition(HintContext context, Site site, boolean sampled) {
  /** The last condition of a join without which there would be rows. */
  static Optional<EmptyingCondition> ofJoins(HintContext context, Block block) {
    return block.links().reversed().stream()
        .filter(link -> !link.marker().isEmpty())
        .map(link -> new Site(block, link.condition(), List.of(), block.fromWithout(link)))
        .filter(before -> context.hasRows(before).orElse(false))
        .findFirst()
        .map(before -> new EmptyingCondition(context, before, false));
  }

  /**
   * The first filter that leaves no row. Joins and keys are applied first, since the other
   * conditions are meant to narrow their rows.
   *
   * @param isEmpty whether the block is known to have no rows
   */
  static Optional<EmptyingCondition> ofFilters(HintContext context, Block block, boolean isEmpty) {
    List<Term> ordered =
        block.filters().stream()
            .sorted(
                Comparator.comparing((Term filter) -> Equijoin.of(block, filter).isEmpty())
                    .thenComparing(filter -> !KeyLookup.is(context, filter)))
            .toList();
    for (int i = 0; i < ordered.size(); i++) {
      Site before = new Site(block, ordered.get(i), ordered.subList(0, i), block.from());
      Site after = before.guardedBy(List.of(before.term()));
      Optional<Boolean> left =
          isEmpty && i == ordered.size() - 1 ? Optional.of(false) : context.hasRows(after);
      if (left.isEmpty() && context.hasRowsInSample(block, after.rows()).orElse(true)) {
        continue;
      }
      if (!left.orElse(false)) {
        return Optional.of(new EmptyingCondition(context, before, left.isEmpty()));
      }
    }
    return Optional.empty();
  }

  /** A search for rows that lack a partner is a check, which passes by finding none. */
  boolean seeksUnmatchedRows() {
    Term condition = site.term();
    return (condition.is("not", "not in") && !condition.subqueries().isEmpty())
        || (condition.is("is null")
            && condition.fields().stream()
                .anyMatch(field -> site.block().isOptional(field.relation())));
  }

  /** Says what it removes, and what those rows hold. */
  Optional<String> words() {
    Term condition = site.term();
    if (KeyLookup.is(context, condition)) {
      return lostKey();
    }
    String removes =
        (sampled ? "In a sample, " : "") + context.written(condition) + " removes the last ";
    Optional<Term> subject =
        Comparison.in(condition).stream()
            .map(Comparison::subject)
            .findFirst()
            .or(() -> condition.fields().stream().findFirst());
    if (!(subject
            .flatMap(term -> HeldValues.of(context, site.block(), term, site.rows()))
            .orElse(null)
        instanceof HeldValues held)) {
      return Optional.of(removes + "rows").filter(_ -> !sampled && !condition.isMasked());
    }
    String rows =
        !held.whole() ? "rows" : held.rows() == 1 ? "row" : Wording.count(held.rows(), "row");
    String others =
        condition.subqueries().stream()
            .limit(1)
            .flatMap(inner -> valuesOf(inner).stream())
            .map(values -> "; the subquery gives " + values.words())
            .collect(joining());
    return Optional.of(
        removes
            + rows
            + ", in which "
            + context.holds(subject.orElseThrow())
            + held.words()
            + others);
  }

  private Optional<HeldValues> valuesOf(Block inner) {
    if (!inner.isSelfContained()
        || inner.outputs().size() != 1
        || inner.use() == Block.Use.EXISTS) {
      return Optional.empty();
    }
    Term output = inner.outputs().getFirst().term();
    String rows =
        "FROM (SELECT %s AS w %s) AS s"
            .formatted(output.sql(), inner.source() + inner.limitClauses());
    return HeldValues.of(context, inner, output.writtenAs("w"), rows);
  }

  /** A key that is not there needs no note, unlike a name that is there and joins nothing. */
  private Optional<String> lostKey() {
    Term condition = site.term();
    Relation own = condition.fields().getFirst().relation();
    boolean isStored =
        !sampled
            && site.block().relations().size() > 1
            && condition.contains(term -> term instanceof Term.Constant(String _, Value.Text _))
            && condition.fields().stream().allMatch(field -> field.relation().equals(own))
            && context
                .hasRows(site.block(), "FROM " + own.item() + " WHERE " + condition.sql())
                .orElse(false);
    return isStored
        ? Optional.of(
            Words.visible(own.name())
                + " has a row with "
                + context.written(condition)
                + ", but the joins and other conditions leave it out")
        : Optional.empty();
  }
}
