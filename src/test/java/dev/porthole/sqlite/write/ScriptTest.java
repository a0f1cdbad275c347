package dev.porthole.sqlite.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class ScriptTest {
  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(Harness.numbers(30));
  private final Server server =
      harness.serve("--db", file, "--allow-schema-changes", "--audit-log", "audit.jsonl");

  @Test
  void eachStepAnswersToTheRulesOfItsKindOnTheSchemaAsItThenIs() {
    Map<Path, String> before = harness.fingerprint();
    for (String sql :
        List.of(
            "DELETE FROM words_content",
            "DELETE FROM sqlite_master",
            "SELECT optimize(words) FROM words",
            "SELECT load_extension('x')",
            "PRAGMA query_only = 0",
            "PRAGMA foreign_keys = OFF",
            "ATTACH ':memory:' AS a",
            "CREATE TEMP TABLE a(b)")) {
      assertThat(
              server.error(
                  "execute",
                  "statements",
                  List.of("SELECT 1", "CREATE VIRTUAL TABLE words USING fts4(a)", sql)))
          .as(sql)
          .startsWith("Blocked: step 3:");
    }
    // A read may take it for text, and a write never does.
    assertThat(
            server.error(
                "execute",
                "statements",
                List.of("SELECT \"nmae\" FROM t", "DELETE FROM t WHERE \"nmae\" <> 'x'")))
        .startsWith("SQL error: step 2:");
    assertThat(harness.fingerprint()).containsAllEntriesOf(before);
  }

  @Test
  void aScriptCreatesAMissingFileOnlyWhenItIsSaved() {
    Server fresh = harness.serve("--db", "new.db", "--allow-schema-changes");
    List<String> script =
        List.of("CREATE TABLE a(b)", "INSERT INTO a VALUES (1)", "SELECT b FROM a");
    fresh.ok("execute", "statements", script, "dry_run", true);
    fresh.error("execute", "statements", List.of(script.getFirst(), "SELECT c FROM a"));
    assertThat(harness.folder().resolve("new.db")).doesNotExist();
    assertThat(fresh.json("execute", "statements", script).at("/steps/2/rows"))
        .hasToString("[[1]]");
  }

  @Test
  void aStepSeesTheLastInsertedRowidAndIsCountedOnce() {
    List<String> script =
        List.of(
            "INSERT INTO t(name) VALUES ('a')",
            "UPDATE t SET name = 'b' WHERE id = last_insert_rowid()",
            "DELETE FROM t WHERE name = 'b'");
    JsonNode answer = server.json("execute", "statements", script);
    assertThat(answer.get("total_rows").asInt()).isEqualTo(3);
    assertThat(server.ok("undo", "change_id", answer.get("change_id").asString()))
        .contains("\"total_rows\":0");
  }

  @Test
  void badArgumentsAreNamedAndEveryStepIsLogged() {
    assertThat(server.error("execute", "sql", "DELETE FROM t; DELETE FROM t"))
        .startsWith("Blocked:")
        .contains("item of statements");
    assertThat(server.error("execute")).contains("sql is required");
    assertThat(server.error("execute", "statements", List.of())).contains("0 items");
    assertThat(server.error("execute", "statements", Collections.nCopies(101, "SELECT 1")))
        .contains("101 items");
    assertThat(server.error("execute", "statements", List.of("SELECT 1"), "sql", "SELECT 2"))
        .contains("cannot be given with sql");
    assertThat(
            server.error(
                "execute",
                "statements",
                List.of("SELECT 7", Map.of("sql", "SELECT 8", "parms", List.of("secret")))))
        .startsWith("Invalid argument: step 2:")
        .contains("params");
    assertThat(harness.folder().resolve("audit.jsonl"))
        .content()
        .contains("SELECT 7;\\nSELECT 8")
        .doesNotContain("secret");
    server.ok(
        "execute",
        "statements",
        Collections.nCopies(100, "UPDATE t SET name = 'x' WHERE id = 1"),
        "sql",
        "");
  }

  @Test
  void aSmallBudgetCutsEachReadAndSaysSo() {
    Server small = harness.serve("--db", file, "--allow-writes", "--max-output-chars", 500);
    JsonNode answer =
        small.json(
            "execute",
            "statements",
            List.of("SELECT * FROM t", "UPDATE t SET name = 'x' RETURNING *", "SELECT 1"));
    assertThat(answer.get("steps").valueStream().map(step -> step.has("truncated")))
        .containsExactly(true, true, false);
    assertThat(answer.get("notes").toString()).contains("A truncated step has more rows");
  }
}
