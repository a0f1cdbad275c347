package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.evidence.Witnesses;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Notation;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The note on dates that were found in another notation than a query assumes, with the fix. */
record DateMismatchNote(HintContext context, Term subject, Seen seen) {
  /** The dates at a site that meet a condition. */
  static Seen among(HintContext context, Site site, UnaryOperator<String> condition) {
    return context
        .witnesses()
        .find(site, condition, Witnesses.By.LENGTH)
        .where(value -> Notation.of(value).isPresent());
  }

  static Seen notIn(Notation notation, HintContext context, Site site) {
    return among(context, site, term -> unlike(context, term, notation));
  }

  /** SQL that is true of the values in other notations, and false of most in this one. */
  static String unlike(HintContext context, String term, Notation notation) {
    // Text that is no number casts to 0, or to the year that it starts with.
    String number = context.sql(Fragment.CAST_NUMBER, term);
    return notation.isEpoch()
        ? number + " NOT BETWEEN " + notation.range() + " AND " + number + " > 0"
        : context.text(term) + " NOT LIKE '" + notation.likePattern() + "'";
  }

  /** Nothing if none were found, or if they only look like Unix times. */
  Optional<HintContext.Note> note(String effect, Notation wanted) {
    if (seen.isEmpty()
        || subject.sources().stream()
            .anyMatch(origin -> OtherEpochRule.guess(context, origin).isPresent())) {
      return Optional.empty();
    }
    Notation found = Notation.of(seen.values().getFirst()).orElseThrow();
    String label = found.label(seen.where(found::describes).values());
    String kind =
        found.isEpoch() || found == Notation.JULIAN ? label : "dates written with " + label;
    String finding = String.join(", ", context.holds(subject) + kind, seen.suchAs(), effect);
    return context.note("date", subject, finding + ". " + fix(found, label, wanted));
  }

  private String fix(Notation found, String label, Notation wanted) {
    String term = context.written(subject);
    if (found.isEpoch()) {
      // Text needs a cast for arithmetic, and an integer of seconds overflows when multiplied.
      if (!context.has(Trait.COERCES_TEXT)
          && (seen.values().getFirst() instanceof Value.Text
              || (found == Notation.SECONDS && wanted.isEpoch()))) {
        term = context.sql(Fragment.CAST_NUMBER, term);
      } else {
        term = context.operand(subject);
      }
      return "For those, use "
          + (wanted.isEpoch()
              ? found.inUnitOf(wanted, term)
              : found.conversion(term, context.dialect()));
    }
    if (found == Notation.ISO || found == Notation.JULIAN) {
      return "Tell the notations apart with CASE, and convert each to YYYY-MM-DD";
    }
    String digits = label.replace(".", "\\.").replaceAll("[DMY]", "\\\\d") + "( \\d\\d:[\\d:.]+)?";
    boolean fixedWidth =
        !label.contains(" ")
            && seen.values().stream().allMatch(value -> value.asText().matches(digits));
    boolean timed = seen.values().stream().anyMatch(value -> value.asText().contains(" "));
    return fixedWidth && found != Notation.UNPADDED && found != Notation.COMPACT
        ? "Use " + rearranged(term, label, timed)
        : "Convert those to YYYY-MM-DD first";
  }

  private String rearranged(String term, String label, boolean timed) {
    BinaryOperator<String> join = (left, right) -> context.sql(Fragment.CONCATENATE, left, right);
    String date =
        Stream.of("YYYY", "MM", "DD")
            .map(part -> "substr(%s,%s,%s)".formatted(term, label.indexOf(part) + 1, part.length()))
            .reduce((left, right) -> join.apply(join.apply(left, "'-'"), right))
            .orElseThrow();
    String whole = timed ? join.apply(date, "substr(" + term + ",11)") : date;
    return "CASE WHEN %s LIKE '%s%%' THEN %s ELSE %s END"
        .formatted(term, label.replaceAll("[DMY]", "_"), whole, term);
  }
}
