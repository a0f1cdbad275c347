package dev.porthole.postgres.guard;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.porthole.database.Value;
import dev.porthole.postgres.wire.Bound;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A JSON array arrives as text. Where the server expects an array, it becomes that array. */
final class ArrayValues {
  private ArrayValues() {}

  static boolean mayHold(Bound bound) {
    return bound.parameters().stream().anyMatch(ArrayValues::isBracketed);
  }

  /** Given the types that the server inferred for the placeholders. */
  static Bound convert(Bound bound, List<String> types, Transaction transaction) {
    Set<String> arrays =
        transaction
            .select(
                "SELECT oid FROM pg_type WHERE typcategory = 'A' AND oid = ANY ($1)",
                Identifiers.array(Set.copyOf(types)))
            .stream()
            .map(row -> row.getFirst().asText())
            .collect(toSet());
    List<Bound.Parameter> parameters = new ArrayList<>(bound.parameters());
    for (int i = 0; i < parameters.size(); i++) {
      if (arrays.contains(types.get(i)) && isBracketed(parameters.get(i))) {
        parameters.set(
            i,
            new Bound.Parameter(
                new Value.Text(literal(parameters.get(i).value().asText())), false));
      }
    }
    return new Bound(bound.sql(), parameters);
  }

  private static boolean isBracketed(Bound.Parameter parameter) {
    return parameter.value() instanceof Value.Text text
        && text.value().startsWith("[")
        && text.value().endsWith("]");
  }

  private static String literal(String text) {
    try {
      return literal(
          JsonMapper.shared()
              .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              .readTree(text));
    } catch (JacksonException e) {
      return text;
    }
  }

  private static String literal(JsonNode json) {
    if (json.isArray()) {
      return json.valueStream().map(ArrayValues::literal).collect(joining(",", "{", "}"));
    }
    return json.isNull()
        ? "NULL"
        : Identifiers.element(json.isString() ? json.asString() : json.toString());
  }
}
