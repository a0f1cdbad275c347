package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.evidence.Witnesses;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Trait;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Ranges and orders over dates that are not stored as the query assumes. */
record DateComparisonRule(HintContext context) implements HintRule {
  private static final int DAY = "YYYY-MM-DD".length();
  private static final String NOTATION_TEST = "(?s).*('[^']*[/.][^']*'|(?i:substr)).*";

  @Override
  public Optional<HintContext.Note> note(Site whole) {
    if (!(whole.term() instanceof Term.Call call) || call.arguments().isEmpty()) {
      return Optional.empty();
    }

    if (call.is("min", "max", "asc", "desc") && call.arguments().size() == 1) {
      return mixed(DateFunctionRule.on(whole, call.first()), true);
    }
    if (call.is("substr", "substring", "left")
        && call.arguments().stream()
            .skip(1)
            .map(Term::sql)
            .collect(joining(","))
            .matches(call.is("left") ? "4|7|10" : "1,(4|7|10)|0,(5|8|11)")) {
      return mixed(DateFunctionRule.on(whole, call.first()), false);
    }
    return Comparison.in(call).stream()
        .filter(comparison -> !DateFunctionRule.isOne(comparison.subject()))
        .flatMap(comparison -> compared(whole, comparison).stream())
        .findFirst();
  }

  private Optional<HintContext.Note> compared(Site whole, Comparison comparison) {
    Site site = DateFunctionRule.on(whole, comparison.subject().inside("min", "max"));
    if (comparison.isPattern()) {
      boolean byDate =
          comparison.texts().stream().anyMatch(text -> text.matches("\\d{4}-\\d\\d.*[%*]"));
      boolean byYear =
          comparison.texts().stream().anyMatch(text -> text.matches("(19|20)\\d\\d-?[%*]"));
      return byDate || byYear ? against(site, comparison, Notation.ISO, byYear) : Optional.empty();
    }
    boolean literal = comparison.other() instanceof Term.Constant;
    if (!comparison.isRange() && !literal && !DateFunctionRule.isOne(comparison.other())) {
      return Optional.empty();
    }
    Optional<Value> bound = context.witnesses().evaluate(comparison.other());
    if (bound.isEmpty() || bound.get().asText().matches("(19|20)\\d\\d")) {
      return comparison.isRange() ? mixed(site, true) : Optional.empty();
    }
    String text = bound.get().asText();
    if (!(Notation.of(bound.get()).orElse(null) instanceof Notation notation)) {
      return Optional.empty();
    }
    Supplier<Optional<HintContext.Note>> unlike = () -> against(site, comparison, notation, false);
    if (!notation.sorts() && comparison.isRange()) {
      return mixed(site, true).or(unlike);
    }
    // A round number next to an epoch is how a query tells the units apart.
    if (notation.sorts()
        && notation.isNumeric()
        && literal
        && (text.matches("10+|9+") || !isTime(site.term()))) {
      return Optional.empty();
    }
    return unlike
        .get()
        .or(() -> notation == Notation.ISO ? withinDay(site, comparison, text) : Optional.empty());
  }

  private boolean isTime(Term term) {
    return term.sources().stream()
        .anyMatch(
            origin ->
                Declared.asTime(origin.column())
                    || (!Declared.asCode(origin.column())
                        && context.witnesses().peek(origin) instanceof List<Value> first
                        && first.size() > 4
                        && first.stream().allMatch(value -> Notation.of(value).isPresent())));
  }

