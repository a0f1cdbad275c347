package dev.porthole.tools.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.render.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FamiliarNamesTest {
  private static final String ALL = "SELECT id FROM t";

  @RegisterExtension final Harness harness = new Harness();
  private final Server server = harness.serve("--db-path", harness.database(Harness.numbers(200)));

  private static List<String> listed(Server server) {
    return server.service().toolbox().listed().stream()
        .map(tool -> tool.definition().name())
        .toList();
  }

  @Test
  void eachHasItsOwnDefaultAndShape() {
    assertThat(server.ok("read_query", "query", ALL)).contains("| 100 |", "offset=100");
    assertThat(server.ok("query", "sql", "SELECT * FROM t LIMIT 1"))
        .isEqualTo(
            "{\"results\":[{\"id\":1,\"name\":\"n1\"}],\"row_count\":1,\"truncated\":false}");
    assertThat(server.json("query", "query", ALL).get("results")).hasSize(100);
    List<String> blocks = server.call("query_database", "sql", ALL).texts();
    assertThat(Json.MAPPER.readTree(blocks.getFirst())).hasSize(50);
    assertThat(blocks.getLast()).contains("offset=50");
  }

  @Test
  void aRepeatedColumnNameLosesNoValue() {
    assertThat(server.ok("query_database", "sql", "SELECT 1 a, 2 a, 3 a_2"))
        .isEqualTo("[{\"a\":1,\"a_3\":2,\"a_2\":3}]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"read_query", "query", "query_database"})
  void eachIsUnlistedAndOnlyReads(String tool) {
    assertThat(listed(server)).doesNotContain(tool);
    assertThat(server.error(tool, "sql", "WITH x AS (SELECT 1) DELETE FROM t"))
        .startsWith("Blocked:");
  }

  @Test
  void withToolsOnlyTheNamedOnesExist() {
    Server chosen = harness.serve("--tools", "list_tables, read_query");
    assertThat(listed(chosen)).containsExactly("list_tables", "read_query");
    assertThat(chosen.service().toolbox().find("execute_query")).isEmpty();
    assertThat(chosen.service().toolbox().instructions())
        .contains("list_tables")
        .doesNotContain("inspect_schema");
  }

  @Test
  void aWrongArgumentIsNamedAndNeverIgnored() {
    assertThat(server.error("execute_query")).startsWith("Invalid argument: sql");
    assertThat(server.refusal(ALL, "limt", 1))
        .startsWith("Invalid argument:")
        .contains("Did you mean limit?");
    assertThat(server.refusal(ALL, "query", "SELECT 2")).contains("given twice");
    assertThat(server.refusal(ALL, "format", "xml")).contains("markdown, json, csv");
    assertThat(server.refusal(" -- nothing")).startsWith("Invalid argument: sql");
  }
}
