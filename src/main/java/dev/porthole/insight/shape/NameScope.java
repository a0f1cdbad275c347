package dev.porthole.insight.shape;

import dev.porthole.database.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/** The names that one place in a query can see. */
record NameScope(
    @Nullable NameScope outer, Block block, Map<String, Relation.Content> commonTables) {
  static NameScope outermost() {
    return new NameScope(null, new Block(), new HashMap<>());
  }

  NameScope enter(Block inner) {
    return new NameScope(this, inner, new HashMap<>());
  }

  Optional<Relation.Content> commonTable(String name) {
    return Optional.ofNullable(commonTables.get(name))
        .or(() -> outer == null ? Optional.empty() : outer.commonTable(name));
  }

  /** This block's output of that name. */
  Optional<Term> output(String name) {
    return block.outputs().stream()
        .filter(output -> output.name().equals(name))
        .map(Block.Output::term)
        .findFirst();
  }

  /**
   * What a name in an expression means. One that a piece of the query could not use is rewritten.
   */
  Term resolve(Column column, Markers markers) {
    String name = markers.key(column.getColumnName());
    String qualifier =
        column.getTable() == null || column.getTable().getName() == null
            ? ""
            : markers.key(column.getTable().getName());
    if (!qualifier.isEmpty()) {
      // Every table now has an alias, which takes no schema.
      column.setTable(new net.sf.jsqlparser.schema.Table(column.getTable().getName()));
    }
    String sql = column.toString();
    Optional<Term.Field> own = own(sql, qualifier, name, markers);
    if (own.isPresent()) {
      return own.get();
    }
    Optional<Term> output = output(name).filter(_ -> qualifier.isEmpty() && block.isSelected);
    if (output.isPresent()) {
      column.setColumnName(markers.nest("(" + output.get().sql() + ")"));
      return output.get();
    }
    Optional<Term.Field> outer =
        enclosing(sql, qualifier, name, markers)
            .or(() -> unlisted().map(relation -> new Term.Field(sql, relation, name)));
    if (outer.isPresent()) {
      return outer.get();
    }
    if (markers.doubleQuoted(column.getColumnName()).orElse(null) instanceof String text) {
      String literal = markers.literal(text);
      column.setColumnName(markers.nest(literal));
      return new Term.Constant(literal, markers.mentioned(new Value.Text(text)));
    }
    return new Term.Call(sql, "", List.of());
  }

  /** A column of this block, which of two in a USING join is the left one. */
  private Optional<Term.Field> own(String sql, String qualifier, String name, Markers markers) {
    return block.relations().stream()
        .filter(
            relation ->
                qualifier.isEmpty()
                    ? relation.columns().contains(name)
                    : markers.key(relation.alias()).equals(qualifier))
        .findFirst()
        .map(relation -> new Term.Field(sql, relation, name));
  }

  /** A column of an enclosing block, on which this one then depends. */
  private Optional<Term.Field> enclosing(
      String sql, String qualifier, String name, Markers markers) {
    if (outer == null) {
      return Optional.empty();
    }
    NameScope around = outer;
    Optional<Term.Field> field =
        around
            .own(sql, qualifier, name, markers)
            .or(() -> around.enclosing(sql, qualifier, name, markers));
    field.ifPresent(block.outerFields()::add);
    return field;
  }

  /** The relation whose unknown columns must hold any name that is found nowhere else. */
  private Optional<Relation> unlisted() {
    return block.relations().stream().filter(relation -> relation.columns().isEmpty()).findFirst();
  }
}
