package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Spelling;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** A query that found nothing because it asks for a value that is stored a little differently. */
record NearMatchRule(HintContext context) implements HintRule {
  private static final int MAX_TEXTS = 5;
  private static final int MAX_TEXT_LENGTH = 200;
  private static final int MIN_MISSPELT_LENGTH = 4;
  private static final String MAY_TAKE_ACCENT = "[^ -~]|[aeiouycnsz\\\\]";

  @Override
  public Optional<HintContext.Note> note(Site site) {
    if (!context.isBlank()) {
      return Optional.empty();
    }
    return Comparison.in(site.term()).stream()
        .filter(
            comparison ->
                !comparison.isNegated()
                    && !comparison.isRange()
                    && comparison.others().stream().allMatch(Term.Constant.class::isInstance))
        .flatMap(comparison -> near(site.at(comparison.subject()), comparison).stream())
        .findFirst();
  }

  private Optional<HintContext.Note> near(Site site, Comparison comparison) {
    Term subject = comparison.subject();
    List<String> texts =
        comparison.texts().stream()
            .filter(text -> !Spelling.bare(text).isEmpty() && text.length() <= MAX_TEXT_LENGTH)
            .limit(MAX_TEXTS)
            .toList();
    if (!context.takesText(subject) || comparison.operator().equals("rlike")) {
      return Optional.empty();
    }
    List<Value> near = ofOtherType(site, comparison);
    for (int i = 0; near.isEmpty() && i < texts.size(); i++) {
      near =
          comparison.isPattern() && texts.get(i).contains("%")
              ? containing(site, texts.get(i))
              : alike(site, texts.get(i));
    }
    if (near.isEmpty() || !context.witnesses().findAnywhere(site, comparison::matching).isEmpty()) {
      return Optional.empty();
    }
    String asked = Wording.some(comparison.others().stream().map(context::written).toList(), 3);
    String held = context.holds(subject) + Wording.some(near.stream().map(Words::of).toList(), 3);
    String fix =
        comparison.isPattern() && !context.has(Trait.LIKE_IGNORES_CASE)
            ? ". Try that spelling, or " + context.sql(Fragment.ANY_CASE_OPERATOR)
            : ". If that is what you meant, write it exactly so";
    return context.note("spelling", subject, "Nothing matched " + asked + ", but " + held + fix);
  }

  /** With dynamic typing 2025 is not '2025', unless a column's type converts one of them. */
  private List<Value> ofOtherType(Site site, Comparison comparison) {
    String digits = ((Term.Constant) comparison.other()).value().asText();
    boolean numeric =
        site.term().origin().filter(origin -> origin.column().family().isNumber()).isPresent();
    if (!context.has(Trait.DYNAMIC_TYPING)
        || numeric
        || comparison.isPattern()
        || !digits.matches("\\d{1,18}")) {
      return List.of();
    }
    String number = context.markers().literal(digits.replaceFirst("^0+", ""));
    UnaryOperator<String> equal =
        term -> "ltrim(trim(" + term + "), '0') = " + number + " AND " + term + " <> ''";
    return context.witnesses().findAnywhere(site, equal).values();
  }

  private List<Value> containing(Site site, String pattern) {
    String part = Spelling.unaccented(pattern).replaceAll("^%+|%+$", "");
    List<Value> ofOtherCase =
        context.has(Trait.LIKE_IGNORES_CASE)
            ? List.of()
            : like(site, Spelling.plain(pattern)).values();
    return !ofOtherCase.isEmpty()
        ? ofOtherCase
        : like(site, Spelling.plain(pattern).replaceAll(MAY_TAKE_ACCENT, "_"))
            .where(value -> fits(Spelling.unaccented(value.asText()), part, pattern))
            .values();
  }

  private static boolean fits(String text, String part, String pattern) {
    return pattern.startsWith("%")
        ? pattern.endsWith("%") ? text.contains(part) : text.endsWith(part)
        : text.startsWith(part);
  }

  private List<Value> alike(Site site, String text) {
    if (Numeral.isPlain(text)) {
      return List.of();
    }
    String bare = Spelling.bare(text);
    String pattern =
        Spelling.BETWEEN_WORDS
            .matcher(Spelling.plain(text))
            .replaceAll("%")
            .replaceAll("(?<=\\p{L})(?=\\d)", "%")
            .replaceAll(MAY_TAKE_ACCENT, "_");
    List<Value> alike =
        like(site, pattern).where(value -> Spelling.bare(value.asText()).equals(bare)).values();
    return !alike.isEmpty()
        ? alike
        : site.term()
            .origin()
            .filter(origin -> !origin.column().masked())
            .map(origin -> misspelt(origin, bare))
            .orElse(List.of());
  }

  private Seen like(Site site, String pattern) {
    UnaryOperator<String> like =
        term ->
            "lower(trim(" + context.text(term) + ")) LIKE " + context.markers().literal(pattern);
    return context.witnesses().findAnywhere(site, like);
  }

  /** Only among categories: among names or codes, one letter's difference is another thing. */
  private List<Value> misspelt(Term.Origin origin, String bare) {
    boolean repeats = context.witnesses().repeats(origin);
    var edits =
        new DamerauLevenshteinDistance(
            !repeats || bare.length() < MIN_MISSPELT_LENGTH ? 0 : bare.length() < 9 ? 1 : 2);
    return context.witnesses().categories(origin).stream()
        .filter(
            value ->
                value instanceof Value.Text && isSlip(bare, Spelling.bare(value.asText()), edits))
        .toList();
  }

  private static boolean isSlip(String asked, String stored, DamerauLevenshteinDistance edits) {
    return edits.apply(asked, stored) >= 0
        && asked.replaceAll("\\D", "").equals(stored.replaceAll("\\D", ""))
        && (asked.length() > MIN_MISSPELT_LENGTH
            || asked.length() != stored.length()
            || asked.equals(stored))
        && !stored.isEmpty()
        && asked.charAt(0) == stored.charAt(0);
  }
}
