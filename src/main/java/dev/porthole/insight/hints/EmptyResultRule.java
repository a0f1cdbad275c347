package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Table;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Relation;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Words;
import java.util.List;
import java.util.Optional;

/** A query that found nothing: the join or the condition that removed its last rows. */
record EmptyResultRule(HintContext context) implements HintRule {
  private static final int MAX_CONDITIONS = 20;

  @Override
  public Optional<HintContext.Note> note(Site site) {
    Block.Use use = site.block().use();
    return site.isBlock()
            && (use == Block.Use.RESULT || use == Block.Use.RESULT_ARM)
            && context.isBlank()
        ? cause(site.block()).map(text -> new HintContext.Note("empty", text + "."))
        : Optional.empty();
  }

  private Optional<String> cause(Block block) {
    if (!block.isSelfContained() || block.conditions().size() > MAX_CONDITIONS) {
      return Optional.empty();
    }
    Optional<Boolean> hasRows = context.hasRows(Site.of(block));
    if (hasRows.isEmpty()) {
      // The samples of two tables need not join, so only a lone table's is asked.
      return block.relations().size() == 1
          ? EmptyingCondition.ofFilters(context, block, false).flatMap(this::explain)
          : Optional.empty();
    }
    return hasRows.get() ? having(block).or(() -> outputs(block)) : rows(block);
  }

  private boolean isEmpty(Block block) {
    return block.isSelfContained()
        && isEmpty(block, block.groups().isEmpty() ? Site.of(block).rows() : block.source());
  }

  private boolean isEmpty(Block block, String clauses) {
    return !context.hasRows(block, clauses).orElse(true);
  }

  private Optional<String> rows(Block block) {
    for (Relation relation : block.relations()) {
      if (block.isOptional(relation)) {
        continue;
      }
      if (relation.blocks().size() == 1 && isEmpty(relation.blocks().getFirst())) {
        return cause(relation.blocks().getFirst());
      }
      if (relation.table().orElse(null) instanceof Table table
          && isEmpty(block, "FROM " + relation.item())) {
        // The schema shows an empty table, so it is named only where it removes another's rows.
        return block.relations().stream()
            .filter(other -> other.table().isPresent() && !isEmpty(block, "FROM " + other.item()))
            .findFirst()
            .map(
                _ ->
                    "The join finds nothing, since "
                        + Words.visible(table.sqlName())
                        + " has no rows");
      }
    }
    for (Equijoin join : Equijoin.in(block)) {
      if (!block.isOptional(join.left().relation())
          && !block.isOptional(join.right().relation())
          && isEmpty(block, join.rows())) {
        String sides = alone(block, ": ", join.left()) + alone(block, "; ", join.right());
        return Optional.of(
                "The join on " + context.written(join.condition()) + " matches no rows" + sides)
            .filter(_ -> !join.condition().isMasked());
      }
    }
    boolean joinsNothing = block.relations().size() > 1 && isEmpty(block, "FROM " + block.from());
    return (joinsNothing
            ? EmptyingCondition.ofJoins(context, block)
            : EmptyingCondition.ofFilters(context, block, true))
        .flatMap(this::explain);
  }

  private String alone(Block block, String lead, Term.Field field) {
    return HeldValues.of(context, block, field, "FROM " + field.relation().item())
        .map(held -> lead + context.holds(field) + held.words())
        .orElse("");
  }

  /** A subquery with no rows is the deeper cause. */
  private Optional<String> explain(EmptyingCondition condition) {
    if (condition.seeksUnmatchedRows()) {
      return Optional.empty();
    }
    Optional<Block> inner =
        condition.site().term().subqueries().stream().filter(this::isEmpty).findFirst();
    return inner.isPresent() ? cause(inner.get()) : condition.words();
  }

  private Optional<String> having(Block block) {
    if (!(block.having().orElse(null) instanceof Term condition)
        || seeksDuplicates(condition)
        || block.groups().isEmpty()
        || !isEmpty(block)) {
      return Optional.empty();
    }
    String groups = Site.of(block).rows() + block.groupBy();
    String held =
        condition.aggregates().stream()
            .limit(1)
            .flatMap(
                term ->
                    HeldValues.of(context, block, term, groups)
                        .filter(HeldValues::whole)
                        .map(values -> ": " + context.holds(term) + values.words())
                        .stream())
            .collect(joining());
    return Optional.of("HAVING " + context.written(condition) + " removes every group" + held);
  }

  /** This is a check, which passes by finding nothing. */
  private static boolean seeksDuplicates(Term condition) {
    return condition.is(">", ">=")
        && condition.parts().getFirst().is("count")
        && condition.parts().getLast().sql().equals(condition.is(">") ? "1" : "2");
  }

  /** Rows reach the result, and its totals have nothing to take from them. */
  private Optional<String> outputs(Block block) {
    for (Block.Output output : block.outputs()) {
      Optional<Block> inner = output.term().subqueries().stream().filter(this::isEmpty).findFirst();
      if (inner.isPresent()) {
        return cause(inner.get());
      }
      for (Term aggregate : output.term().aggregates()) {
        if (aggregate.is("count", "sum", "avg", "min", "max")
            && aggregate.parts().getFirst().inside("distinct") instanceof Term.Field field
            && !block.isOptional(field.relation())
            && isEmpty(block, Site.of(block).rows() + " AND " + field.sql() + " IS NOT NULL")) {
          return Optional.of(
              "The query has rows, but " + context.name(field) + " is NULL in all of them");
        }
      }
    }
    List<Block> below =
        block.relations().size() == 1 ? block.relations().getFirst().blocks() : List.of();
    return below.size() == 1 ? cause(below.getFirst()) : Optional.empty();
  }
}
