package dev.porthole.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.Server;
import dev.porthole.database.Engine;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Changes are previewed, counted and refused alike on every engine. */
interface WriteContract extends EngineFixture {
  String COUNTS = "SELECT (SELECT count(*) FROM customers), (SELECT count(*) FROM orders)";

  @Test
  default void writesAreOffUntilSwitchedOn() {
    assertThat(serve(shop()).error("execute", "sql", "DELETE FROM orders"))
        .startsWith("Blocked:")
        .contains("--allow-writes");
  }

  @Test
  default void aPreviewShowsBothSidesAndSavesNothing() {
    Server server = writable(shop(), "--allow-writes");
    JsonNode answer =
        server.json(
            "execute", "sql", "UPDATE customers SET country = 'SE' WHERE id = 2", "dry_run", true);
    assertThat(answer.get("saved").asBoolean()).isFalse();
    assertThat(answer.get("changes"))
        .hasToString(
            """
            [{"table":"customers","op":"update","before":{"id":2,"name":"Bo","country":null},\
            "after":{"id":2,"name":"Bo","country":"SE"}}]\
            """);
    assertThat(server.rows("SELECT country FROM customers WHERE id = 2")).isEqualTo("[[null]]");
  }

  @Test
  default void expectRowsCountsCascadesToo() {
    Server server = writable(shop(), "--allow-writes");
    String sql = "DELETE FROM customers WHERE id = 1";
    assertThat(server.error("execute", "sql", sql, "expect_rows", 1))
        .startsWith("Blocked:")
        .contains("3 row");
    assertThat(server.rows(COUNTS)).isEqualTo("[[3,3]]");
    assertThat(server.ok("execute", "sql", sql, "expect_rows", 3))
        .startsWith("{\"saved\":true,\"affected_rows\":1,\"total_rows\":3");
    assertThat(server.rows(COUNTS)).isEqualTo("[[2,1]]");
  }

  @Test
  default void aLargeChangeNeedsItsCount() {
    Server server = writable(numbers(300), "--allow-writes", "--confirm-above", 299);
    assertThat(server.error("execute", "sql", "DELETE FROM t")).contains("expect_rows=300");
    assertThat(server.rows("SELECT count(*) FROM t")).isEqualTo("[[300]]");
  }

  @Test
  default void returningIsCutAndEveryRowIsStillChanged() {
    assumeFeature(Feature.UPDATE_RETURNING);
    Server server = writable(numbers(300), "--allow-writes");
    JsonNode answer =
        server.json("execute", "sql", "UPDATE t SET name = 'x' RETURNING name AS now");
    assertThat(answer.get("affected_rows").asInt()).isEqualTo(300);
    assertThat(answer.get("returning")).hasSize(100).first().hasToString("{\"now\":\"x\"}");
    assertThat(server.rows("SELECT count(*) FROM t WHERE name = 'x'")).isEqualTo("[[300]]");
  }

  @Test
  default void aBrokenConstraintSavesNoRow() {
    Server server = writable(shop(), "--allow-writes");
    assertThat(
            server.error(
                "execute", "sql", "INSERT INTO orders(id, customer_id) VALUES (8, 1), (9, 99)"))
        .startsWith("SQL error:")
        .containsIgnoringCase("foreign key");
    assertThat(server.rows(COUNTS)).isEqualTo("[[3,3]]");
  }

  @Test
  default void aWriteThatTimesOutSavesNothing() {
    Server server = writable(shop(), "--allow-writes", "--timeout", 1);
    assertThat(
            server.error(
                "execute", "sql", "DELETE FROM orders WHERE id = 1 OR id = (" + endless() + ")"))
        .startsWith("Timed out:");
    assertThat(serve("SELECT 1").rows(COUNTS)).isEqualTo("[[3,3]]");
  }

  @Test
  default void onlyOneRowChangeRunsWithoutTheSchemaSwitch() {
    Server server = writable(shop(), "--allow-writes");
    for (String sql :
        List.of("DROP TABLE orders", "DELETE FROM orders; COMMIT", "COMMIT", "SELECT 1")) {
      assertThat(server.error("execute", "sql", sql)).as(sql).startsWith("Blocked:");
    }
    assertThat(server.rows(COUNTS)).isEqualTo("[[3,3]]");
  }

  @Test
  default void droppingATableOrAColumnCountsItsRows() {
    Server server = writable(numbers(30), "--allow-schema-changes", "--confirm-above", 10);
    assertThat(server.error("execute", "sql", "ALTER TABLE t DROP COLUMN name"))
        .contains("expect_rows=30");
    assertThat(server.error("execute", "sql", "DROP TABLE t")).contains("expect_rows=30");
    server.ok("execute", "sql", "DROP TABLE t", "expect_rows", 30);
    assertThat(server.refusal("SELECT * FROM t")).startsWith("SQL error:");
  }

  @Test
  default void aTableIsMadeAndFilledUnderAwkwardNames() {
    Server server = writable(shop(), "--allow-writes");
    server.ok(
        "create_table",
        "table_name",
        "My \"list\"",
        "columns",
        List.of(
            Map.of("name", "order", "type", "INTEGER", "constraints", "PRIMARY KEY"),
            Map.of("name", "a; b%s", "type", "TEXT")));
    server.ok(
        "insert_record",
        "table_name",
        "my \"list\"",
        "data",
        Map.of("order", 1, "a; b%s", "'); --"));
    assertThat(
            server
                .json("execute", "sql", sql("UPDATE \"My \"\"list\"\"\" SET \"a; b%s\" = 'z'"))
                .at("/changes/0/before"))
        .hasToString("{\"order\":1,\"a; b%s\":\"'); --\"}");
  }

  default Server writable(String script, Object... options) {
    assumeTrue(has(Engine.Capability.WRITES));
    return serve(script, options);
  }
}
