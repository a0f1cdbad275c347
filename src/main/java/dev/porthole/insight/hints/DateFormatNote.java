package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.evidence.Witnesses;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Notation;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The note on dates that were found in another notation than a query assumes, with the fix. */
record DateFormatNote(HintContext context, Term subject, Seen seen) {
  /** The dates at a site that meet a condition. */
  static Seen among(HintContext context, Site site, UnaryOperator<String> condition) {
    return context
        .witnesses()
        .find(site, condition, Witnesses.By.LENGTH)
        .where(value -> Notation.of(value).isPresent());
  }

  /** SQL that is true of the values in other notations, and false of most in this one. */
  static String unlike(HintContext context, String term, Notation notation) {
    // Text that is no number casts to 0, or to the year that it starts with.
    String number = context.sql(Fragment.CAST_NUMBER, term);
    return notation.isEpoch()
        ? number + " NOT BETWEEN " + notation.range() + " AND " + number + " > 0"
        : context.text(term) + " NOT LIKE '" + notation.likePattern() + "'";
  }

  /** Nothing if none were found. */
  Optional<HintContext.Note> note(String effect, Notation wanted) {
    if (seen.isEmpty()) {
      return Optional.empty();
    }
    Notation found = Notation.of(seen.values().getFirst()).orElseThrow();
    String label = found.label(seen.where(found::describes).values());
    String kind =
        found.isEpoch() || found == Notation.JULIAN ? label : "dates written with " + label;
    return Optional.of(
        context.note(
            "date",
            subject,
            context.holds(subject)
                + kind
                + ", "
                + seen.suchAs()
                + ", "
                + effect
                + ". "
                + fix(found, label, wanted)));
  }

  private String fix(Notation found, String label, Notation wanted) {
    String term = context.written(subject);
    if (found.isEpoch()) {
      // Text needs a cast for arithmetic, and an integer of seconds overflows when multiplied.
      if (!context.has(Trait.COERCES_TEXT)
          && (seen.values().getFirst() instanceof Value.Text
              || (found == Notation.SECONDS && wanted.isEpoch()))) {
        term = context.sql(Fragment.CAST_NUMBER, term);
      } else if (subject instanceof Term.Call call && !call.name().matches("\\w.*")) {
        term = "(" + term + ")";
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
    return fixedWidth && found != Notation.UNPADDED && found != Notation.COMPACT
        ? "Use "
            + rearranged(
                term, label, seen.values().stream().anyMatch(value -> value.asText().contains(" ")))
        : "Convert those to YYYY-MM-DD first";
  }

  private static String rearranged(String term, String label, boolean timed) {
    String parts =
        Stream.of("YYYY", "MM", "DD")
            .map(
                part ->
                    "substr(" + term + "," + (label.indexOf(part) + 1) + "," + part.length() + ")")
            .collect(joining("||'-'||"));
    return "CASE WHEN "
        + term
        + " LIKE '"
        + label.replaceAll("[DMY]", "_")
        + "%' THEN "
        + parts
        + (timed ? "||substr(" + term + ",11)" : "")
        + " ELSE "
        + term
        + " END";
  }
}
