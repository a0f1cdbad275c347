package dev.porthole.postgres.wire;

import static dev.porthole.postgres.wire.PostgresUrl.malformed;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The values of connection parameters. An empty one is the same as none. */
final class ConnectionParameters {
  private final Map<PostgresParameter, String> values = new EnumMap<>(PostgresParameter.class);

  void set(PostgresParameter parameter, String value) {
    // The server and the driver repeat names in their errors.
    if (parameter.swallowsSecret(value)) {
      throw malformed(
          "has what may be a password inside its "
              + label(parameter)
              + ". Put ? before a URL's first parameter and & between them, or spaces between"
              + " keyword=value pairs.");
    }
    if (!value.isEmpty()) {
      values.put(parameter, value);
    }
  }

  void setDefault(PostgresParameter parameter, String value) {
    if (!has(parameter)) {
      set(parameter, value);
    }
  }

  boolean has(PostgresParameter parameter) {
    return values.containsKey(parameter);
  }

  /** The value, or empty. */
  String get(PostgresParameter parameter) {
    return values.getOrDefault(parameter, "");
  }

  String remove(PostgresParameter parameter) {
    return Objects.requireNonNullElse(values.remove(parameter), "");
  }

  /** The value, which must be one of these and is respelt as it; the first is the default. */
  String choice(PostgresParameter parameter, String... allowed) {
    values.computeIfPresent(parameter, (_, value) -> oneOf(label(parameter), value, allowed));
    return values.getOrDefault(parameter, allowed[0]);
  }

  static String oneOf(String name, String value, String... allowed) {
    return Stream.of(allowed)
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                malformed(
                    "needs one of these for " + name + ": " + String.join(", ", allowed) + "."));
  }

  List<String> secretKeys() {
    return values.keySet().stream()
        .filter(parameter -> parameter.isSecret(get(parameter)))
        .map(PostgresParameter::key)
        .toList();
  }

  private static String label(PostgresParameter parameter) {
    return parameter.key()
        + (parameter.variable().isEmpty() ? "" : " (or " + parameter.variable() + ")");
  }
}
