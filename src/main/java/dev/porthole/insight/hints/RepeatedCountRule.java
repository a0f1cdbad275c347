package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Optional;

/** A count of a column whose row a join repeats. */
record RepeatedCountRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    if (!site.term().is("count")
        || !(site.term().parts().getFirst() instanceof Term.Field field)
        || field.isMasked()
        || context.shape().callersOf(site.term()).anyMatch(call -> call.is("over"))) {
      return Optional.empty();
    }
    // With one row to a group, the count is of that row's partners, and can mean nothing else.
    String counts =
        "SELECT count(%1$s), count(DISTINCT %1$s) %2$s HAVING count(DISTINCT %1$s) BETWEEN 2 AND count(%1$s) - 1 LIMIT 1"
            .formatted(field.sql(), site.rows() + site.block().groupBy());
    return JoinFanOut.of(context, site.at(field))
        .flatMap(
            found -> {
              Optional<String> evidence =
                  context
                      .witnesses()
                      .exactly(site, counts)
                      .map(rows -> rows.stream().findFirst().map(this::evidence))
                      .orElseGet(
                          () ->
                              Optional.of(found.evidence())
                                  .filter(_ -> site.block().groups().isEmpty()));
              return evidence.map(
                  words ->
                      found.note(
                          "%s counts %s%s. If each should count once, count its key with DISTINCT"
                              .formatted(context.written(site.term()), found.words(), words)));
            });
  }

  private String evidence(List<Value> counts) {
    return " (%s for %s)"
        .formatted(
            Wording.count(counts.getFirst().asLong()),
            Wording.count(counts.getLast().asLong(), "different value"));
  }
}
