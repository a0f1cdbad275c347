package dev.porthole.insight.shape;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** An expression of a query. Its SQL holds {@link Markers}. */
public sealed interface Term {
  String sql();

  /** A column of a table, a view, a CTE or a subquery. */
  record Field(String sql, Relation relation, String name) implements Term {
    public boolean isSameAs(Term other) {
      return other instanceof Field field
          && field.relation.equals(relation)
          && field.name.equals(name);
    }
  }

  /** A literal or a bound value. */
  record Constant(String sql, Value value) implements Term {}

  /**
   * A function or an operator, named in lower case. {@code case} has conditions and results by
   * turns, then any ELSE; {@code filter} has a condition and an aggregate.
   */
  record Call(String sql, String name, List<Term> arguments) implements Term {
    public Term first() {
      return arguments.getFirst();
    }
  }

  /** A SELECT as a value, with a block for each arm of a UNION. */
  record Subquery(String sql, List<Block> blocks) implements Term {}

  /** A column as the catalog has it. */
  record Origin(Table table, Column column) {}

  /** Whether this is a call with arguments, by one of these names. */
  default boolean is(String... names) {
    return this instanceof Call call
        && !call.arguments().isEmpty()
        && Arrays.asList(names).contains(call.name());
  }

  /** A call's arguments, or the outer columns that a subquery depends on. */
  default List<? extends Term> parts() {
    return switch (this) {
      case Call call -> call.arguments();
      case Subquery subquery ->
          subquery.blocks().stream().flatMap(block -> block.outerFields().stream()).toList();
      case Field _, Constant _ -> List.of();
    };
  }

  /** Whether this term or any within it passes a test. */
  default boolean contains(Predicate<Term> test) {
    if (test.test(this)) {
      return true;
    }
    for (Term part : parts()) {
      if (part.contains(test)) {
        return true;
      }
    }
    return false;
  }

  default boolean sharesColumnWith(Term other) {
    return fields().stream().anyMatch(field -> other.contains(field::isSameAs));
  }

  default List<Field> fields() {
    if (this instanceof Field field) {
      return List.of(field);
    }
    List<Field> fields = new ArrayList<>();
    parts().forEach(part -> fields.addAll(part.fields()));
    return fields;
  }

  /**
   * Whether it depends on other rows too, as an aggregate or a window does, and so suits no WHERE.
   */
  default boolean spansRows() {
    return contains(term -> term instanceof Call call && isAggregate(call));
  }

  /** The outermost aggregates within it that are not computed over a window. */
  default List<Term> aggregates() {
    if (is("over")) {
      return parts().getFirst().parts().stream()
          .flatMap(part -> part.aggregates().stream())
          .toList();
    }
    return this instanceof Call call && (isAggregate(call) || is("filter"))
        ? List.of(this)
        : parts().stream().flatMap(part -> part.aggregates().stream()).toList();
  }

  private static boolean isAggregate(Call call) {
    return switch (call.name()) {
      case "min", "max" -> call.arguments().size() == 1;
      case "count", "sum", "avg", "total", "bool_or", "bool_and", "over" -> true;
      case "group_concat", "string_agg", "array_agg" -> true;
      case "json_group_array", "json_group_object", "json_agg", "jsonb_agg" -> true;
      case "median", "percentile", "stddev", "variance", "any_value" -> true;
      default -> false;
    };
  }

  /** The stored column whose values these are, unchanged. */
  default Optional<Origin> origin() {
    if (!(this instanceof Field field)) {
      return Optional.empty();
    }
    List<Term> definitions = field.relation().definitions(field.name());
    return definitions.size() == 1
        ? definitions.getFirst().origin()
        : field.relation().origin(field.name());
  }

  /** Every stored column that it is computed from. */
  default Set<Origin> sources() {
    Set<Origin> sources = new LinkedHashSet<>();
    fields().forEach(field -> sources.addAll(field.relation().sources(field.name())));
    return sources;
  }

  /** The blocks of the subqueries within it, other than those of a UNION. */
  default List<Block> subqueries() {
    return this instanceof Subquery subquery
        ? subquery.blocks().size() == 1 ? subquery.blocks() : List.of()
        : parts().stream().flatMap(part -> part.subqueries().stream()).toList();
  }

  /** Other SQL that is computed from the same columns, and is not itself a stored column. */
  default Term writtenAs(String sql) {
    return new Call(sql, "", List.of(this));
  }

  /** Whether a policy masks anything that it is computed from. */
  default boolean isMasked() {
    return sources().stream().anyMatch(origin -> origin.column().masked());
  }

  /** The term within any calls by these names, going by their first arguments. */
  default Term inside(String... names) {
    return is(names) ? parts().getFirst().inside(names) : this;
  }
}
