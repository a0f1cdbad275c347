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
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Ranges, orders and date functions over dates that are not stored as the query assumes. */
record Dates(Inquiry inquiry) {
  private static final String[] FUNCTIONS = {
    "date", "datetime", "time", "julianday", "unixepoch", "strftime", "to_timestamp"
  };
  private static final int DAY = "YYYY-MM-DD".length();

  Optional<Inquiry.Note> note(Site whole) {
    if (!(whole.term() instanceof Term.Call call) || call.arguments().isEmpty()) {
      return Optional.empty();
    }
    if (call.is(FUNCTIONS)) {
      return function(whole, call);
    }
    if (call.is("min", "max", "asc", "desc") && call.arguments().size() == 1) {
      return mixed(on(whole, call.first()), true);
    }
    if (call.is("substr", "substring", "left")
        && call.arguments().stream()
            .skip(1)
            .map(Term::sql)
            .collect(joining(","))
            .matches(call.is("left") ? "4|7|10" : "1,(4|7|10)|0,(5|8|11)")) {
      return mixed(on(whole, call.first()), false);
    }
    return Comparison.in(call).stream()
        .filter(comparison -> !comparison.subject().is(FUNCTIONS))
        .flatMap(
            comparison ->
                compared(on(whole, comparison.subject().inside("min", "max")), comparison).stream())
        .findFirst();
  }

  /** A date function in another condition would drop the odd rows before they could be seen. */
  private static Site on(Site site, Term subject) {
    return site.at(subject)
        .without(
            guard ->
                !guard.contains(term -> term.is("is null", "is not null"))
                    && guard.contains(term -> term.is(FUNCTIONS) && shareColumn(term, subject)));
  }

  private static boolean shareColumn(Term one, Term other) {
    return one.fields().stream().anyMatch(field -> other.contains(field::isSameAs));
  }

  private Optional<Inquiry.Note> function(Site site, Term.Call call) {
    int at = call.is("strftime") ? 1 : 0;
    if (call.arguments().size() <= at
        || call.is("to_timestamp") == (inquiry.dialect() == Dialect.SQLITE)) {
      return Optional.empty();
    }
    Term subject = call.arguments().get(at).inside("min", "max");
    List<Term> modifiers = call.arguments().subList(at + 1, call.arguments().size());
    if (call.is("to_timestamp")
        ? modifiers.isEmpty()
        : modifiers.stream()
            .anyMatch(
                term ->
                    term instanceof Term.Constant(String _, Value text)
                        && Names.same(text.asText(), "unixepoch"))) {
      return fromEpoch(site, call, subject);
    }
    if (call.is("to_timestamp")
        || subject.is(FUNCTIONS)
        || modifiers.stream().anyMatch(term -> !term.fields().isEmpty())) {
      return Optional.empty();
    }
    String rest = modifiers.stream().map(term -> ", " + term.sql()).collect(joining());
    Seen seen =
        dates(
            on(site, subject),
            term -> term + " IS NOT NULL AND julianday(" + term + rest + ") IS NULL");
    return note(subject, seen, "for which " + call.name() + "() gives NULL");
  }

  private Optional<Inquiry.Note> fromEpoch(Site site, Term.Call call, Term argument) {
    Term subject = argument.inside("cast number", "round", "floor");
    Optional<Notation> assumed = Optional.of(Notation.SECONDS);
    if (subject instanceof Term.Call division && division.is("/")) {
      subject = division.first().inside("cast number");
      assumed =
          inquiry.witnesses().evaluate(division.arguments().getLast()).flatMap(Notation::dividedBy);
    }
    Term stored = subject;
    return assumed.flatMap(
        unit ->
            note(
                stored,
                dates(on(site, stored), term -> unlike(term, unit))
                    .where(value -> !unit.describes(value)),
                "but " + call.name() + "() here takes " + unit.label(List.of())));
  }

  private Optional<Inquiry.Note> compared(Site site, Comparison comparison) {
    if (comparison.isPattern()) {
      boolean byDate =
          comparison.texts().stream().anyMatch(text -> text.matches("\\d{4}-\\d\\d.*[%*]"));
      boolean byYear =
          comparison.texts().stream().anyMatch(text -> text.matches("(19|20)\\d\\d-?[%*]"));
      return byDate || byYear ? against(site, comparison, Notation.ISO, byYear) : Optional.empty();
    }
    boolean literal = comparison.other() instanceof Term.Constant;
    if (!comparison.isRange() && !literal && !comparison.other().is(FUNCTIONS)) {
      return Optional.empty();
    }
    Optional<Value> bound = inquiry.witnesses().evaluate(comparison.other());
    if (bound.isEmpty() || bound.get().asText().matches("(19|20)\\d\\d")) {
      return comparison.isRange() ? mixed(site, true) : Optional.empty();
    }
    Value value = bound.get();
    return Notation.of(value)
        .flatMap(
            notation -> {
              if (!notation.sorts()) {
                return comparison.isRange()
                    ? mixed(site, true).or(() -> against(site, comparison, notation, false))
                    : against(site, comparison, notation, false);
              }
              // A round number next to an epoch is how a query tells the units apart.
              boolean doubtful =
                  notation.isNumeric()
                      && literal
                      && (value.asText().matches("10+|9+") || !isTime(site.term()));
              return doubtful
                  ? Optional.empty()
                  : against(site, comparison, notation, false)
                      .or(
                          () ->
                              notation == Notation.ISO
                                  ? withinDay(site, comparison, value.asText())
                                  : Optional.empty());
            });
  }

