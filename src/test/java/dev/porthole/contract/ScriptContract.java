package dev.porthole.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Server;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Several statements are one change, under the guards that each would have alone. */
interface ScriptContract extends WriteContract {
  List<Object> MERGE =
      List.of(
          Map.of(
              "sql",
              "UPDATE orders SET customer_id = 2 WHERE customer_id = :old",
              "params",
              Map.of("old", 1)),
          Map.of(
              "sql",
              "DELETE FROM customers WHERE id = :id RETURNING name",
              "params",
              Map.of("id", 1)),
          "SELECT count(*) AS n FROM orders WHERE customer_id = 2");

  @Test
  default void aScriptHasOnePreviewAndOneCount() {
    assumeFeature(Feature.DELETE_RETURNING);
    Server server = writable(shop(), "--allow-writes", "--confirm-above", 2);
    JsonNode preview = server.json("execute", "statements", MERGE, "dry_run", true);
    assertThat(preview.toString())
        .startsWith("{\"saved\":false,\"affected_rows\":3,\"total_rows\":3,");
    assertThat(preview.get("steps"))
        .hasToString(
            """
            [{"affected_rows":2},{"affected_rows":1,"returning":[{"name":"Ana"}]},{"columns":["n"],"rows":[[3]]}]\
            """);
    assertThat(preview.get("changes").findValuesAsString("op"))
        .containsExactly("update", "update", "delete");
    assertThat(server.error("execute", "statements", MERGE)).contains("expect_rows=3");
    assertThat(server.error("execute", "statements", MERGE, "expect_rows", 2))
        .startsWith("Blocked:");
    assertThat(server.rows(COUNTS)).isEqualTo("[[3,3]]");
    server.ok("execute", "statements", MERGE, "expect_rows", 3);
    assertThat(server.rows(COUNTS)).isEqualTo("[[2,3]]");
  }

  @Test
  default void aStepThatFailsIsNamedAndNothingIsSaved() {
    Server server = writable(shop(), "--allow-writes");
    Map.of(
            "INSERT INTO orders(id, customer_id) VALUES (9, 99)", "SQL error",
            "SELECT nmae FROM customers", "SQL error",
            "UPDATE customers SET name = :name", "Invalid argument",
            "COMMIT", "Blocked",
            "SAVEPOINT a", "Blocked",
            "DROP TABLE orders", "Blocked",
            "SELECT 1; DELETE FROM orders", "Blocked",
            "", "Invalid argument")
        .forEach(
            (sql, kind) ->
                assertThat(
                        server.error(
                            "execute",
                            "statements",
                            List.of("DELETE FROM orders", sql, "SELECT 1")))
                    .as(sql)
                    .startsWith(kind + ": step 2: "));
    assertThat(server.rows(COUNTS)).isEqualTo("[[3,3]]");
  }

  @Test
  default void aReadThatNeverEndsTimesOutAndNothingIsSaved() {
    Server server = writable(shop(), "--allow-writes", "--timeout", 1.5, "--no-hints");
    assertThat(
            server.error(
                "execute",
                "statements",
                List.of("DELETE FROM orders", endless()),
                "expect_rows",
                3))
        .startsWith("Timed out:");
    assertThat(server.rows(COUNTS)).isEqualTo("[[3,3]]");
  }

  @Test
  default void aDeferredKeyMayBeBrokenUntilTheLastStep() {
    assumeFeature(Feature.DEFERRED_KEYS);
    Server server =
        writable(
            shop()
                + "CREATE TABLE notes(id INTEGER PRIMARY KEY, about INTEGER REFERENCES customers"
                + " DEFERRABLE INITIALLY DEFERRED)",
            "--allow-writes");
    String orphan = "INSERT INTO notes VALUES (1, 9)";
    assertThat(server.error("execute", "statements", List.of(orphan, "SELECT 1"), "dry_run", true))
        .startsWith("SQL error:")
        .contains("step ");
    server.ok(
        "execute", "statements", List.of(orphan, "INSERT INTO customers VALUES (9, 'Di', NULL)"));
  }

  @Test
  default void aMigrationIsRehearsedAndCheckedByItsOwnReads() {
    assumeFeature(Feature.TRANSACTIONAL_DDL);
    Server server = writable(numbers(60), "--allow-schema-changes");
    List<String> migration =
        List.of(
            "UPDATE t SET name = 'x' || name RETURNING id",
            "SELECT id FROM t",
            "ALTER TABLE t ADD COLUMN tag TEXT",
            "UPDATE t SET tag = upper(name)",
            "CREATE TABLE u(id INTEGER PRIMARY KEY, tag TEXT)",
            "INSERT INTO u SELECT id, tag FROM t",
            "DROP TABLE t",
            "ALTER TABLE u RENAME TO t",
            "SELECT * FROM t WHERE id = 7");
    JsonNode answer = server.json("execute", "statements", migration, "dry_run", true);
    assertThat(answer.get("total_rows").asInt()).isEqualTo(240);
    assertThat(answer.at("/steps/1/rows")).hasSize(50);
    assertThat(answer.at("/steps/1/truncated").asBoolean()).isTrue();
    assertThat(answer.at("/steps/8/rows")).hasToString("[[7,\"XN7\"]]");
    assertThat(answer.get("changes").toString()).contains("\"tag\":\"XN");
    assertThat(answer.get("notes").toString()).contains("cannot be undone: it changes the schema");
    assertThat(server.rows("SELECT * FROM t WHERE id = 7")).isEqualTo("[[7,\"n7\"]]");
  }

  @Test
  default void aStepGetsNotesOnlyFromRowsThatNoEarlierStepWrote() {
    Server server = writable(shop(), "--allow-writes");
    List<String> script =
        List.of(
            "UPDATE customers SET country = 'SE' WHERE country = 'pt'",
            "INSERT INTO orders VALUES (9, 1, 'new', 1)",
            "DELETE FROM orders WHERE status = 'new'");
    assertThat(server.json("execute", "statements", script).get("notes").toString())
        .contains("step 1: ", "'PT'")
        .doesNotContain("step 3");
  }
}
