package dev.porthole.tools.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedQueryTest {
  @RegisterExtension final Harness harness = new Harness();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "attach",
        "query",
        "sql",
        "database",
        "db_path",
        "params",
        "format",
        "limit",
        "offset"
      })
  void aParameterOfAnyNameIsOnlyBoundAndNeverLogged(String name) throws IOException {
    Path config =
        harness.file(
            "p.toml",
            """
            audit_log = "audit.jsonl"
            [databases.scratch]
            path = ":memory:"
            [queries.echo]
            sql = "SELECT :NAME AS x"
            params.NAME = { type = "string" }
            [queries.endless]
            sql = "ENDLESS WHERE :NAME <> ''"
            params.NAME = { type = "string" }
            """
                .replace("NAME", name)
                .replace("ENDLESS", Harness.ENDLESS));
    Server server = harness.serve("--config", config);
    assertThat(server.ok("echo", name, "private")).contains("| private |");
    assertThat(server.ok("echo", name, 7)).contains("| 7 |");
    assertThat(server.error("echo", name, "private", "nope", 1)).startsWith("Invalid argument:");
    assertThat(
            harness.serve("--config", config, "--timeout", 0.05).error("endless", name, "private"))
        .startsWith("Timed out:");
    assertThat(harness.run("call", "echo", name + "=private", "--config", config).out())
        .contains("| private |");
    assertThat(Files.readString(harness.folder().resolve("audit.jsonl")))
        .hasLineCount(5)
        .doesNotContain("private");
  }

  @Test
  void aParameterThatIsDeclaredJustLikeLimitDoesNotLimit() {
    Path config =
        harness.file(
            "p.toml",
            """
            [queries.both]
            sql = "VALUES (:limit), (22)"
            params.limit = { type = "integer", description = "Most rows.", default = 5 }
            """);
    Server server = harness.serve("--db", ":memory:", "--config", config);
    assertThat(server.ok("both", "limit", 1)).contains("| 1 |", "| 22 |");
    assertThat(server.service().toolbox().listed().getLast().definition().inputSchema())
        .extractingByKey("properties")
        .hasFieldOrPropertyWithValue(
            "limit", Map.of("type", "integer", "description", "Most rows."));
  }
}
