package dev.porthole.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.render.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class AuditLogTest {
  @RegisterExtension final Harness harness = new Harness();

  private List<JsonNode> lines() throws IOException {
    return Files.readAllLines(harness.folder().resolve("audit.jsonl")).stream()
        .map(Json.MAPPER::readTree)
        .toList();
  }

  @Test
  void everyCallIsOneLineWithNoResultAndNoBoundValue() throws IOException {
    harness.file("audit.jsonl", "{\"tool\":\"earlier\",\"outcome\":\"ok\"}\n");
    Server server =
        harness.serve("--db", harness.database(Harness.numbers(3)), "--audit-log", "audit.jsonl");
    server.rows("SELECT name,\n? FROM t", "params", List.of("bound"));
    server.refusal("DELETE FROM t");
    server.refusal("SELECT nope");
    server.resource("schema://database");
    Runner.Running endless = server.start("execute_query", "sql", Harness.ENDLESS);
    endless.cancel().run();
    endless.answer().join();

    List<JsonNode> lines = lines();
    assertThat(lines)
        .map(line -> line.get("outcome").asString())
        .containsExactly("ok", "ok", "blocked", "sql error", "ok", "cancelled");
    assertThat(lines.get(1).propertyNames())
        .containsExactly("time", "tool", "database", "sql", "outcome", "rows", "ms");
    assertThat(lines.get(1).toString())
        .contains("\"rows\":3", "\"database\":\"test\"", "name,\\n?")
        .doesNotContain("bound", "n1");
  }

  @Test
  void aCallThatCannotBeLoggedIsRefusedBeforeItRuns() throws IOException {
    Path file = harness.database(Harness.numbers(3));
    Path log = harness.folder().resolve("audit.jsonl");
    Server server = harness.serve("--db", file, "--audit-log", log, "--allow-writes");
    Files.deleteIfExists(log);
    Files.createDirectory(log);
    assertThat(server.error("execute", "sql", "DELETE FROM t"))
        .startsWith("Blocked:")
        .contains("audit log");

    Files.delete(log);
    assertThat(server.rows("SELECT count(*) FROM t")).isEqualTo("[[3]]");
    assertThat(lines()).hasSize(1);
  }
}
