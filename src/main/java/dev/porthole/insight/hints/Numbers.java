package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.evidence.Witnesses;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Spelling;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Arithmetic, comparisons and orders that meet text where they assume numbers. */
record Numbers(Inquiry inquiry) {
  private static final String[] ARITHMETIC = {
    "sum", "total", "avg", "+", "-", "*", "/", "%", "round", "abs", "cast number"
  };

  Optional<Inquiry.Note> note(Site site) {
    if (!(site.term() instanceof Term.Call call)) {
      return Optional.empty();
    }
    // PostgreSQL refuses arithmetic over text, and so misleads no one.
    boolean converts = inquiry.dialect() == Dialect.SQLITE;
    if (converts && call.is(ARITHMETIC)) {
      return site.parts().stream()
          .flatMap(part -> part.at(part.term().inside("distinct")).results().stream())
          .filter(operand -> mayBeText(operand.term()))
          .flatMap(operand -> misread(operand, call).stream())
          .findFirst();
    }
    if (call.arguments().size() == 1
        && converts
        && (call.is("max") || (call.is("desc") && site.block().isThinned()))) {
      return outranked(site.at(call.first()));
    }
    return Comparison.in(call).stream()
        .filter(
            comparison ->
                comparison.isRange()
                    && mayBeText(comparison.subject())
                    && (converts || comparison.subject().origin().isPresent()))
        .flatMap(comparison -> miscompared(site.at(comparison.subject()), comparison).stream())
        .findFirst();
  }

  private boolean mayBeText(Term term) {
    return term instanceof Term.Field field
        ? inquiry.takesText(term)
            && field.relation().definitions(field.name()).stream().allMatch(this::mayBeText)
        : term.is(
                "replace",
                "trim",
                "ltrim",
                "rtrim",
                "substr",
                "substring",
                "nullif",
                "json_extract",
                "strftime",
                "||")
            && !term.fields().isEmpty();
  }

  /**
   * A comparison converts text that is wholly a number, so only other text differs from its cast.
   */
  private static String isNoNumber(String term) {
    return isText(term) + " AND CAST(" + term + " AS numeric) <> " + term;
  }

  private Optional<Inquiry.Note> misread(Site site, Term.Call call) {
    Seen seen =
        inquiry
            .witnesses()
            .find(site, Numbers::isNoNumber, Witnesses.By.VALUE)
            .where(value -> misleads(value, call));
    if (seen.isEmpty()) {
      return Optional.empty();
    }
    String example = seen.values().getFirst().asText();
    return Optional.of(
        inquiry.note(
            "number",
            site.term(),
            inquiry.holds(site.term())
                + "text "
                + seen.suchAs()
                + ", which "
                + (call.is("cast number")
                    ? "CAST"
                    : call.name().length() > 1 ? call.name() + "()" : "arithmetic")
                + " reads as "
                + Numeral.reading(example)
                + ". "
                + remedy(site.term(), seen)));
  }

  private static boolean misleads(Value text, Term.Call call) {
    OptionalDouble meant = Numeral.meant(text);
    if (meant.isPresent()) {
      return meant.getAsDouble() != Numeral.read(text.asText());
    }
    // A date gives its year, which passes for a result only in a difference. A cast is asked for.
    return Notation.of(text).isPresent()
        ? call.is("-", "+")
        : !call.is("cast number") && !(call.is("sum", "total") && text.asText().isBlank());
  }

