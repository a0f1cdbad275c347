package dev.porthole.tools.write;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import dev.porthole.sql.Trait;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a table from a list of columns. It destroys nothing, so it needs no further switch. */
record CreateTableTool(WriteRunner writer) implements Tool {
  private static final List<String> FIELDS = List.of("name", "type", "constraints");
  private static final Definition DEFINITION =
      Definition.of(
          "create_table",
          Definition.Effect.ADDS,
          "Create a table. A column's constraints are SQL, such as NOT NULL DEFAULT 0.",
          Parameter.TABLE.required(),
          Parameter.array("columns", "", columnSchema()).required());

  private static Map<String, Object> columnSchema() {
    Map<String, Object> properties = new LinkedHashMap<>();
    FIELDS.forEach(field -> properties.put(field, Map.of("type", "string")));
    return new TreeMap<>(
        Map.of("type", "object", "properties", properties, "required", List.of("name", "type")));
  }

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    Dialect dialect = call.writable().dialect();
    List<?> columns = call.arguments().array("columns");
    if (columns.isEmpty()) {
      throw Failure.invalidArgument("columns is empty. Give at least one {name, type}.");
    }
    String sql =
        "CREATE TABLE "
            + tableName(call.arguments().text("table_name"), dialect)
            + IntStream.range(0, columns.size())
                .mapToObj(i -> column(columns.get(i), "columns[" + i + "]", dialect))
                .collect(joining(", ", " (", ")"));
    return writer.write(call, new Query(sql), true);
  }

  private static String tableName(String name, Dialect dialect) {
    if (name.isBlank()) {
      throw Failure.invalidArgument("table_name is empty. Name the new table.");
    }
    return Stream.of(name.split("\\.", dialect.has(Trait.SCHEMA_IN_TABLE_NAMES) ? 2 : 1))
        .map(dialect::quote)
        .collect(joining("."));
  }

  private static String column(@Nullable Object given, String label, Dialect dialect) {
    if (!(given instanceof Map<?, ?> fields)
        || !FIELDS.containsAll(fields.keySet())
        || !(fields.get("name") instanceof String name)
        || name.isBlank()
        || fields.get("type") == null) {
      throw Failure.invalidArgument(
          label
              + " must be an object with a name, a type and nothing else but constraints, such"
              + " as {\"name\": \"id\", \"type\": \"INTEGER\", \"constraints\": \"PRIMARY KEY\"}.");
    }
    return Stream.of(
            dialect.quote(name),
            fragment(fields.get("type"), label + ".type", dialect),
            fragment(fields.get("constraints"), label + ".constraints", dialect))
        .filter(part -> !part.isEmpty())
        .collect(joining(" "));
  }

  private static String fragment(@Nullable Object given, String label, Dialect dialect) {
    if (given == null) {
      return "";
    }
    if (!(given instanceof String sql)) {
      throw Failure.invalidArgument(label + " must be a string.");
    }
    if (!staysInItsColumn(sql.strip(), dialect)) {
      throw Failure.invalidArgument(
          label
              + " must describe this one column: no semicolon, no comma outside parentheses, and"
              + " no quote, comment or parenthesis left open.");
    }
    return sql.strip();
  }

  /** Put in parentheses, it must be one item that ends where they do. */
  static boolean staysInItsColumn(String sql, Dialect dialect) {
    List<Token> tokens = dialect.tokens("(" + sql + ")");
    int end = new TokenCursor(tokens, 1).find(_ -> false).index();
    int brackets = 0;
    for (TokenCursor at : new TokenCursor(tokens, 1).siblings().toList()) {
      // As in ARRAY[1, 2]. Where brackets quote a name, they are no tokens.
      brackets += at.is("[") ? 1 : at.is("]") ? -1 : 0;
      if (brackets <= 0 && at.is(",")) {
        return false;
      }
    }
    return brackets == 0
        && end < tokens.size()
        && tokens.get(end).start() == sql.length() + 1
        && tokens.stream().noneMatch(token -> token.is(";"));
  }
}
