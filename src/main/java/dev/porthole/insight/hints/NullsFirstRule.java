package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.sql.Fragment;
import java.util.Optional;

/** A LIMIT that keeps rows only because NULL sorts ahead of every value. */
record NullsFirstRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    Block block = site.block();
    if (!site.isBlock() || block.orderKeys().isEmpty() || block.orderBy().contains("NULLS FIRST")) {
      return Optional.empty();
    }
    Term key = block.orderKeys().getFirst();
    if (key.origin()
        .filter(
            origin ->
                origin.column().notNull()
                    || origin.table().primaryKey().contains(origin.column().name()))
        .isPresent()) {
      return Optional.empty();
    }
    return RankedRows.of(context, site)
        .filter(
            ranked ->
                ranked.first() == 0
                    && ranked.rows().getFirst().keys().getFirst() == Value.Null.NULL)
        .flatMap(
            _ ->
                context.note(
                    "limit",
                    key,
                    context.holds(key)
                        + "NULL, which sorts first here and so takes a place within the LIMIT. "
                        + context.sql(Fragment.NULLS_LAST)
                        + ", or leave those rows out"));
  }
}