  private Optional<Inquiry.Note> miscompared(Site site, Comparison comparison) {
    boolean converts = inquiry.dialect() == Dialect.SQLITE;
    Optional<Value> bound =
        inquiry
            .witnesses()
            .evaluate(comparison.other())
            .filter(
                value ->
                    Numeral.isNumber(value)
                        || (Numeral.isPlain(value.asText()) && !Numeral.isCode(value.asText())));
    if (bound.isEmpty()
        || (converts
            && site.term().origin().isPresent()
            && inquiry.witnesses().find(site, Numbers::isText, Witnesses.By.VALUE).isEmpty())) {
      return Optional.empty();
    }
    String test = " " + comparison.operator() + " ";
    Seen seen =
        inquiry
            .witnesses()
            .find(
                site,
                term -> {
                  String differs =
                      "("
                          + term
                          + test
                          + comparison.other().sql()
                          + ") <> (CAST("
                          + term
                          + " AS numeric)"
                          + test
                          + Numeral.read(bound.get().asText())
                          + ")";
                  return converts
                      ? differs
                      : "CASE WHEN "
                          + term
                          + " ~ '^ *-?[0-9]+([.][0-9]+)? *$' THEN "
                          + differs
                          + " END";
                },
                Witnesses.By.VALUE)
            .where(
                value ->
                    value instanceof Value.Text text
                        && Notation.of(value).filter(notation -> !notation.isNumeric()).isEmpty()
                        && (Numeral.meant(value).isPresent()
                            || Spelling.isPlaceholder(text.value())));
    return seen.isEmpty()
        ? Optional.empty()
        : Optional.of(
            inquiry.note(
                "number",
                site.term(),
                inquiry.holds(site.term())
                    + "text "
                    + seen.suchAs()
                    + ", which is compared with "
                    + Words.of(bound.get())
                    + " as text, not as a number. "
                    + remedy(site.term(), seen)));
  }

  /** SQLite sorts all text after all numbers, so one stray text is always the greatest. */
  private Optional<Inquiry.Note> outranked(Site site) {
    boolean numeric =
        site.term()
            .origin()
            .filter(origin -> inquiry.takesText(site.term()) && !origin.column().masked())
            .filter(origin -> inquiry.witnesses().peek(origin).stream().anyMatch(Numeral::isNumber))
            .isPresent();
    Seen seen =
        numeric
            ? inquiry.witnesses().find(site, Numbers::isText, Witnesses.By.VALUE)
            : Seen.NOTHING;
    return seen.isEmpty()
            || seen.values().stream().anyMatch(value -> Notation.of(value).isPresent())
        ? Optional.empty()
        : Optional.of(
            inquiry.note(
                "number",
                site.term(),
                inquiry.holds(site.term())
                    + "text "
                    + seen.suchAs()
                    + ", which sorts above every number. "
                    + remedy(site.term(), seen)));
  }

  private static String isText(String term) {
    return "typeof(" + term + ") = 'text'";
  }

  /** SQL that gives the numbers, for the ways of writing them that were seen. */
  private String remedy(Term term, Seen seen) {
    List<Value> odd =
        seen.values().stream().filter(value -> !Numeral.isPlain(value.asText())).toList();
    List<String> dressed =
        odd.stream().filter(value -> Numeral.meant(value).isPresent()).map(Value::asText).toList();
    String cleaned = inquiry.written(term);
    if (!odd.isEmpty() && odd.stream().allMatch(value -> Notation.of(value).isPresent())) {
      return "For dates, use julianday() or a modifier of date()";
    }
    if (dressed.isEmpty() && odd.size() == 1) {
      cleaned = "nullif(" + cleaned + ", " + Words.of(odd.getFirst()) + ")";
    } else if (dressed.isEmpty() && !odd.isEmpty()) {
      return "Leave those rows out, or convert them with CASE";
    }
    if (dressed.stream().anyMatch(text -> text.matches(".*,\\d\\d?\\D*|.*\\(.*"))) {
      return "Bring them to the form -1234.5 with replace(), then CAST";
    }
    for (String mark :
        dressed.stream()
            .flatMap(
                text ->
                    Pattern.compile("[A-Z]+|[^-\\d. ]|(?<=\\d) (?=\\d)")
                        .matcher(text)
                        .results()
                        .map(MatchResult::group))
            .distinct()
            .limit(4)
            .toList()) {
      cleaned = "replace(" + cleaned + ", " + Words.of(new Value.Text(mark)) + ", '')";
    }
    return "Use CAST("
        + cleaned
        + " AS "
        + (inquiry.dialect() == Dialect.SQLITE ? "REAL" : "numeric")
        + ")";
  }
}
