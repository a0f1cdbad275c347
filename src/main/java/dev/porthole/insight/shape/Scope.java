package dev.porthole.insight.shape;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names that one place in a query can see. */
record Scope(@Nullable Scope outer, Block block, Map<String, Relation.Content> commonTables) {
  static Scope outermost() {
    return new Scope(null, new Block(), new HashMap<>());
  }

  Scope enter(Block inner) {
    return new Scope(this, inner, new HashMap<>());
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

  /** A column of this block, which of two in a USING join is the left one. */
  Optional<Term.Field> own(String sql, String qualifier, String name, Markers markers) {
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
  Optional<Term.Field> enclosing(String sql, String qualifier, String name, Markers markers) {
    if (outer == null) {
      return Optional.empty();
    }
    Scope around = outer;
    Optional<Term.Field> field =
        around
            .own(sql, qualifier, name, markers)
            .or(() -> around.enclosing(sql, qualifier, name, markers));
    field.ifPresent(block.outerFields()::add);
    return field;
  }

  /** The relation whose unknown columns must hold any name that is found nowhere else. */
  Optional<Relation> unlisted() {
    return block.relations().stream().filter(relation -> relation.columns().isEmpty()).findFirst();
  }
}
