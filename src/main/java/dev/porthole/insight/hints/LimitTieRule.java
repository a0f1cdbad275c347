package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Words;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A LIMIT that keeps some of the rows that rank equally, and leaves others out. */
record LimitTieRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    return site.isBlock() && !isOrderedByKey(site.block())
        ? RankedRows.of(context, site).flatMap(ranked -> tie(site.block(), ranked))
        : Optional.empty();
  }

  /** Spares the probe where no two rows can tie. */
  private static boolean isOrderedByKey(Block block) {
    List<String> columns =
        block.orderKeys().stream()
            .flatMap(key -> key.origin().stream())
            .map(origin -> origin.column().name())
            .toList();
    return block.groups().isEmpty()
        ? block.relations().size() == 1
            && block
                .relations()
                .getFirst()
                .table()
                .filter(table -> Declared.unique(table, columns))
                .isPresent()
        : block.groups().stream()
            .allMatch(
                group -> block.orderKeys().stream().anyMatch(key -> key.sql().equals(group.sql())));
  }

  private Optional<HintContext.Note> tie(Block block, RankedRows ranked) {
    List<RankedRows.RankedRow> rows = ranked.rows();
    List<Value> edge = rows.get(ranked.end() - 1).keys();
    List<RankedRows.RankedRow> tied = rows.stream().filter(row -> row.keys().equals(edge)).toList();
    // Rows that read alike give the same result whichever is kept.
    if (!rows.get(ranked.end()).keys().equals(edge)
        || tied.stream().distinct().count() == 1
        || edge.stream()
            .anyMatch(
                value ->
                    value instanceof Value.Blob
                        || (value instanceof Value.Text text && text.isCut()))) {
      return Optional.empty();
    }
    int differing =
        IntStream.range(0, block.outputs().size())
            .filter(i -> tied.stream().map(row -> row.outputs().get(i)).distinct().count() > 1)
            .findFirst()
            .orElseThrow();
    String examples =
        Wording.some(
            tied.stream()
                .map(row -> Words.of(row.outputs().get(differing), 30))
                .distinct()
                .toList(),
            3);
    boolean more =
        rows.size() == ranked.end() + RankedRows.BEYOND && rows.getLast().keys().equals(edge);
    long kept =
        rows.subList(ranked.first(), ranked.end()).stream()
            .filter(row -> row.keys().equals(edge))
            .count();
    Term key = block.orderKeys().getFirst();
    return context.note(
        "limit",
        key,
        "%s%s tie at %s = %s (%s is %s), and LIMIT keeps an arbitrary %s of them. Report the tie, or add to ORDER BY"
            .formatted(
                more ? "At least " : "",
                Wording.count(tied.size(), "row"),
                context.written(key),
                Words.of(edge.getFirst()),
                context.written(block.outputs().get(differing).term()),
                examples,
                kept));
  }
}
