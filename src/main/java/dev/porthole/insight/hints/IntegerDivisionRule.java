package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import java.util.List;
import java.util.Optional;

/** A division of whole numbers that drops a fraction. */
record IntegerDivisionRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    Term division = site.term();
    if (!division.is("/")
        || !context.has(Trait.INTEGER_DIVISION)
        || division.isMasked()
        || isFractional(division)
        || isMeant(division)) {
      return Optional.empty();
    }
    Block block = site.block();
    if (!division.fields().stream().allMatch(field -> block.relations().contains(field.relation()))
        || (division.spansRows() && !block.isSelfContained())) {
      return Optional.empty();
    }
    Term dividend = division.parts().getFirst();
    Term divisor = division.parts().getLast();
    String select =
        "SELECT a, b, a / nullif(b, 0) FROM (SELECT %s AS a, %s AS b %s LIMIT 1000) AS t WHERE a / nullif(b, 0) <> a * 1.0 / nullif(b, 0) LIMIT 1"
            .formatted(
                dividend.sql(), divisor.sql(), division.spansRows() ? block.source() : site.rows());
    Optional<List<List<Value>>> exact = context.witnesses().briefly(block, select);
    return exact
        .or(() -> context.witnesses().ofSamples(block, select))
        .flatMap(rows -> rows.stream().findFirst())
        .filter(row -> row.getLast() instanceof Value.Int)
        .flatMap(
            row -> {
              // The totals of a sample are not the query's.
              String example =
                  exact.isEmpty() && division.spansRows()
                      ? ""
                      : " (%s / %s gives %s)".formatted(row.stream().map(Words::of).toArray());
              return context.note(
                  "division",
                  division,
                  "%s divides whole numbers, and drops the fraction%s. Multiply by 1.0 before dividing"
                      .formatted(context.written(division), example));
            });
  }

  /** Spares the probe where the query itself shows a fraction on one side. */
  private static boolean isFractional(Term term) {
    return term instanceof Term.Constant(String _, Value.Real _)
        || term.is("avg", "total", "julianday")
        || (term.is("*", "/", "+", "-")
            && term.parts().stream().anyMatch(IntegerDivisionRule::isFractional));
  }

  /** Buckets, units of time and explicit rounding down divide by a constant to lose the rest. */
  private boolean isMeant(Term division) {
    if (!(division.parts().getLast() instanceof Term.Constant divisor)) {
      return false;
    }
    boolean ofTime =
        Notation.dividedBy(divisor.value()).isPresent()
            && division.sources().stream().anyMatch(origin -> Declared.asTime(origin.column()));
    return ofTime
        || isRounded(division, divisor)
        || context.shape().sites().stream()
            .map(Site::term)
            .anyMatch(term -> term.is("%") && term.sharesColumnWith(division));
  }

  private boolean isRounded(Term term, Term.Constant divisor) {
    return context
        .shape()
        .callersOf(term)
        .anyMatch(
            call ->
                DateFunctionRule.isOne(call)
                    || call.is("group", "floor", "trunc", "%")
                    || (call.is("cast number")
                        && Names.fold(call.sql()).matches("(?s).*int\\w*\\)?"))
                    || (call.is("*")
                        && call.parts().stream().anyMatch(part -> part.sql().equals(divisor.sql())))
                    || (call.is("+", "-", "*") && isRounded(call, divisor)));
  }
}
