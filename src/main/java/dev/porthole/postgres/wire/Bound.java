package dev.porthole.postgres.wire;

import dev.porthole.database.Value;
import java.util.List;
import java.util.stream.Stream;

/** One statement as the server gets it, with a value for each of {@code $1} to {@code $n}. */
public record Bound(String sql, List<Parameter> parameters) {
  /**
   * A value to bind.
   *
   * @param asText whether to declare it text, where the server could not infer a type
   */
  public record Parameter(Value value, boolean asText) {}

  /** With each text as an untyped value, like a quoted literal. */
  public static Bound of(String sql, String... texts) {
    return new Bound(
        sql, Stream.of(texts).map(text -> new Parameter(new Value.Text(text), false)).toList());
  }

  /** Other SQL with the same values. */
  public Bound withSql(String other) {
    return new Bound(other, parameters);
  }
}
