package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.shape.Markers;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.sql.Trait;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A pattern that is meant to ignore case, on an engine that does so for ASCII letters alone. */
record NonAsciiCaseRule(HintContext context) implements HintRule {
  private static final int MAX_LETTERS = 30;

  @Override
  public Optional<HintContext.Note> note(Site site) {
    return Comparison.in(site.term()).stream()
        .filter(
            comparison ->
                comparison.isPattern()
                    && !comparison.operator().equals("rlike")
                    && ignoresCase(comparison))
        .flatMap(comparison -> missed(site, comparison).stream())
        .findFirst();
  }

  private boolean ignoresCase(Comparison comparison) {
    return context.has(Trait.LIKE_IGNORES_CASE)
        || comparison.operator().endsWith("ilike")
        || comparison.subject().is("lower", "upper");
  }

  private Optional<HintContext.Note> missed(Site site, Comparison comparison) {
    String pattern =
        context
            .witnesses()
            .evaluate(comparison.other())
            .map(Value::asText)
            .orElse("")
            .toLowerCase(Locale.ROOT);
    int[] letters =
        pattern
            .codePoints()
            .filter(letter -> letter >= 0x80 && Character.toUpperCase(letter) != letter)
            .distinct()
            .toArray();
    if (letters.length == 0 || letters.length > MAX_LETTERS) {
      return Optional.empty();
    }
    Markers markers = context.markers();
    Term stored = comparison.subject().inside("lower", "upper");
    Term matches =
        new Term.Call(
            comparison.matching("(" + comparison.subject().sql() + ")"), "like", List.of(stored));
    UnaryOperator<String> inAnyCase =
        term -> {
          String lowered = "lower(" + term + ")";
          for (int letter : letters) {
            lowered =
                "replace(%s, %s, %s)"
                    .formatted(
                        lowered,
                        markers.literal(Character.toString(Character.toUpperCase(letter))),
                        markers.literal(Character.toString(letter)));
          }
          return lowered + " LIKE " + markers.literal(pattern);
        };
    Seen seen = context.find(site.at(stored).guardedBy(List.of(Site.unless(matches))), inAnyCase);
    return seen.isEmpty()
        ? Optional.empty()
        : context.note(
            "spelling",
            stored,
            "%s%s, which %s %s: case is ignored only for A to Z. Add a pattern for each spelling, or use the search tool"
                .formatted(
                    context.holds(stored),
                    seen.each(),
                    context.written(site.term()),
                    comparison.isNegated() ? "lets through" : "skips"));
  }
}
