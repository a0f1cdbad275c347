package dev.porthole.insight.shape;

import dev.porthole.database.schema.Table;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One item of a FROM clause. Two mentions of a table are two relations. */
public final class Relation {
  /**
   * What a name in a FROM clause stands for. Views and CTEs are written out, so that a piece of the
   * query can run on its own.
   *
   * @param columns as {@link Markers#key} gives them; none where they are unknown
   * @param table where the rows are stored, or come from a view that could not be parsed
   * @param blocks what makes the rows otherwise, if that is known
   */
  record Content(String sql, List<String> columns, @Nullable Table table, List<Block> blocks) {}

  private final Content content;
  private final String name;
  private final String alias;
  private final String item;
  private final Map<String, Set<Term.Origin>> sources = new HashMap<>();

  /**
   * Gives content a place in a block.
   *
   * @param name for people
   * @param alias SQL that qualifies its columns, or empty
   * @param item SQL that puts it in a FROM clause
   */
  Relation(Content content, String name, String alias, String item) {
    this.content = content;
    this.name = name;
    this.alias = alias;
    this.item = item;
  }

  public String name() {
    return name;
  }

  public String item() {
    return item;
  }

  public List<String> columns() {
    return content.columns();
  }

  public Optional<Table> table() {
    return Optional.ofNullable(content.table());
  }

  public List<Block> blocks() {
    return content.blocks();
  }

  public String alias() {
    return alias;
  }

  public Term.Field field(String column, Markers markers) {
    String spelling = origin(column).map(origin -> origin.column().name()).orElse(column);
    return new Term.Field(
        (alias.isEmpty() ? "" : alias + ".") + markers.identifier(spelling), this, column);
  }

  /** What each of its blocks computes for a column. */
  public List<Term> definitions(String column) {
    int index = columns().indexOf(column);
    return index < 0
        ? List.of()
        : blocks().stream().map(block -> block.outputs().get(index).term()).toList();
  }

  /** The stored tables that it reads. */
  public Set<Table> tables() {
    Set<Table> tables = Collections.newSetFromMap(new IdentityHashMap<>());
    collect(tables, new HashSet<>());
    return tables;
  }

  private void collect(Set<Table> tables, Set<Block> seen) {
    table().ifPresent(tables::add);
    for (Block block : blocks()) {
      if (seen.add(block)) {
        block.relations().forEach(relation -> relation.collect(tables, seen));
      }
    }
  }

  Optional<Term.Origin> origin(String column) {
    int index = columns().indexOf(column);
    return table()
        .filter(_ -> index >= 0)
        .map(table -> new Term.Origin(table, table.columns().get(index)));
  }

  /** Kept, since a chain of CTEs can reach one column along very many paths. */
  Set<Term.Origin> sources(String column) {
    Set<Term.Origin> found = sources.get(column);
    if (found == null) {
      found = new LinkedHashSet<>(origin(column).stream().toList());
      for (Term definition : definitions(column)) {
        found.addAll(definition.sources());
      }
      sources.put(column, found);
    }
    return found;
  }
}
