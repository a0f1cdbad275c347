package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column that is neither grouped nor aggregated, and has several values within a group. */
record BareColumnRule(HintContext context) implements HintRule {
  private static final int MAX_COLUMNS = 20;

  @Override
  public Optional<HintContext.Note> note(Site site) {
    Block block = site.block();
    if (!site.isBlock()
        || !context.has(Trait.BARE_COLUMNS)
        || !block.aggregates()
        || block.use() == Block.Use.EXISTS
        || !block.isSelfContained()
        || (context.has(Trait.ROW_OF_EXTREME) && takesRowOfExtreme(block))) {
      return Optional.empty();
    }
    List<Term> bare =
        Stream.concat(block.outputs().stream().map(Block.Output::term), block.orderKeys().stream())
            .flatMap(term -> bareParts(block, term))
            .filter(term -> !term.isMasked() && !isFixedByKey(block, term))
            .distinct()
            .limit(MAX_COLUMNS)
            .toList();
    if (bare.isEmpty()) {
      return Optional.empty();
    }
    // Each column gives three: the number of its values in the group, and two of them.
    String columns =
        IntStream.range(0, bare.size())
            .mapToObj(
                i ->
                    "count(DISTINCT %1$s) AS n%2$s, min(%1$s), max(%1$s)"
                        .formatted(bare.get(i).sql(), i))
            .collect(joining(", "));
    String kept = block.limitClauses();
    String several =
        IntStream.range(0, bare.size()).mapToObj(i -> "n" + i + " > 1").collect(joining(" OR "));
    String select =
        "SELECT * FROM (SELECT %s %s) AS t WHERE %s LIMIT 1"
            .formatted(columns, block.source() + kept, several);
    boolean keepsAll = kept.isEmpty() && block.having().isEmpty();
    return context
        .witnesses()
        .exactly(site, select)
        .or(() -> keepsAll ? context.witnesses().ofSamples(block, select) : Optional.empty())
        .flatMap(rows -> rows.stream().findFirst())
        .flatMap(row -> note(block, bare, row));
  }

  private Optional<HintContext.Note> note(Block block, List<Term> bare, List<Value> row) {
    int at =
        IntStream.range(0, bare.size())
            .filter(i -> row.get(3 * i).asLong() > 1)
            .findFirst()
            .orElseThrow();
    return context.note(
        "bare",
        bare.get(at),
        "%s has several values in %s, such as %s and %s, and an arbitrary one is taken. Group by it, or aggregate it"
            .formatted(
                context.written(bare.get(at)),
                block.groups().isEmpty() ? "these rows" : "one group",
                Words.of(row.get(3 * at + 1), 30),
                Words.of(row.get(3 * at + 2), 30)));
  }

  private boolean takesRowOfExtreme(Block block) {
    return block
            .terms()
            .flatMap(term -> term.aggregates().stream())
            .filter(term -> term.is("min", "max"))
            .map(this::spelling)
            .distinct()
            .count()
        == 1;
  }

  /** The largest parts of a term that hold no aggregate and are no group's key. */
  private Stream<Term> bareParts(Block block, Term term) {
    if (term.fields().isEmpty()
        || term.is("over")
        || term.aggregates().contains(term)
        || block.groups().stream().anyMatch(group -> isSame(group, term))) {
      return Stream.empty();
    }
    if (term.spansRows()) {
      return term.parts().stream().flatMap(part -> bareParts(block, part));
    }
    // An aggregate that is not known here would fail the probe, since aggregates do not nest.
    return term.fields().stream()
            .allMatch(field -> block.groups().stream().anyMatch(field::isSameAs))
        ? Stream.empty()
        : Stream.of(term);
  }

  private boolean isSame(Term one, Term other) {
    return one instanceof Term.Field field
        ? field.isSameAs(other)
        : spelling(one).equals(spelling(other));
  }

  private String spelling(Term term) {
    return Names.fold(context.markers().restore(term.sql()));
  }

  private static boolean isFixedByKey(Block block, Term term) {
    return term.fields().stream()
        .map(Term.Field::relation)
        .allMatch(
            relation -> {
              List<String> grouped =
                  block.groups().stream()
                      .filter(
                          group ->
                              group instanceof Term.Field field
                                  && field.relation().equals(relation))
                      .flatMap(group -> group.origin().stream())
                      .map(origin -> origin.column().name())
                      .toList();
              return relation.table().filter(table -> Declared.unique(table, grouped)).isPresent();
            });
  }
}
