package dev.porthole.insight.hints;

import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import java.util.Optional;

/** A sum or an average that takes one row's value several times because of a join. */
record RepeatedSumRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    Term call = site.term();
    if (!call.is("sum", "total", "avg") || call.parts().getFirst().is("distinct")) {
      return Optional.empty();
    }
    return site.parts().getFirst().results().stream()
        // A sum of conditions counts joined rows, as count(*) does, and is usually meant to.
        .filter(
            summed ->
                Comparison.in(summed.term()).isEmpty()
                    && !summed.term().is("and", "or", "not", "is null", "is not null"))
        .flatMap(summed -> JoinFanOut.of(context, summed).stream())
        .findFirst()
        .map(
            found ->
                found.note(
                    "%s takes %s%s. If each should count once, aggregate %s before the join, or use EXISTS"
                        .formatted(
                            context.written(call),
                            found.words(),
                            found.evidence(),
                            found.partner())));
  }
}