  private Optional<HintContext.Note> against(
      Site site, Comparison comparison, Notation assumed, boolean byYear) {
    Predicate<Term> testsNotation =
        term ->
            term.is("like", "rlike", "substr", "instr")
                && term.sharesColumnWith(site.term())
                && context.markers().restore(term.sql()).matches(NOTATION_TEST);
    boolean handled =
        site.guards().stream()
            .anyMatch(guard -> guard.is("unless") && guard.contains(testsNotation));
    boolean coerced =
        context.has(Trait.COERCES_TEXT)
            && site.term()
                .origin()
                .filter(origin -> origin.column().family().isNumber())
                .isPresent();
    if (handled || !(assumed.isEpoch() || coerced || context.takesText(site.term()))) {
      return Optional.empty();
    }
    Seen seen =
        DateMismatchNote.notIn(assumed, context, site)
            .where(
                value ->
                    !assumed.describes(value)
                        && !(byYear && value.asText().matches("(19|20)\\d\\d([-/.].*|\\d{4})")));
    Value bound = context.witnesses().evaluate(comparison.other()).orElse(Value.Null.NULL);
    return new DateMismatchNote(context, site.term(), seen)
        .note("which do not compare by time with " + Words.of(bound), assumed);
  }

  /** The same day written two ways: with and without a time, or with a T and with a space. */
  private Optional<HintContext.Note> withinDay(Site site, Comparison comparison, String bound) {
    boolean bare = bound.length() == DAY;
    if (bound.length() < DAY
        || (bare
            ? !comparison.operator().matches("=|<=")
            : !comparison.isRange() || !context.takesText(site.term()))) {
      return Optional.empty();
    }
    String day = bound.substring(0, DAY);
    String pattern =
        context.markers().literal(day + (bare ? "_" : bound.charAt(DAY) == 'T' ? " " : "T") + "%");
    UnaryOperator<String> later =
        term -> bare ? " AND " + term + " > " + context.markers().literal(day) : "";
    UnaryOperator<String> sameDay =
        term -> context.text(term) + " LIKE " + pattern + later.apply(term);
    Seen seen = context.witnesses().find(site, sameDay, Witnesses.By.LENGTH);
    if (seen.isEmpty()) {
      return Optional.empty();
    }
    String term = context.written(site.term());
    // date() would move a time with an offset to its day in UTC.
    boolean zoned =
        context.has(Trait.TEXT_DATE_FUNCTIONS)
            && seen.values().stream().anyMatch(value -> value.asText().matches(".{11,}[-+].*"));
    String dayOf = zoned ? "substr(" + term + ", 1, 10)" : "date(" + term + ")";
    String effect =
        bare
            ? "which " + comparison.operator() + " '" + day + "' leaves out. Compare " + dayOf
            : "whose T or space differs from %s, so they compare wrongly. Write both alike"
                .formatted(Words.of(new Value.Text(bound)));
    String times = "times on " + day + ", " + seen.suchAs();
    return context.note("date", site.term(), context.holds(site.term()) + times + ", " + effect);
  }

  /** Dates that do not agree with each other, or, where order matters, that do not sort by time. */
  private Optional<HintContext.Note> mixed(Site site, boolean orders) {
    Optional<Term.Origin> origin = site.term().origin();
    List<Value> first = origin.map(context.witnesses()::peek).orElse(List.of());

    List<Notation> notations =
        first.stream().flatMap(value -> Notation.of(value).stream()).toList();
    if (notations.size() * 2 <= first.size()) {
      return Optional.empty();
    }
    Notation usual = Collections.min(notations);
    if (usual.isNumeric() ? !isTime(site.term()) : !context.takesText(site.term())) {
      return Optional.empty();
    }
    if (!usual.sorts() && orders) {
      Seen unsorted =
          DateMismatchNote.notIn(Notation.ISO, context, site)
              .where(value -> Notation.of(value).filter(Notation::sorts).isEmpty());
      return new DateMismatchNote(context, site.term(), unsorted)
          .note("which do not sort by time", Notation.ISO);
    }
    Seen others =
        DateMismatchNote.notIn(usual, context, site).where(value -> !usual.describes(value));
    UnaryOperator<String> isUsual =
        term -> "NOT (" + DateMismatchNote.unlike(context, term, usual) + ")";
    Seen alike = others.isEmpty() ? others : DateMismatchNote.among(context, site, isUsual);
    String effect = orders ? ", so they do not sort by time" : ", so their parts do not line up";
    return alike.isEmpty()
        ? Optional.empty()
        : new DateMismatchNote(context, site.term(), others)
            .note("beside others such as " + Words.of(alike.values().getFirst()) + effect, usual);
  }
}
