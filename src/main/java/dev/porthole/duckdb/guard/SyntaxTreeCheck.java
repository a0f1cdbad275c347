package dev.porthole.duckdb.guard;

import dev.porthole.database.Failure;
import dev.porthole.database.schema.Table;
import dev.porthole.duckdb.process.DuckDbError;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Judges the tree that DuckDB's own parser makes of a statement, and refuses what it does not know.
 */
record SyntaxTreeCheck(Supplier<List<Table>> tables, String catalog, Set<String> schemas) {
  private static final Pattern KNOWN_NODE =
      Pattern.compile(
          """
          (?x) (?:SELECT|SET_OPERATION|RECURSIVE_CTE|CTE)_NODE
          | BASE_TABLE | SUBQUERY | JOIN | TABLE_FUNCTION | EXPRESSION_LIST | EMPTY | PIVOT | SHOW_REF
          | (?:ORDER|DISTINCT|LIMIT|LIMIT_PERCENT)_MODIFIER | ASCENDING | DESCENDING | ORDER_DEFAULT | \\w+_TYPE_INFO
          """);
  private static final Set<String> TABLE_FUNCTIONS =
      Set.of(
          """
          range generate_series unnest repeat json_each json_tree duckdb_tables duckdb_views duckdb_columns \
          duckdb_constraints duckdb_indexes duckdb_schemas duckdb_sequences duckdb_types duckdb_functions \
          duckdb_keywords pragma_table_info pragma_version pg_timezone_names\
          """
              .split(" ", -1));

  /** These change something, or plan SQL that is hidden in a string. */
  private static final Set<String> REFUSED_FUNCTIONS =
      Set.of("nextval", "setval", "write_log", "json_serialize_plan");

  private static final Set<String> SYSTEM_SCHEMAS = Set.of("information_schema", "pg_catalog");

  void check(JsonNode tree) {
    if (tree.path("error").asBoolean(true)
        && tree.path("error_type").asString("").equals("parser")) {
      throw new DuckDbError(tree);
    }
    if (tree.path("statements").size() != 1) {
      throw Failure.blocked(
          "DuckDB does not take this for one query that reads. A PIVOT must list its values, as in"
              + " ON year IN (2024, 2025).");
    }
    walk(tree.path("statements"));
  }

  private void walk(JsonNode node) {
    if (node.has("class")) {
      String function = Names.fold(node.path("function_name").asString(""));
      if (REFUSED_FUNCTIONS.contains(function)) {
        throw Failure.blocked(function + "() does more than read. Leave it out.");
      }
    } else if (node.path("type").isString()) {
      judge(node, node.path("type").asString());
    }
    node.forEach(this::walk);
  }

  private void judge(JsonNode node, String type) {
    if (!KNOWN_NODE.matcher(type).matches()) {
      throw Failure.blocked(
          type.replaceFirst("(_QUERY)?_NODE", "")
              + " is not allowed inside a query. Send one that only reads.");
    }
    String function = Names.fold(node.path("function").path("function_name").asString(""));
    if (type.equals("TABLE_FUNCTION") && !TABLE_FUNCTIONS.contains(function)) {
      throw Failure.blocked(
          "the table function %s() is not allowed, since SQL may reach no file or setting. A data file is already a table: see list_tables, or name another in database or attach."
              .formatted(Wording.excerpt(function, 60)));
    }
    List<String> path =
        node.path("qualified_name").path("path").valueStream().map(JsonNode::asString).toList();
    if (type.equals("BASE_TABLE") && !isInReach(path.stream().map(Names::fold).toList())) {
      throw new DuckDbError(
          JsonMapper.shared()
              .createObjectNode()
              .put("error_subtype", "MISSING_ENTRY")
              .put("type", "Table")
              .put("name", String.join(".", path))
              .put("position", node.path("query_location").asString("")));
    }
  }

  /** DuckDB takes a name that is no table for a file, if its parts make up a name with a dot. */
  private boolean isInReach(List<String> path) {
    String name = path.isEmpty() ? "." : path.getLast();
    List<String> qualifiers = path.subList(0, Math.max(0, path.size() - 1));
    if (qualifiers.size() == 1
        && (SYSTEM_SCHEMAS.contains(qualifiers.getFirst())
            || schemas.stream().anyMatch(qualifiers.getFirst()::equalsIgnoreCase))) {
      return !name.matches("(?s).*[/\\\\].*");
    }
    if (qualifiers.isEmpty() && !name.contains(".")) {
      return true;
    }
    List<String> schema =
        qualifiers.subList(qualifiers.indexOf(Names.fold(catalog)) == 0 ? 1 : 0, qualifiers.size());
    String wanted =
        schema.isEmpty() || schema.equals(List.of("main"))
            ? name
            : String.join(".", schema) + "." + name;
    return tables.get().stream()
        .anyMatch(
            table ->
                table.problem().isEmpty()
                    && Names.same(table.name(), wanted)
                    && table
                        .sqlName()
                        .endsWith(
                            Dialect.DUCKDB.spell(
                                table.name().substring(table.name().length() - name.length()))));
  }
}
