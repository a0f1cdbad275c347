package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import java.util.Optional;

/** A cast to a date type that the engine lacks, which keeps only the leading number. */
record DateCastRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    Term cast = site.term();
    if (!cast.is("cast time") || !context.has(Trait.TEXT_DATE_FUNCTIONS)) {
      return Optional.empty();
    }
    Term subject = cast.parts().getFirst();
    Optional<Value> text =
        context
            .witnesses()
            .evaluate(subject)
            .or(
                () ->
                    DateMismatchNote.among(
                            context,
                            DateFunctionRule.on(site, subject.inside("min", "max"))
                                .without(guard -> guard.contains(term -> term.is("cast time"))),
                            term -> context.sql(Fragment.IS_NOT_A_NUMBER, term))
                        .values()
                        .stream()
                        .findFirst())
            .filter(value -> value instanceof Value.Text && !Numeral.isPlain(value.asText()));
    String function = Names.fold(cast.sql()).replaceFirst("(?s).* as (date|time)?\\b.*", "$1");
    return text.flatMap(
        value ->
            context.note(
                "cast",
                subject,
                "%s has no date type, so %s turns %s into %s. Use %s(%s)"
                    .formatted(
                        context.dialect().product(),
                        context.written(cast),
                        Words.of(value),
                        Numeral.reading(value.asText()),
                        function.isEmpty() ? "datetime" : function,
                        context.written(subject))));
  }
}
