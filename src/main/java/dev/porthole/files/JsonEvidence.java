package dev.porthole.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.sql.Names;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeType;

/** Chooses the type of a member of JSON objects from all of its values. */
final class JsonEvidence {
  static final String JSON = "JSON";

  /** An object with more keys is a map, such as one by id. */
  private static final int MAX_FIELDS = 100;

  private final Set<JsonNodeType> kinds = EnumSet.noneOf(JsonNodeType.class);
  private final NumberEvidence numbers = new NumberEvidence('.');
  private final Map<String, JsonEvidence> fields = new LinkedHashMap<>();
  private @Nullable JsonEvidence elements;

  void observe(JsonNode value) {
    if (value.isNull()) {
      return;
    }
    kinds.add(value.getNodeType());
    if (value.isNumber()) {
      numbers.observe(value.asString());
    } else if (value.isArray()) {
      elements = Objects.requireNonNullElseGet(elements, JsonEvidence::new);
      value.forEach(elements::observe);
    } else if (fields.size() <= MAX_FIELDS) {
      value.forEachEntry(
          (name, member) -> fields.computeIfAbsent(name, _ -> new JsonEvidence()).observe(member));
    }
  }

  boolean isText() {
    return kinds.equals(Set.of(JsonNodeType.STRING));
  }

  /** Numbers among strings, and the like, which are most useful as plain text. */
  boolean hasMixedScalars() {
    return kinds.size() > 1
        && !kinds.contains(JsonNodeType.OBJECT)
        && !kinds.contains(JsonNodeType.ARRAY);
  }

  /** Values that share no type with no loss stay JSON. */
  String type(boolean nested) {
    // DuckDB takes a nested number by way of a double, even one that stays JSON.
    if (!nested && !kinds.contains(JsonNodeType.NUMBER) && hasLongNumbers()) {
      return JSON;
    }
    if (kinds.size() != 1) {
      return kinds.isEmpty() ? DataColumn.TEXT : JSON;
    }
    return switch (kinds.iterator().next()) {
      case STRING -> DataColumn.TEXT;
      case BOOLEAN -> "BOOLEAN";
      case NUMBER -> numberType(nested);
      case ARRAY -> requireNonNull(elements).type(true) + "[]";
      case OBJECT -> structType();
      case BINARY, MISSING, NULL, POJO -> JSON;
    };
  }

  private String numberType(boolean nested) {
    String type = numbers.fitsAll() ? numbers.type() : DataColumn.TEXT;
    return !nested || type.equals("BIGINT") ? type : "DOUBLE";
  }

  boolean hasLongNumbers() {
    return (kinds.contains(JsonNodeType.NUMBER)
            && !(numbers.fitsAll() && (numbers.fitsDouble() || numbers.type().equals("BIGINT"))))
        || fields.size() > MAX_FIELDS
        || fields.values().stream().anyMatch(JsonEvidence::hasLongNumbers)
        || (elements != null && elements.hasLongNumbers());
  }

  private String structType() {
    List<String> names = List.copyOf(fields.keySet());
    return names.isEmpty()
            || names.size() > MAX_FIELDS
            || !DataColumn.uniqueNames(names).equals(names)
        ? JSON
        : fields.entrySet().stream()
            .map(field -> Names.quote(field.getKey()) + " " + field.getValue().type(true))
            .collect(joining(", ", "STRUCT(", ")"));
  }
}
