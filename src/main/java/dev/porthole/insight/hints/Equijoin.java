package dev.porthole.insight.hints;

import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Term;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A condition that joins two relations of a block on a column of each. */
record Equijoin(Term condition, Term.Field left, Term.Field right) {
  /** From ON, USING and WHERE. */
  static List<Equijoin> in(Block block) {
    return block.conditions().stream().flatMap(condition -> of(block, condition).stream()).toList();
  }

  static Optional<Equijoin> of(Block block, Term condition) {
    return condition.is("=")
            && condition.parts().getFirst() instanceof Term.Field left
            && condition.parts().getLast() instanceof Term.Field right
            && !left.relation().equals(right.relation())
            && block.computes(condition)
            && Stream.of(left, right).noneMatch(field -> field.relation().columns().isEmpty())
        ? Optional.of(new Equijoin(condition, left, right))
        : Optional.empty();
  }

  Equijoin mirrored() {
    return new Equijoin(condition, /* left= */ right, /* right= */ left);
  }

  boolean joinsSameRelationsAs(Equijoin other) {
    return Set.of(left.relation(), right.relation())
        .equals(Set.of(other.left.relation(), other.right.relation()));
  }

  /** {@code FROM ... WHERE ...} for this join alone. */
  String rows() {
    return "FROM %s, %s WHERE %s"
        .formatted(left.relation().item(), right.relation().item(), condition.sql());
  }
}
