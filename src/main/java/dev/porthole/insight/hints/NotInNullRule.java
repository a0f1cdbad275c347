package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import java.util.List;
import java.util.Optional;

/** NOT IN, which holds for no row once its list has a NULL. */
record NotInNullRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    if (!(site.term() instanceof Term.Call call) || !call.is("not in")) {
      return Optional.empty();
    }
    for (Term item : call.arguments().subList(1, call.arguments().size())) {
      if (item instanceof Term.Constant(String _, Value.Null _)) {
        String fix = "Take it out, and test for NULL with IS NOT NULL";
        return context.note(
            "null", call, "The list after NOT IN holds NULL, so no row passes. " + fix);
      }
      for (Block block :
          item instanceof Term.Subquery subquery ? subquery.blocks() : List.<Block>of()) {
        Optional<HintContext.Note> note =
            block.outputs().size() == 1
                ? nulls(site, call, Site.in(block, block.outputs().getFirst().term()))
                : Optional.empty();
        if (note.isPresent()) {
          return note;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<HintContext.Note> nulls(Site site, Term.Call call, Site inner) {
    Term listed = inner.term();
    Seen seen = context.find(inner.at(listed), term -> term + " IS NULL");
    boolean plain =
        listed instanceof Term.Field
            && inner.block().relations().size() == 1
            && inner.block().relations().getFirst().table().isPresent();
    if (seen.isEmpty() && plain) {
      return Optional.empty();
    }
    // The subquery's outer conditions, its LIMIT or its EXCEPT may leave the NULLs out after all.
    boolean certain = !seen.isEmpty() && inner.guards().stream().allMatch(inner.block()::computes);
    String dropped =
        "SELECT 1 %s AND (%s) IS NOT NULL AND (%s) IS NULL LIMIT 1"
            .formatted(site.rows(), call.first().sql(), call.sql());
    if (!context.witnesses().exactly(site, dropped).map(rows -> !rows.isEmpty()).orElse(certain)) {
      return Optional.empty();
    }
    String finding = context.holds(listed) + "NULL" + (certain ? seen.count() : "");
    String fix =
        "Use NOT EXISTS, or add " + context.written(listed) + " IS NOT NULL to the subquery";
    return context.note(
        "null", listed, finding + ", and NOT IN passes no row when its list has one. " + fix);
  }
}
