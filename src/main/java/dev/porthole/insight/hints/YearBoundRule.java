package dev.porthole.insight.hints;

import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.evidence.Witnesses;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Notation;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A bare year that is compared with whole dates, stored as text. */
record YearBoundRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    return Comparison.in(site.term()).stream()
        .filter(comparison -> comparison.isRange() || comparison.operator().equals("="))
        .filter(comparison -> context.takesText(comparison.subject()))
        .flatMap(comparison -> miscompared(site.at(comparison.subject()), comparison).stream())
        .findFirst();
  }

  /** A numeric column makes a number of '2024', and all text is greater than any number. */
  private Optional<HintContext.Note> miscompared(Site site, Comparison comparison) {
    if (!(comparison.other() instanceof Term.Constant bound)
        || !bound.value().asText().matches("(1[89]|20)\\d\\d")
        || site.term()
            .origin()
            .filter(
                origin ->
                    context.witnesses().peek(origin).stream().noneMatch(Notation.ISO::describes))
            .isPresent()) {
      return Optional.empty();
    }
    String year = bound.value().asText();
    String operator = comparison.operator();
    UnaryOperator<String> differs =
        term ->
            "%1$s LIKE '____-__%%' AND (%2$s %3$s %4$s) <> (substr(%1$s, 1, 4) %3$s %5$s)"
                .formatted(
                    context.text(term),
                    term,
                    operator,
                    bound.sql(),
                    context.markers().literal(year));
    Seen seen =
        context.witnesses().find(site, differs, Witnesses.By.LENGTH).where(Notation.ISO::describes);
    if (seen.isEmpty()) {
      return Optional.empty();
    }
    String start = "'" + year + "-01-01'";
    String end = "'" + (Integer.parseInt(year) + 1) + "-01-01'";
    String fix =
        switch (operator) {
          case ">=", "<" -> operator + " " + start;
          case ">" -> ">= " + end;
          case "<=" -> "< " + end;
          default -> ">= " + start + " and < " + end;
        };
    return context.note(
        "date",
        site.term(),
        "%sdates %s, which %s %s does not judge by their year. Write whole dates: %s"
            .formatted(
                context.holds(site.term()), seen.suchAs(), operator, context.written(bound), fix));
  }
}