  private boolean isTime(Term term) {
    return term.sources().stream()
        .anyMatch(
            origin ->
                Declared.asTime(origin.column())
                    || (!Declared.asCode(origin.column())
                        && inquiry.witnesses().peek(origin) instanceof List<Value> first
                        && first.size() > 4
                        && first.stream().allMatch(value -> Notation.of(value).isPresent())));
  }

  private Optional<Inquiry.Note> against(
      Site site, Comparison comparison, Notation assumed, boolean byYear) {
    boolean handled =
        site.guards().stream()
            .anyMatch(
                guard ->
                    guard.is("unless")
                        && guard.contains(
                            term ->
                                term.is("like", "rlike", "substr", "instr")
                                    && shareColumn(term, site.term())
                                    && inquiry
                                        .markers()
                                        .restore(term.sql())
                                        .matches("(?s).*('[^']*[/.][^']*'|(?i:substr)).*")));
    if (handled || (!assumed.isEpoch() && !inquiry.takesText(site.term()))) {
      return Optional.empty();
    }
    Seen seen =
        dates(site, term -> unlike(term, assumed))
            .where(
                value ->
                    !assumed.describes(value)
                        && !(byYear && value.asText().matches("(19|20)\\d\\d([-/.].*|\\d{4})")));
    Value bound = inquiry.witnesses().evaluate(comparison.other()).orElse(Value.Null.NULL);
    return new OddDates(inquiry, site.term(), seen)
        .note("which do not compare by time with " + Words.of(bound), assumed);
  }

  /** The same day written two ways: with and without a time, or with a T and with a space. */
  private Optional<Inquiry.Note> withinDay(Site site, Comparison comparison, String bound) {
    boolean bare = bound.length() == DAY;
    if (bound.length() < DAY
        || (bare
            ? !comparison.operator().matches("=|<=")
            : !comparison.isRange() || !inquiry.takesText(site.term()))) {
      return Optional.empty();
    }
    String day = bound.substring(0, DAY);
    String pattern =
        inquiry.markers().literal(day + (bare ? "_" : bound.charAt(DAY) == 'T' ? " " : "T") + "%");
    Seen seen =
        inquiry
            .witnesses()
            .find(
                site,
                term ->
                    inquiry.text(term)
                        + " LIKE "
                        + pattern
                        + (bare ? " AND " + term + " > " + inquiry.markers().literal(day) : ""),
                Witnesses.By.LENGTH);
    if (seen.isEmpty()) {
      return Optional.empty();
    }
    String term = inquiry.written(site.term());
    return Optional.of(
        inquiry.note(
            "date",
            site.term(),
            inquiry.holds(site.term())
                + "times on "
                + day
                + ", "
                + seen.suchAs()
                + (bare
                    ? ", which "
                        + comparison.operator()
                        + " '"
                        + day
                        + "' leaves out. Compare date("
                        + term
                        + ")"
                    : ", whose T or space differs from "
                        + Words.of(new Value.Text(bound))
                        + ", so they compare wrongly. Write both alike")));
  }

  /** Dates that do not agree with each other, or, where order matters, that do not sort by time. */
  private Optional<Inquiry.Note> mixed(Site site, boolean orders) {
    Optional<Term.Origin> origin = site.term().origin();
    List<Value> first =
        origin
            .filter(found -> !found.column().masked())
            .map(inquiry.witnesses()::peek)
            .orElse(List.of());
    List<Notation> notations =
        first.stream().flatMap(value -> Notation.of(value).stream()).toList();
    if (notations.size() * 2 <= first.size()) {
      return Optional.empty();
    }
    Notation usual = Collections.min(notations);
    if (usual.isNumeric() ? !isTime(site.term()) : !inquiry.takesText(site.term())) {
      return Optional.empty();
    }
    if (!usual.sorts() && orders) {
      return note(
          site.term(),
          dates(site, term -> unlike(term, Notation.ISO))
              .where(value -> Notation.of(value).filter(Notation::sorts).isEmpty()),
          "which do not sort by time");
    }
    Seen others = dates(site, term -> unlike(term, usual)).where(value -> !usual.describes(value));
    Seen alike =
        others.isEmpty() ? others : dates(site, term -> "NOT (" + unlike(term, usual) + ")");
    return alike.isEmpty()
        ? Optional.empty()
        : new OddDates(inquiry, site.term(), others)
            .note(
                "beside others such as "
                    + Words.of(alike.values().getFirst())
                    + (orders
                        ? ", so they do not sort by time"
                        : ", so their parts do not line up"),
                usual);
  }

  private Seen dates(Site site, UnaryOperator<String> condition) {
    return inquiry
        .witnesses()
        .find(site, condition, Witnesses.By.LENGTH)
        .where(value -> Notation.of(value).isPresent());
  }

  /** SQL that is true of the values in other notations, and false of most in this one. */
  private String unlike(String term, Notation notation) {
    return notation.isEpoch()
        ? "CAST("
            + term
            + " AS numeric) NOT BETWEEN "
            + notation.range()
            + " AND CAST("
            + term
            + " AS numeric) > 0"
        : inquiry.text(term) + " NOT LIKE '" + notation.likePattern() + "'";
  }

  private Optional<Inquiry.Note> note(Term subject, Seen seen, String effect) {
    return new OddDates(inquiry, subject, seen).note(effect, Notation.ISO);
  }
}
