package dev.porthole.insight.shape;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A term at its place in a query.
 *
 * @param guards what holds for every row in which the term's value matters
 * @param from the block's FROM clause, less any condition that the term is part of
 */
public record Site(Block block, Term term, List<Term> guards, String from) {
  /** Each link of a chain has all the others as guards, so the work grows with its square. */
  private static final int MAX_CHAIN_LENGTH = 100;

  /** The rows that pass a block's WHERE. */
  public static Site in(Block block, Term term) {
    return new Site(block, term, block.filters(), block.from());
  }

  /** A block as a whole, whose term is a call named {@code select}. */
  public static Site of(Block block) {
    return in(
        block,
        new Term.Call(block.from(), "select", List.of(new Term.Constant("1", new Value.Int(1)))));
  }

  public boolean isBlock() {
    return term.is("select");
  }

  /** Another term, on the same rows. */
  public Site at(Term other) {
    return new Site(block, other, guards, from);
  }

  public Site guardedBy(List<Term> more) {
    return new Site(block, term, Stream.concat(guards.stream(), more.stream()).toList(), from);
  }

  public Site without(Predicate<Term> guard) {
    return new Site(block, term, guards.stream().filter(guard.negate()).toList(), from);
  }

  /** Holds where a condition is false or NULL. */
  public static Term unless(Term condition) {
    return new Term.Call("(" + condition.sql() + ") IS NOT TRUE", "unless", List.of(condition));
  }

  /** The sites of a call's arguments, each with what must hold for it to decide anything. */
  public List<Site> parts() {
    List<Term> parts = List.copyOf(term.parts());
    if (parts.size() > MAX_CHAIN_LENGTH && term.is("and", "or", "case")) {
      return List.of();
    }
    List<Site> sites = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      sites.add(at(parts.get(i)).guardedBy(conditions(parts, i)));
    }
    return sites;
  }

  private List<Term> conditions(List<Term> parts, int index) {
    List<Term> conditions = new ArrayList<>();
    boolean isResult = term.is("case", "filter") && index % 2 == 1;
    for (int i = 0; i < parts.size() && term.is("and", "or", "case", "filter"); i++) {
      if ((term.is("and") && i != index) || (isResult && i == index - 1)) {
        conditions.addAll(parts.get(i).is("and") ? parts.get(i).parts() : List.of(parts.get(i)));
      } else if ((term.is("or") && i != index) || (term.is("case") && i < index && i % 2 == 0)) {
        conditions.add(unless(parts.get(i)));
      }
    }
    return conditions;
  }

  /** The terms that can give this one its value, through CASE and coalesce. */
  public List<Site> results() {
    if (!term.is("case", "coalesce", "ifnull")) {
      return List.of(this);
    }
    List<Site> parts = parts();
    return IntStream.range(0, parts.size())
        .filter(i -> !term.is("case") || i % 2 == 1 || i == parts.size() - 1)
        .boxed()
        .flatMap(i -> parts.get(i).results().stream())
        .toList();
  }

  /** {@code FROM ... WHERE ...} for these rows. Guards that need an outer row are left out. */
  public String rows() {
    return clauses(from, guards.stream().filter(block::computes));
  }

  /** The same from one relation alone, with the conditions that concern it alone. */
  public String rowsOf(Relation relation) {
    Stream<Term> links =
        block.links().stream()
            .filter(link -> from.contains(link.marker()))
            .map(Block.Link::condition);
    return clauses(
        relation.item(),
        Stream.concat(guards.stream(), links)
            .filter(
                guard ->
                    !guard.spansRows()
                        && guard.fields().stream()
                            .allMatch(field -> field.relation().equals(relation))));
  }

  private static String clauses(String from, Stream<Term> conditions) {
    return (from.isEmpty() ? "" : "FROM " + from)
        + " WHERE "
        + Stream.concat(
                Stream.of("1 = 1"), conditions.map(condition -> "(" + condition.sql() + ")"))
            .collect(joining(" AND "));
  }
}
