package dev.porthole.tools.write;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.render.Json;
import dev.porthole.sql.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class WriteToolsTest {
  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(Harness.numbers(300));
  private final Server server = harness.serve("--db", file, "--allow-writes");

  @Test
  void eachToolNamesItsSwitchWhileItIsOff() {
    Server reader = harness.serve("--db", file);
    for (String tool : List.of("execute", "create_table", "insert_record", "undo")) {
      assertThat(reader.error(tool)).startsWith("Blocked:").contains("--allow-writes");
    }
    assertThat(server.error("execute", "sql", "DROP TABLE t"))
        .startsWith("Blocked:")
        .contains("--allow-schema-changes");
  }

  @Test
  void theDemoAndADatabaseMarkedReadOnlyStaySo() {
    Path config =
        harness.file("p.toml", "[databases.shop]\npath = \"test.db\"\nread_only = true\n");
    for (Server marked :
        List.of(
            harness.serve("--allow-writes"), harness.serve("--config", config, "--allow-writes"))) {
      assertThat(marked.error("execute", "sql", "DELETE FROM t"))
          .startsWith("Blocked:")
          .contains("read-only");
      assertThat(marked.error("insert_record", "table_name", "t", "data", Map.of()))
          .startsWith("Blocked:");
    }
  }

  @Test
  void namesStayNamesAndValuesStayValues() {
    String table = "my \"notes\"; --";
    String column = "it's (x), y";
    server.ok(
        "create_table",
        "table_name",
        table,
        "columns",
        List.of(
            Map.of(
                "name",
                "price",
                "type",
                "DECIMAL(10, 2)",
                "constraints",
                "DEFAULT 1 CHECK (price IN (1, 2))"),
            Map.of("name", column, "type", "TEXT", "constraints", "DEFAULT 'a, b); --'")));
    server.ok("insert_record", "table_name", table, "data", Map.of(column, "'); DROP TABLE t; --"));
    server.ok("insert_record", "table_name", table, "data", Map.of());
    assertThat(server.rows("SELECT * FROM " + Names.quote(table)))
        .isEqualTo("[[1,\"'); DROP TABLE t; --\"],[1,\"a, b); --\"]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TEXT, extra TEXT",
        "TEXT); DROP TABLE t; --",
        "TEXT) --",
        "TEXT) STRICT /*",
        "TEXT --",
        "TEXT /*",
        "TEXT DEFAULT '",
        "TEXT CHECK (1",
        "TEXT) (",
        "[TEXT"
      })
  void aFragmentCannotLeaveItsColumn(String fragment) {
    for (Map<String, String> column :
        List.of(
            Map.of("name", "a", "type", fragment),
            Map.of("name", "a", "type", "", "constraints", fragment))) {
      assertThat(server.error("create_table", "table_name", "x", "columns", List.of(column)))
          .startsWith("Invalid argument: columns[0].");
    }
  }

  @Test
  void aFieldThatWouldBeIgnoredIsRefused() {
    assertThat(
            server.error(
                "create_table",
                "table_name",
                "x",
                "columns",
                List.of(Map.of("name", "a", "type", "INT", "unique", true))))
        .startsWith("Invalid argument:");
    assertThat(
            server.error("insert_record", "table_name", "t", "data", Map.of("name", 1, "NAME", 2)))
        .startsWith("Invalid argument:");
  }

  @Test
  void aWrongTableOrColumnGetsNearNames() {
    assertThat(server.error("insert_record", "table_name", "tt", "data", Map.of()))
        .startsWith("Not found:")
        .contains("Did you mean t?");
    assertThat(server.error("insert_record", "table_name", "T", "data", Map.of("nmae", 1)))
        .contains("Did you mean name?");
  }

  @Test
  void aLongReturningClauseSaysThatItIsCut() {
    JsonNode result = server.json("execute", "sql", "DELETE FROM t RETURNING id");
    assertThat(result.get("returning")).hasSize(100);
    assertThat(result.get("changes")).hasSize(5);
    assertThat(result.get("notes").toString()).contains("100 of 300");
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 150, 300, 1000})
  void theAnswerStaysJsonWithItsIdAtAnyBudget(int budget) {
    String text =
        harness
            .serve("--db", file, "--allow-writes", "--max-output-chars", budget)
            .ok("execute", "sql", "UPDATE t SET name = hex(zeroblob(200)) RETURNING *");
    assertThat(text).hasSizeLessThanOrEqualTo(budget);
    assertThat(Json.MAPPER.readTree(text).propertyNames())
        .contains("saved", "total_rows", "change_id", "notes");
  }

  @Test
  void aRowTooWideForTheBudgetShowsItsChangedColumns() {
    Harness.direct(
        file,
        IntStream.range(0, 1500)
            .mapToObj(i -> "column" + i)
            .collect(joining(", ", "CREATE TABLE wide(", "); INSERT INTO wide DEFAULT VALUES")));
    JsonNode result = server.json("execute", "sql", "UPDATE wide SET column1499 = 7");
    assertThat(result.at("/changes/0/after/column1499").asInt()).isEqualTo(7);
    assertThat(result.get("notes").toString()).contains("of the row's 1500 columns");
  }

  @Test
  void aChangeInsideWithIsToldHowToEnd() {
    assertThat(
            server.error("execute", "sql", "WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d"))
        .startsWith("Blocked:")
        .contains("must end in INSERT, UPDATE or DELETE");
  }
}
