package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Relation;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Words;
import dev.porthole.text.Wording;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A query that found nothing: the join or the condition that removed its last rows. */
record EmptyResultRule(HintContext context) implements HintRule {
  private static final int MAX_CONDITIONS = 20;

  @Override
  public Optional<HintContext.Note> note(Site site) {
    boolean isResult =
        site.block().use() == Block.Use.RESULT || site.block().use() == Block.Use.RESULT_ARM;
    return site.isBlock() && isResult && context.isBlank()
        ? cause(site.block()).map(text -> new HintContext.Note("empty", text + "."))
        : Optional.empty();
  }

  private Optional<String> cause(Block block) {
    if (!block.isSelfContained() || block.conditions().size() > MAX_CONDITIONS) {
      return Optional.empty();
    }
    return context
        .hasRows(Site.of(block))
        .flatMap(some -> some ? having(block).or(() -> outputs(block)) : rows(block));
  }

  private boolean isEmpty(Block block) {
    return block.isSelfContained()
        && isEmpty(
            block,
            block.aggregates() && !block.groups().isEmpty()
                ? block.source()
                : Site.of(block).rows());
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
      if (relation.table().isPresent() && isEmpty(block, "FROM " + relation.item())) {
        return relation
            .table()
            .filter(_ -> block.relations().size() > 1)
            .map(table -> Words.visible(table.sqlName()) + " has no rows");
      }
    }
    return unmatchedJoin(block)
        .or(() -> isEmpty(block, "FROM " + block.from()) ? link(block) : filter(block));
  }

  private Optional<String> unmatchedJoin(Block block) {
    return Equijoin.in(block).stream()
        .filter(
            join ->
                !block.isOptional(join.left().relation())
                    && !block.isOptional(join.right().relation()))
        .filter(join -> isEmpty(block, join.rows()))
        .findFirst()
        .map(
            join ->
                "The join on %s matches no rows%s%s"
                    .formatted(
                        context.written(join.condition()),
                        alone(block, ": ", join.left()),
                        alone(block, "; ", join.right())));
  }

  private String alone(Block block, String lead, Term.Field field) {
    return HeldValues.of(context, block, field, "FROM " + field.relation().item())
        .map(held -> lead + context.holds(field) + held.words())
        .orElse("");
  }

  /** The last condition of a join without which there would be rows. */
  private Optional<String> link(Block block) {
    for (Block.Link link : block.links().reversed()) {
      if (!link.marker().isEmpty()) {
        Site before =
            new Site(
                block, link.condition(), List.of(), block.from().replace(link.marker(), "1 = 1"));
        if (context.hasRows(before).orElse(false)) {
          return removal(before);
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Joins and keys are applied first, since the other conditions are meant to narrow their rows.
   */
  private Optional<String> filter(Block block) {
    List<Term> ordered =
        block.filters().stream()
            .sorted(
                Comparator.comparing((Term filter) -> Equijoin.of(block, filter).isEmpty())
                    .thenComparing(filter -> !KeyLookup.is(context, filter)))
            .toList();
    for (int i = 0; i < ordered.size(); i++) {
      Site before = new Site(block, ordered.get(i), ordered.subList(0, i), block.from());
      Optional<Boolean> left =
          i == ordered.size() - 1
              ? Optional.of(false)
              : context.hasRows(before.guardedBy(List.of(before.term())));
      if (!left.orElse(false)) {
        return left.flatMap(_ -> removal(before));
      }
    }
    return Optional.empty();
  }

  /** Says that the site's term is true of none of its rows. */
  private Optional<String> removal(Site site) {
    Term condition = site.term();
    if (seeksUnmatchedRows(site)) {
      return Optional.empty();
    }
    for (Block inner : subqueries(condition)) {
      if (isEmpty(inner)) {
        return cause(inner);
      }
    }
    if (KeyLookup.is(context, condition)) {
      return lostKey(site);
    }
    Optional<Term> subject =
        Comparison.in(condition).stream()
            .map(Comparison::subject)
            .findFirst()
            .or(() -> condition.fields().stream().findFirst());
    String written = context.written(condition);
    return subject
        .flatMap(
            term ->
                HeldValues.of(context, site.block(), term, site.rows())
                    .map(
                        held -> {
                          String rows = held.whole() ? Wording.count(held.rows(), "row") : "rows";
                          return "%s removes the last %s, in which %s%s"
                                  .formatted(written, rows, context.holds(term), held.words())
                              + subqueryValues(condition);
                        }))
        .or(
            () ->
                Optional.of(written + " removes the last rows").filter(_ -> !condition.isMasked()));
  }

  private String subqueryValues(Term condition) {
    return subqueries(condition).stream()
        .filter(
            inner ->
                inner.isSelfContained()
                    && inner.outputs().size() == 1
                    && !inner.outputs().getFirst().term().isMasked()
                    && inner.use() != Block.Use.EXISTS)
        .limit(1)
        .flatMap(
            inner -> {
              Term output = inner.outputs().getFirst().term();

              return HeldValues.of(
                  context,
                  inner,
                  new Term.Call("w", "", List.of()),
                  "FROM (SELECT %s AS w %s) AS s"
                      .formatted(output.sql(), inner.source() + inner.limitClauses()))
                  .stream();
            })
        .map(held -> "; the subquery gives " + held.words())
        .collect(joining());
  }

  /** A search for rows that lack a partner is a check, which passes by finding none. */
  private static boolean seeksUnmatchedRows(Site site) {
    Term condition = site.term();
    return (condition.is("not", "not in") && condition.contains(Term.Subquery.class::isInstance))
        || (condition.is("is null")
            && condition.fields().stream()
                .anyMatch(field -> site.block().isOptional(field.relation())));
  }

  /** A key that is not there needs no note, unlike a name that is there and joins nothing. */
  private Optional<String> lostKey(Site site) {
    Relation own = site.term().fields().getFirst().relation();
    boolean byName =
        site.term().contains(term -> term instanceof Term.Constant(String _, Value.Text _));
    boolean isStored =
        byName
            && site.block().relations().size() > 1
            && site.term().fields().stream().allMatch(field -> field.relation().equals(own))
            && context
                .hasRows(site.block(), site.guardedBy(List.of(site.term())).rowsOf(own))
                .orElse(false);
    return Optional.of(
            "%s has a row with %s, but the joins and other conditions leave it out"
                .formatted(Words.visible(own.name()), context.written(site.term())))
        .filter(_ -> isStored);
  }

  private static List<Block> subqueries(Term term) {
    return term instanceof Term.Subquery subquery
        ? subquery.blocks().size() == 1 ? subquery.blocks() : List.of()
        : term.parts().stream().flatMap(part -> subqueries(part).stream()).toList();
  }

  private Optional<String> having(Block block) {
    return block
        .having()
        .filter(
            condition ->
                !seeksDuplicates(condition)
                    && !block.groups().isEmpty()
                    && isEmpty(block, block.source()))
        .map(
            condition -> {
              String held =
                  condition.aggregates().stream()
                      .findFirst()
                      .flatMap(
                          term ->
                              HeldValues.of(
                                      context, block, term, Site.of(block).rows() + block.groupBy())
                                  .map(values -> ": " + context.holds(term) + values.words()))
                      .orElse("");
              return "HAVING " + context.written(condition) + " removes every group" + held;
            });
  }

  /** This too is a check that passes by finding nothing. */
  private static boolean seeksDuplicates(Term condition) {
    return condition.is(">", ">=")
        && condition.parts().getFirst().is("count")
        && condition.parts().getLast().sql().equals(condition.is(">") ? "1" : "2");
  }

  /** Rows reach the result, and its totals have nothing to take from them. */
  private Optional<String> outputs(Block block) {
    for (Block.Output output : block.outputs()) {
      for (Block inner : subqueries(output.term())) {
        if (isEmpty(inner)) {
          return cause(inner);
        }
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
    return block.relations().stream()
        .filter(relation -> block.relations().size() == 1 && relation.blocks().size() == 1)
        .findFirst()
        .flatMap(relation -> cause(relation.blocks().getFirst()));
  }
}
