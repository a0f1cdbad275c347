package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import dev.porthole.sql.TypeFamily;
import dev.porthole.text.EncodedBytes;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** A comparison with text that skips the same text, or the same UUID, kept in a BLOB. */
record BlobComparisonRule(HintContext context) implements HintRule {
  private static final int MAX_TEXTS = 20;

  @Override
  public Optional<HintContext.Note> note(Site site) {
    return Comparison.in(site.term()).stream()
        .filter(
            comparison ->
                !comparison.isRange()
                    && !comparison.texts().isEmpty()
                    && comparison.texts().size() <= MAX_TEXTS
                    && holdsBlobs(comparison.subject()))
        .flatMap(comparison -> skipped(site, comparison).stream())
        .findFirst();
  }

  private boolean holdsBlobs(Term term) {
    return term.origin()
        .filter(
            origin ->
                origin.column().family() == TypeFamily.BINARY
                    || (context.has(Trait.DYNAMIC_TYPING)
                        && context.witnesses().peek(origin).stream()
                            .anyMatch(Value.Blob.class::isInstance)))
        .filter(
            origin ->
                !origin.column().masked()
                    && !(origin.column().family() == TypeFamily.BINARY
                        && context.witnesses().peek(origin).isEmpty()))
        .isPresent();
  }

  private Optional<HintContext.Note> skipped(Site site, Comparison comparison) {
    Term subject = comparison.subject();
    String column = subject.sql();
    List<String> uuids =
        comparison.texts().stream()
            .flatMap(text -> EncodedBytes.ofUuid(text).stream())
            .map(context.markers()::literal)
            .toList();
    List<String> tests = new ArrayList<>();
    if (!uuids.isEmpty()) {
      tests.add(column + " IN (" + String.join(", ", uuids) + ")");
    }
    // With strict types, the text is converted to bytes and does match.
    if (context.has(Trait.DYNAMIC_TYPING) && !comparison.operator().equals("rlike")) {
      tests.add(comparison.matching(context.sql(Fragment.BLOB_AS_TEXT, column)));
    }
    if (tests.isEmpty() || !site.block().computes(subject)) {
      return Optional.empty();
    }
    String select =
        "SELECT %s %s AND (%s) AND NOT (%s) LIMIT 1"
            .formatted(
                column, site.rows(), String.join(" OR ", tests), comparison.matching(column));
    if (!(context
            .witnesses()
            .briefly(site.block(), select)
            .flatMap(rows -> rows.stream().findFirst())
            .map(List::getFirst)
            .orElse(null)
        instanceof Value.Blob blob)) {
      return Optional.empty();
    }
    Optional<String> text = EncodedBytes.text(blob.bytes(), blob.size());
    String fix =
        text.isPresent() || uuids.isEmpty()
            ? "Compare " + context.sql(Fragment.BLOB_AS_TEXT, context.written(subject))
            : "Compare it with "
                + context.sql(Fragment.BLOB_LITERAL, HexFormat.of().formatHex(blob.bytes()));
    String held = text.map(Value.Text::new).map(Words::of).orElse("that value");
    return context.note(
        "blob",
        subject,
        "%s%s as a BLOB, which no text matches. %s".formatted(context.holds(subject), held, fix));
  }
}
