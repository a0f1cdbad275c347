package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A bound such as '2024-06-01 00:00:00' on dates stored as '2024-06-01', which as text are less.
 */
record PreciseBoundRule(HintContext context) implements HintRule {
  /** The lengths of a month, a day, a minute and a second. */
  private static final List<Integer> PRECISIONS = List.of(7, 10, 16, 19);

  private static final Pattern ADDS_NOTHING =
      Pattern.compile("(?=.)(-01)?([ T]00)?(:00)*(\\.0+)?Z?");

  @Override
  public Optional<HintContext.Note> note(Site site) {
    return Comparison.in(site.term()).stream()
        .filter(
            comparison ->
                comparison.operator().matches(">=|<|=|<>")
                    && context.takesText(comparison.subject()))
        .filter(
            comparison ->
                comparison.other() instanceof Term.Constant
                    || DateFunctionRule.isOne(comparison.other()))
        .flatMap(comparison -> shorter(site.at(comparison.subject()), comparison).stream())
        .findFirst();
  }

  private Optional<HintContext.Note> shorter(Site site, Comparison comparison) {
    String bound =
        context
            .witnesses()
            .evaluate(comparison.other())
            .filter(Notation.ISO::describes)
            .map(Value::asText)
            .orElse("");
    String equals =
        PRECISIONS.stream()
            .filter(
                length ->
                    length < bound.length()
                        && ADDS_NOTHING.matcher(bound.substring(length)).matches())
            .map(length -> context.markers().literal(bound.substring(0, length)))
            .collect(joining(", "));
    // Where the term is a date and not text, the two are equal after all.
    Seen seen =
        equals.isEmpty()
            ? Seen.NOTHING
            : context.find(
                site,
                term ->
                    "%s IN (%s) AND %s < %s"
                        .formatted(context.text(term), equals, term, comparison.other().sql()));
    return seen.isEmpty()
        ? Optional.empty()
        : context.note(
            "date",
            site.term(),
            "%s%s, which as text is less than %s. Write the bound as the dates are stored"
                .formatted(
                    context.holds(site.term()), seen.each(), Words.of(new Value.Text(bound))));
  }
}
