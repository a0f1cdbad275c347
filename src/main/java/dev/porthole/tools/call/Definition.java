package dev.porthole.tools.call;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What clients are told about a tool.
 *
 * @param listed whether it is listed by default; one that is not still answers
 */
public record Definition(
    String name, String description, Effect effect, boolean listed, List<Parameter> parameters) {
  /** What a tool can do, which also decides the switch that it needs. */
  public enum Effect {
    READS,
    /** Adds to a database. */
    ADDS,
    /** May overwrite or delete in a database. */
    CHANGES,
    /** Makes a new file. */
    EXPORTS,
    /** Only reads, but about writes. */
    READS_HISTORY;

    public boolean isReadOnly() {
      return this == READS || this == READS_HISTORY;
    }
  }

  /** A listed tool that takes these parameters and {@code database}. */
  public static Definition of(
      String name, Effect effect, String description, Parameter... parameters) {
    return new Definition(
        name,
        description,
        effect,
        true,
        Stream.concat(Stream.of(parameters), Stream.of(Parameter.DATABASE)).toList());
  }

  public Definition unlisted() {
    return new Definition(name, description, effect, false, parameters);
  }

  /** Whether the tool takes this very parameter, and not just another of the same name. */
  public boolean declares(Parameter parameter) {
    return parameters.stream().anyMatch(parameter::isSameAs);
  }

  /** The JSON Schema of the arguments, in the plain subset that every client takes. */
  public Map<String, Object> inputSchema() {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (Parameter parameter : parameters) {
      properties.put(parameter.name(), parameter.schema());
      if (parameter.listsAliases()) {
        String same = "The same as " + parameter.name() + ".";
        for (String alias : parameter.aliases()) {
          properties.put(alias, Map.of("type", parameter.type(), "description", same));
        }
      } else if (parameter.isRequired()) {
        required.add(parameter.name());
      }
    }
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", "object");
    schema.put("properties", properties);
    if (!required.isEmpty()) {
      schema.put("required", required);
    }
    return schema;
  }
}
