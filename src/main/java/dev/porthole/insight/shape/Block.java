package dev.porthole.insight.shape;

import java.util.ArrayList;
import java.util.List;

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

  private final List<Relation> relations = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();
  private final List<Term> filters = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();
  private final List<Term> groups = new ArrayList<>();
  private final List<Term> afterwards = new ArrayList<>();
  private final List<Term.Field> outerFields = new ArrayList<>();
  String from = "";
  boolean thinned;

  /** Whether {@code *} took columns that are not known. */
  boolean open;

  /** Whether the outputs are complete, so that the later clauses may use their names. */
  boolean isSelected;

  /** What follows FROM, joins included. */
  public String from() {
    return from;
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
