package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Markers;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Epoch;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Trait;
import java.util.List;
import java.util.Optional;

/**
 * Times that count from another day than 1970's first, in a query that takes them for Unix times or
 * dates.
 */
record OtherEpochRule(HintContext context) implements HintRule {
  /** A modifier may move a date on purpose, but hardly by the 31 years between two epochs. */
  private static final int MAX_YEARS_OFF = 10;

  /** The epoch of a stored column, unless it is Unix's or none. */
  static Optional<Epoch.Guess> guess(HintContext context, Term.Origin origin) {
    Optional<Epoch.Guess> guess =
        Epoch.of(origin.table(), origin.column(), context.witnesses().peek(origin));
    // The first rows are the oldest, and later ones may rule the guess out.
    return guess.filter(
        found ->
            found.certain()
                || !found.epoch().isApple()
                || greatest(context, origin).filter(found.epoch()::describes).isPresent());
  }

  private static Optional<Value> greatest(HintContext context, Term.Origin origin) {
    Markers markers = context.markers();
    String select =
        "SELECT max(%s) FROM %s AS t"
            .formatted(markers.identifier(origin.column().name()), markers.table(origin.table()));
    return context
        .witnesses()
        .ofTable(origin.table(), select)
        .map(rows -> rows.getFirst().getFirst());
  }

  @Override
  public Optional<HintContext.Note> note(Site site) {
    if (DateFunctionRule.isOne(site.term())) {
      return converted(site);
    }
    return Comparison.in(site.term()).stream()
        .filter(
            comparison ->
                !comparison.isPattern()
                    || comparison.texts().stream().anyMatch(text -> text.matches("\\d{4}-.*")))
        .flatMap(comparison -> compared(comparison).stream())
        .findFirst();
  }

  /** Judges by the outcome, since there are many right ways to convert. */
  private Optional<HintContext.Note> converted(Site site) {
    Term call = site.term();
    if (call.fields().size() != 1
        || !(call.fields()
                .getFirst()
                .origin()
                .flatMap(origin -> guess(context, origin))
                .orElse(null)
            instanceof Epoch.Guess guess)) {
      return Optional.empty();
    }
    Term.Field field = call.fields().getFirst();
    List<? extends Term> arguments =
        call.parts().subList(call.is("strftime") ? 1 : 0, call.parts().size());
    if (arguments.stream().anyMatch(argument -> argument.contains(DateFunctionRule::isOne))) {
      return Optional.empty();
    }
    String date =
        context.has(Trait.TEXT_DATE_FUNCTIONS)
            ? arguments.stream().map(Term::sql).collect(joining(", ", "date(", ")"))
            : call.sql();
    Site rows = DateFunctionRule.on(site, field);
    String select =
        call.spansRows()
            ? "SELECT max(%1$s), %2$s FROM (SELECT %1$s %3$s AND %1$s > 0 LIMIT 1) AS %4$s"
            : "SELECT %1$s, %2$s %3$s AND %1$s > 0 LIMIT 1";
    return context
        .witnesses()
        .briefly(
            site.block(),
            select.formatted(field.sql(), date, rows.rows(), field.relation().alias()))
        .flatMap(found -> found.stream().findFirst())
        .filter(
            row ->
                guess.epoch().describes(row.getFirst())
                    && isOff(guess.epoch(), row.getFirst(), row.getLast()))
        .flatMap(
            row ->
                note(
                    field,
                    guess,
                    row.getFirst(),
                    "for which "
                        + context.written(call)
                        + " gives "
                        + (row.getLast() == Value.Null.NULL
                            ? "NULL"
                            : "a day in " + year(row.getLast()))));
  }

  private static boolean isOff(Epoch epoch, Value stored, Value date) {
    return !year(date).matches("\\d+")
        || Math.abs(Integer.parseInt(year(date)) - epoch.year(Numeral.meant(stored).orElseThrow()))
            > MAX_YEARS_OFF;
  }

  private static String year(Value date) {
    return date.asText().replaceFirst("(?<=\\d)-.*", "");
  }

  private Optional<HintContext.Note> compared(Comparison comparison) {
    Term subject = comparison.subject().inside("min", "max");
    if (!(subject.origin().orElse(null) instanceof Term.Origin origin)
        || !comparison.other().fields().isEmpty()) {
      return Optional.empty();
    }
    Optional<Value> bound =
        context
            .witnesses()
            .evaluate(comparison.other())
            .filter(value -> comparison.isPattern() || Notation.of(value).isPresent());
    return bound.flatMap(
        value ->
            guess(context, origin)
                .filter(guess -> !guess.epoch().describes(value))
                .flatMap(
                    guess ->
                        context.witnesses().peek(origin).stream()
                            .filter(guess.epoch()::describes)
                            .findFirst()
                            .flatMap(
                                example ->
                                    note(
                                        subject,
                                        guess,
                                        example,
                                        "which do not compare by time with " + Words.of(value)))));
  }

  private Optional<HintContext.Note> note(
      Term subject, Epoch.Guess guess, Value example, String effect) {
    Epoch epoch = guess.epoch();
    return context.note(
        "date",
        subject,
        "%s %s%s, such as %s (%s), %s. %s %s"
            .formatted(
                context.name(subject),
                guess.certain() ? "holds " : "",
                guess.words(),
                Words.of(example),
                epoch.day(Numeral.meant(example).orElseThrow()),
                effect,
                guess.certain() ? "Use" : "If so, use",
                epoch.conversion(context.written(subject), context.dialect())));
  }
}
