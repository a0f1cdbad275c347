package dev.porthole.insight.hints;

import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Spelling;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.TypeFamily;
import dev.porthole.text.Wording;
import java.util.Optional;

/** A comparison with a value that its column holds in no row, such as 'female' for 'F'. */
record UnknownValueRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    // The rows of the result have passed this condition.
    if (!context.isBlank()
        && site.block().use() == Block.Use.RESULT
        && site.term().is("=", "in", "like")
        && site.block().filters().contains(site.term())) {
      return Optional.empty();
    }
    return Comparison.in(site.term()).stream()
        .filter(comparison -> !comparison.isRange() && !comparison.operator().equals("rlike"))
        .filter(comparison -> comparison.others().stream().allMatch(UnknownValueRule::isValue))
        .flatMap(comparison -> unknown(site, comparison).stream())
        .findFirst();
  }

  /** A test for empty text and the like is a precaution, and does not expect such a value. */
  private static boolean isValue(Term term) {
    return term instanceof Term.Constant constant
        && !Spelling.isPlaceholder(constant.value().asText());
  }

  private Optional<HintContext.Note> unknown(Site site, Comparison comparison) {
    Term subject = comparison.subject();
    if (!(subject.origin().orElse(null) instanceof Term.Origin origin)
        || subject.isMasked()
        || (comparison.isPattern() && !context.isBlank())) {
      return Optional.empty();
    }
    boolean key = KeyLookup.is(context, comparison);
    if (key && (comparison.texts().isEmpty() || !context.isBlank())) {
      return Optional.empty();
    }
    String column = context.markers().identifier(origin.column().name());
    String table = "FROM " + context.markers().table(origin.table()) + " AS t";
    String matching = table + " WHERE " + comparison.matching(column);
    Optional<Boolean> found = context.hasRows(site.block(), matching);
    if (found.orElseGet(
        () -> !context.isBlank() || context.hasRowsInSample(site.block(), matching).orElse(true))) {
      return Optional.empty();
    }
    Optional<HeldValues> held =
        HeldValues.of(context, site.block(), subject.writtenAs(column), table);
    Optional<String> elsewhere = new ValueLocation(context, origin).of(site.block(), comparison);
    if (held.isEmpty()
        || (elsewhere.isEmpty()
            && (key || !isTelling(held.get(), comparison, found.isPresent())))) {
      return Optional.empty();
    }
    if (origin.column().family() == TypeFamily.SINGLE_FLOAT) {
      return context.note(
          "spelling",
          subject,
          "%s holds 32-bit floats, which = misses even where they print the same. A range finds them"
              .formatted(context.name(subject)));
    }
    String asked = Wording.some(comparison.others().stream().map(context::written).toList(), 3);
    String finding =
        "%s is never %s%s%s"
            .formatted(
                context.name(subject),
                comparison.isPattern() ? "like " : "",
                asked,
                found.isPresent() ? "" : " in a sample");
    String holds =
        held.get().isFew() || elsewhere.isEmpty() ? ": it holds " + held.get().words() : "";
    String next = elsewhere.or(() -> parent(origin)).map(sentence -> ". " + sentence).orElse("");
    return context.note("spelling", subject, finding + holds + next);
  }

  private static Optional<String> parent(Term.Origin origin) {
    return Declared.references(origin.table(), origin.column()).stream()
        .findFirst()
        .map(key -> "It refers to " + Words.visible(key.table()));
  }

  /**
   * A query that found rows may well name a number, or one of many names, that is not there yet.
   */
  private boolean isTelling(HeldValues held, Comparison comparison, boolean certain) {
    boolean asksForNumbers = comparison.texts().stream().allMatch(Numeral::isPlain);
    return (context.isBlank() && (certain || held.isFew()))
        || asksForNumbers != held.areNumbers()
        || (held.isFew() && !asksForNumbers && context.takesText(comparison.subject()));
  }
}
