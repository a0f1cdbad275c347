package dev.porthole.insight.shape;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One SELECT, with its clauses taken apart. The binder fills it in. */
public final class Block {
  /** A column of the result. */
  public record Output(String name, Term term) {}

  /**
   * One condition of a join.
   *
   * @param marker what stands for it in {@link #from}; empty where USING or NATURAL implies it
   */
  public record Link(Term condition, String marker) {}

  /** What a block's rows are for. */
  public enum Use {
    /** They are the query's result. */
    RESULT,
    /** They are one side of the result's UNION, INTERSECT or EXCEPT. */
    RESULT_ARM,
    /** Only whether there are any matters. */
    EXISTS,
    PART
  }

  private final List<Relation> relations = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();
  private final List<Term> filters = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();
  private final List<Term> groups = new ArrayList<>();
  private final List<Term> afterwards = new ArrayList<>();
  private final List<Term.Field> outerFields = new ArrayList<>();
  final List<String> order = new ArrayList<>();
  final Set<Relation> optional = new HashSet<>();
  String from = "";
  boolean thinned;
  boolean distinct;
  long limit;
  long offset;
  Use use = Use.PART;

  /** Whether {@code *} took columns that are not known. */
  boolean open;

  /** Whether the outputs are complete, so that the later clauses may use their names. */
  boolean isSelected;

  /** What follows FROM, joins included. */
  public String from() {
    return from;
  }

  /** The same without one condition, which must have a marker. */
  public String fromWithout(Link link) {
    return from.replace(link.marker(), "1 = 1");
  }

  public List<Relation> relations() {
    return relations;
  }

  public List<Link> links() {
    return links;
  }

  /** The conditions that WHERE joins with AND. */
  public List<Term> filters() {
    return filters;
  }

  public List<Output> outputs() {
    return outputs;
  }

  public List<Term> groups() {
    return groups;
  }

  /** HAVING, and each key of ORDER BY as a call named {@code asc} or {@code desc}. */
  public List<Term> afterwards() {
    return afterwards;
  }

  /** The keys of ORDER BY. */
  public List<Term> orderKeys() {
    return afterwards.stream()
        .filter(term -> term.is("asc", "desc"))
        .<Term>map(term -> term.parts().getFirst())
        .toList();
  }

  public Optional<Term> having() {
    return afterwards.stream().filter(term -> !term.is("asc", "desc")).findFirst();
  }

  /** The conditions of its joins and of WHERE. */
  public List<Term> conditions() {
    return Stream.concat(links.stream().map(Link::condition), filters.stream()).toList();
  }

  /** The expressions of all its clauses. */
  public Stream<Term> terms() {
    return Stream.of(outputs.stream().map(Output::term).toList(), conditions(), groups, afterwards)
        .flatMap(List::stream);
  }

  public Use use() {
    return use;
  }

  /** Its own LIMIT; 0 where it has none, or not a plain number. */
  public long limit() {
    return limit;
  }

  public long offset() {
    return offset;
  }

  public boolean isDistinct() {
    return distinct;
  }

  /** Whether an outer join may put NULLs in the place of this relation's row. */
  public boolean isOptional(Relation relation) {
    return optional.contains(relation);
  }

  /** Whether it gives a row for each group, or one for all rows. */
  public boolean aggregates() {
    return !groups.isEmpty()
        || outputs.stream().anyMatch(output -> !output.term().aggregates().isEmpty());
  }

  /**
   * Its GROUP BY clause after a space, or nothing. A constant would be read as an output's number.
   */
  public String groupBy() {
    List<String> keys =
        groups.stream().filter(key -> !(key instanceof Term.Constant)).map(Term::sql).toList();
    return keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys);
  }

  /** The same for ORDER BY. */
  public String orderBy() {
    return order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order);
  }

  /** The same for a LIMIT, with the order and the offset that it depends on. */
  public String limitClauses() {
    return limit == 0 ? "" : orderBy() + " LIMIT " + limit + " OFFSET " + offset;
  }

  /** Its clauses from FROM to HAVING, to follow any select list. */
  public String source() {
    return Site.of(this).rows()
        + groupBy()
        + having().map(term -> " HAVING " + term.sql()).orElse("");
  }

  /** Whether it can run on its own, with no row of an enclosing block. */
  public boolean isSelfContained() {
    return outerFields.isEmpty();
  }

  /** The columns of enclosing blocks that this one uses. */
  List<Term.Field> outerFields() {
    return outerFields;
  }

  /** Whether DISTINCT or LIMIT leaves rows out. */
  public boolean isThinned() {
    return thinned;
  }

  /** Whether each joined row that passes WHERE is a row of the result. */
  public boolean passesRowsOn() {
    return !thinned
        && groups.isEmpty()
        && outputs.stream().noneMatch(output -> output.term().spansRows());
  }

  /** Whether a term can be computed from this block's own rows, one at a time. */
  public boolean computes(Term term) {
    return !term.spansRows()
        && term.fields().stream().allMatch(field -> relations.contains(field.relation()));
  }
}
