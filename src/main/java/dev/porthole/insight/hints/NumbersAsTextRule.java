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
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Arithmetic, comparisons and orders that meet text where they assume numbers. */
record NumbersAsTextRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    if (!(site.term() instanceof Term.Call call)) {
      return Optional.empty();
    }
    // An engine that refuses arithmetic over text misleads no one.
    if (converts()
        && call.is("sum", "total", "avg", "+", "-", "*", "/", "%", "round", "abs", "cast number")) {
      return site.parts().stream()
          .flatMap(part -> part.at(part.term().inside("distinct")).results().stream())
          .filter(operand -> mayBeText(operand.term()))
          .flatMap(operand -> misread(operand, call).stream())
          .findFirst();
    }
    boolean ranks = call.is("min", "max") || (call.is("asc", "desc") && site.block().isThinned());
    if (converts() && ranks && call.arguments().size() == 1) {
      return misranked(site.at(call.first()), call.is("max", "desc"));
    }
    return Comparison.in(call).stream()
        .filter(comparison -> comparison.isRange() && mayBeText(comparison.subject()))
        .filter(comparison -> converts() || comparison.subject().origin().isPresent())
        .flatMap(comparison -> miscompared(site.at(comparison.subject()), comparison).stream())
        .findFirst();
  }

  private boolean converts() {
    return context.has(Trait.COERCES_TEXT);
  }

  private boolean mayBeText(Term term) {
    if (term instanceof Term.Field field) {
      List<Term> definitions = field.relation().definitions(field.name());
      return context.takesText(term)
          && (definitions.size() != 1 || mayBeText(definitions.getFirst()));
    }
    return !term.fields().isEmpty()
        && (term.is("replace", "trim", "ltrim", "rtrim", "substr", "substring", "||")
            || term.is("nullif", "coalesce", "ifnull", "case", "json_extract", "strftime"));
  }

  private String isText(String term) {
    return context.sql(Fragment.IS_TEXT, term);
  }

  private String isNoNumber(String term) {
    return context.sql(Fragment.IS_NOT_A_NUMBER, term);
  }

  private Optional<HintContext.Note> misread(Site site, Term.Call call) {
    Seen seen = context.find(site, this::isNoNumber).where(value -> misleads(value, call));
    String reader =
        call.is("cast number")
            ? "CAST"
            : call.name().length() > 1 ? call.name() + "()" : "arithmetic";
    if (seen.isEmpty()) {
      return Optional.empty();
    }
    boolean joins =
        call.is("+")
            && seen.values().stream().noneMatch(value -> value.asText().matches("(?s).*\\d.*"));
    String reading = Numeral.reading(seen.values().getFirst().asText());
    String advice =
        joins ? " (" + context.sql(Fragment.CONCATENATE, "a", "b") + " joins text)" : "";
    return note(site, seen, reader + " reads as " + reading + advice);
  }

  private static boolean misleads(Value text, Term.Call call) {
    if (Numeral.meant(text).isPresent()) {
      return Numeral.isMisread(text);
    }
    // A date gives its year, which passes for a result only in a difference. A cast is asked for.
    return Notation.of(text).isPresent()
        ? call.is("-", "+")
        : !call.is("cast number") && !(call.is("sum", "total") && text.asText().isBlank());
  }

  private Optional<HintContext.Note> miscompared(Site site, Comparison comparison) {
    Optional<Value> bound = context.witnesses().evaluate(comparison.other()).filter(this::isAmount);
    // Whether a column holds any text is known from earlier queries, whatever their bounds.
    if (bound.isEmpty() || (converts() && context.witnesses().lacks(site.term(), this::isText))) {
      return Optional.empty();
    }
    double number = Numeral.read(bound.get().asText());
    Seen seen =
        context
            .find(site, term -> comparesWrongly(term, comparison, number))
            .where(Value.Text.class::isInstance)
            .where(value -> Notation.of(value).map(Notation::isNumeric).orElse(true))
            .where(
                value ->
                    Numeral.meant(value).isPresent()
                        || Spelling.isPlaceholder(value.asText())
                        || startsWith(site, Numeral::isNumber));
    return note(
        site, seen, "is compared with " + Words.of(bound.get()) + " as text, not as a number");
  }

  private boolean isAmount(Value value) {
    return Numeral.isNumber(value)
        || (Numeral.isPlain(value.asText()) && !Numeral.isCode(value.asText()));
  }

  /** Text with no digits is at fault only where it passes the comparison. */
  private String comparesWrongly(String term, Comparison comparison, double bound) {
    String written =
        "(" + term + " " + comparison.operator() + " " + comparison.other().sql() + ")";
    String asNumber = context.sql(Fragment.CAST_NUMBER, term) + " " + comparison.operator();
    String atFault =
        converts() ? written + " OR " + context.sql(Fragment.HAS_DIGIT, term) : "FALSE";
    return "%s AND CASE WHEN %s THEN %s ELSE %s <> (%s %s) END"
        .formatted(isText(term), isNoNumber(term), atFault, written, asNumber, bound);
  }

  /** All text sorts after all numbers, and amounts with a currency sign letter by letter. */
  private Optional<HintContext.Note> misranked(Site site, boolean greatest) {
    if (!context.takesText(site.term())) {
      return Optional.empty();
    }
    boolean amongNumbers = startsWith(site, Numeral::isNumber);
    if (amongNumbers ? !greatest : !startsWith(site, Numeral::isMisread)) {
      return Optional.empty();
    }
    Seen seen = context.find(site, this::isText).where(value -> Notation.of(value).isEmpty());
    return note(
        site,
        seen,
        amongNumbers ? "sorts above every number" : "sorts by its characters, not its amount");
  }

  /** Whether one of the first values of the site's column passes a test. */
  private boolean startsWith(Site site, Predicate<Value> test) {
    return site.term()
        .origin()
        .filter(origin -> context.witnesses().peek(origin).stream().anyMatch(test))
        .isPresent();
  }

  private Optional<HintContext.Note> note(Site site, Seen seen, String effect) {
    if (seen.isEmpty()) {
      return Optional.empty();
    }
    String finding = context.holds(site.term()) + "text " + seen.suchAs() + ", which " + effect;
    return context.note("number", site.term(), finding + ". " + remedy(site, seen));
  }

  /** The fix must suit the query's other values too, not only those that it misreads. */
  private String remedy(Site site, Seen seen) {
    Seen forms = context.witnesses().find(site, this::isText, Witnesses.By.DIGIT_PATTERN);
    List<Value> texts =
        Stream.concat(seen.values().stream(), forms.values().stream()).distinct().toList();
    return new NumberConversion(context.dialect(), context.written(site.term()), texts).advice();
  }
}
