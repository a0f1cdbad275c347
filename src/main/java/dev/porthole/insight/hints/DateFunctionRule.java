package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Notation;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import java.util.List;
import java.util.Optional;

/** Date functions over values that they cannot read, or read in the wrong unit. */
record DateFunctionRule(HintContext context) implements HintRule {
  static boolean isOne(Term term) {
    return term.is(
        "date", "datetime", "time", "julianday", "unixepoch", "strftime", "to_timestamp");
  }

  /** A date function in another condition would drop the odd rows before they could be seen. */
  static Site on(Site site, Term subject) {
    return site.at(subject)
        .without(
            guard ->
                !guard.contains(term -> term.is("is null", "is not null"))
                    && guard.contains(term -> isOne(term) && term.sharesColumnWith(subject)));
  }

  @Override
  public Optional<HintContext.Note> note(Site site) {
    if (!(site.term() instanceof Term.Call call) || !isOne(call)) {
      return Optional.empty();
    }
    int at = call.is("strftime") ? 1 : 0;
    if (call.arguments().size() <= at) {
      return Optional.empty();
    }
    Term subject = call.arguments().get(at).inside("min", "max");
    List<Term> modifiers = call.arguments().subList(at + 1, call.arguments().size());
    if (call.is("to_timestamp")
        ? modifiers.isEmpty()
        : modifiers.stream().anyMatch(DateFunctionRule::isUnixEpoch)) {
      return fromEpoch(site, call, subject);
    }
    if (!context.has(Trait.TEXT_DATE_FUNCTIONS)
        || isOne(subject)
        || modifiers.stream().anyMatch(term -> !term.fields().isEmpty())) {
      return Optional.empty();
    }
    String rest = modifiers.stream().map(term -> ", " + term.sql()).collect(joining());
    Seen seen =
        DateMismatchNote.among(
            context,
            on(site, subject),
            term -> term + " IS NOT NULL AND " + context.sql(Fragment.IS_NOT_A_DATE, term + rest));
    return new DateMismatchNote(context, subject, seen)
        .note("for which " + call.name() + "() gives NULL", Notation.ISO);
  }

  private static boolean isUnixEpoch(Term modifier) {
    return modifier instanceof Term.Constant constant
        && Names.same(constant.value().asText(), "unixepoch");
  }

  private Optional<HintContext.Note> fromEpoch(Site site, Term.Call call, Term argument) {
    Term scaled = argument.inside("cast number", "round", "floor");
    Term stored =
        scaled.is("/") ? scaled.parts().getFirst().inside("cast number", "min", "max") : scaled;
    Optional<Notation> assumed =
        scaled.is("/")
            ? context.witnesses().evaluate(scaled.parts().getLast()).flatMap(Notation::dividedBy)
            : Optional.of(Notation.SECONDS);
    if (assumed.isEmpty()) {
      return Optional.empty();
    }
    Notation unit = assumed.get();
    Seen seen =
        DateMismatchNote.notIn(unit, context, on(site, stored))
            .where(value -> !unit.describes(value));
    return new DateMismatchNote(context, stored, seen)
        .note("but " + call.name() + "() here takes " + unit.label(List.of()), Notation.ISO);
  }
}
