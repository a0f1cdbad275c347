package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Spelling;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Fragment;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A join that misses partners whose keys differ only in spacing, case or type. */
record JoinKeyFormatRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    if (!site.isBlock()) {
      return Optional.empty();
    }
    return Equijoin.in(site.block()).stream()
        .filter(
            join ->
                !join.condition().isMasked() && (mayBeText(join.left()) || mayBeText(join.right())))
        .flatMap(join -> Stream.of(join, join.mirrored()))
        .flatMap(join -> missed(site, join).stream())
        .findFirst();
  }

  private boolean mayBeText(Term.Field field) {
    return context.takesText(field)
        && field.origin().filter(origin -> origin.column().family().isNumber()).isEmpty();
  }

  /** The text of a key, without what could differ: case, spaces and leading zeros. */
  private String plain(String key) {
    String text = context.sql(Fragment.CAST_TEXT, key);
    String trimmed = context.sql(Fragment.TRIM_CHARACTERS, text, "'" + Spelling.PADDING + "'");
    return context.sql(Fragment.TRIM_LEADING_ZEROS, "lower(" + trimmed + ")");
  }

  private Optional<HintContext.Note> missed(Site site, Equijoin join) {
    String left = join.left().sql();
    String right = join.right().sql();
    String partners =
        "FROM %s WHERE %s IS NOT NULL".formatted(join.right().relation().item(), right);
    // Two look-ups in lists are far cheaper than a join on an expression.
    String unmatched =
        "%s AND %s NOT IN (SELECT %s %s) AND %s IN (SELECT %s %s) AND %5$s <> ''"
            .formatted(
                site.rowsOf(join.left().relation()),
                left,
                right,
                partners,
                plain(left),
                plain(right),
                partners);
    if (!context.hasRows(site.block(), unmatched).orElse(false)) {
      return Optional.empty();
    }
    Block block = site.block();
    String from =
        block.links().stream()
            .filter(link -> link.condition().equals(join.condition()) && !link.marker().isEmpty())
            .findFirst()
            .map(block::fromWithout)
            .orElse(block.from());
    boolean implied = from.equals(block.from()) && !block.filters().contains(join.condition());
    String rows =
        implied
            ? "FROM %s, %s WHERE 1 = 1"
                .formatted(join.left().relation().item(), join.right().relation().item())
            : new Site(block, join.condition(), site.guards(), from)
                .without(guard -> guard.equals(join.condition()) || guard.is("is null"))
                .rows();
    String pair =
        "SELECT %1$s, %2$s %3$s AND %1$s IN (SELECT * FROM (SELECT %1$s %4$s LIMIT 100) AS few) AND %5$s = %6$s AND NOT (%7$s)"
            .formatted(
                left, right, rows, unmatched, plain(left), plain(right), join.condition().sql());
    return context
        .first(site, pair)
        .flatMap(values -> note(join, values.getFirst(), values.getLast()));
  }

  private Optional<HintContext.Note> note(Equijoin join, Value left, Value right) {
    List<String> texts = List.of(left.asText(), right.asText());
    boolean numbers = texts.stream().allMatch(Numeral::isPlain);
    if (!numbers && !Spelling.plain(left.asText()).equals(Spelling.plain(right.asText()))) {
      return Optional.empty();
    }
    UnaryOperator<String> tidy =
        key -> numbers ? context.sql(Fragment.CAST_NUMBER, key) : "lower(trim(" + key + "))";
    String fix =
        numbers || Spelling.trimUnites(texts)
            ? "Join on "
                + tidy.apply(context.written(join.left()))
                + " = "
                + tidy.apply(context.written(join.right()))
            : "Remove those characters from both sides";
    String finding =
        "%s%s and %s%s, which the join does not match. "
            .formatted(
                context.holds(join.left()),
                Words.of(left),
                context.holds(join.right()),
                Words.of(right));
    return context.note("spelling", join.left(), finding + fix);
  }
}
