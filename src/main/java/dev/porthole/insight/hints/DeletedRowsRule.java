package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.evidence.Witnesses;
import dev.porthole.insight.shape.Relation;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.DeletionMarker;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Fragment;
import java.util.Optional;

/** Rows that are marked as deleted, in a query that never mentions the marker. */
record DeletedRowsRule(HintContext context) implements HintRule {
  @Override
  public Optional<HintContext.Note> note(Site site) {
    return site.isBlock()
        ? site.block().relations().stream()
            .flatMap(relation -> marked(site, relation).stream())
            .findFirst()
        : Optional.empty();
  }

  private Optional<HintContext.Note> marked(Site site, Relation relation) {
    if (!(relation.table().orElse(null) instanceof Table table)
        || !(DeletionMarker.of(table).orElse(null) instanceof Column column)
        || context.shape().reads(table, column)) {
      return Optional.empty();
    }
    Term marker =
        relation.field(relation.columns().get(table.columns().indexOf(column)), context.markers());
    // As text, since a flag may be of a type that has no min or max.
    Term text = marker.writtenAs(context.sql(Fragment.CAST_TEXT, marker.sql()));
    Seen seen =
        context
            .witnesses()
            .find(site.at(text), term -> term + " NOT IN ('0', 'false', '')", Witnesses.By.LENGTH)
            .where(value -> DeletionMarker.isSet(value.asText()));
    if (seen.isEmpty()
        || !seen.values().stream().map(Value::asText).allMatch(DeletionMarker::fits)) {
      return Optional.empty();
    }
    Value example = seen.values().getFirst();
    String shown = example.asText().matches("\\d+|true") ? example.asText() : Words.of(example);
    return context.note(
        "deleted",
        marker,
        "The query takes in rows that are marked as deleted%s: %s%s. If they should not count, filter on it"
            .formatted(seen.count(), context.holds(marker), shown));
  }
}
