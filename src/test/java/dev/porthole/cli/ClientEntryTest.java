package dev.porthole.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.render.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import tools.jackson.databind.JsonNode;

class ClientEntryTest {
  @RegisterExtension final Harness harness = new Harness();

  private static List<String> arguments(JsonNode entry) {
    return entry.get("args").valueStream().map(JsonNode::asString).toList();
  }

  private String absolute(String name) {
    return harness.folder().resolve(name).toString();
  }

  /** The entry's options, with its placeholders filled in. */
  private Server serve(JsonNode entry, String placeholder) {
    return harness.serve(
        arguments(entry).stream()
            .map(word -> word.replace(placeholder, harness.folder().toString()))
            .toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "claude-desktop, mcpServers, ''",
    "claude-code, mcpServers, stdio",
    "cursor, mcpServers, stdio",
    "vscode, servers, stdio"
  })
  void eachClientGetsItsOwnShapeWithAbsolutePaths(String client, String key, String type) {
    String out =
        harness
            .run(
                "config",
                client,
                "--db-path",
                "my data.db",
                "--db",
                "b=~/b.db",
                "--allow-dir",
                ".",
                "--no-hints")
            .out();
    JsonNode entry = Json.MAPPER.readTree(out).get(key).get("porthole");
    assertThat(entry.path("type").asString("")).isEqualTo(type);
    assertThat(Path.of(entry.get("command").asString())).isAbsolute();
    assertThat(arguments(entry))
        .containsSequence(
            "--db",
            absolute("my data.db"),
            "--db",
            "b=" + absolute("b.db"),
            "--allow-dir",
            absolute(""),
            "--no-hints");
  }

  @Test
  void aPathThatLeadsNowhereIsPointedOut() {
    harness.database("here.db", "");
    assertThat(harness.run("config", "vscode", "--db", "here.db", "--db", "typo.db").err())
        .contains(".vscode/mcp.json", "typo.db does not exist")
        .doesNotContain("here.db");
  }

  @Test
  void codexGetsToml() {
    TomlParseResult toml = Toml.parse(harness.run("config", "codex", "--db", "größe's.db").out());
    assertThat(toml.errors()).isEmpty();
    assertThat(toml.getArrayOrEmpty("mcp_servers.porthole.args").toList())
        .contains(absolute("größe's.db"));
  }

  @Test
  void whatCameFromTheEnvironmentBecomesAnOption() {
    harness.variables().putAll(Map.of("DB_PATH", "app.db", "SQLITE_MAX_ROWS", "7"));
    harness.file("limits.toml", "timeout = 5");
    harness.file("shop.toml", "databases.shop.path = 'shop.db'");
    JsonNode entry =
        Json.MAPPER.readTree(harness.run("config", "cursor", "--config", "limits.toml").out());
    assertThat(arguments(entry.at("/mcpServers/porthole")))
        .containsSequence("--db", absolute("app.db"), "--max-rows", "7");
    assertThat(harness.run("config", "cursor", "--config", "shop.toml").out())
        .doesNotContain("--db");
  }

  @Test
  void theExampleEntryStartsTheExampleConfiguration() throws IOException {
    harness.file("examples/porthole.toml", Files.readString(Path.of("examples/porthole.toml")));
    harness.run("demo", "examples/shop.db");
    Server server =
        serve(
            Json.MAPPER
                .readTree(Path.of("examples/claude_desktop_config.json"))
                .at("/mcpServers/porthole"),
            "/path/to/porthole");
    assertThat(server.ok("inspect_schema"))
        .contains("The web shop.", "Cancelled orders are kept.", "Where the first order");
    assertThat(server.ok("orders_of_customer", "customer", 7)).contains("| 7 |");
  }

  @Test
  void thePluginReadsTheProjectsFolderAndNeverWrites() {
    JsonNode plugin = Json.MAPPER.readTree(Path.of(".claude-plugin/plugin.json"));
    JsonNode offer =
        Json.MAPPER.readTree(Path.of(".claude-plugin/marketplace.json")).at("/plugins/0");
    JsonNode entry = plugin.at("/mcpServers/porthole");
    assertThat(offer.get("name")).isEqualTo(plugin.get("name"));
    assertThat(
            Path.of(
                entry
                    .get("command")
                    .asString()
                    .replace("${CLAUDE_PLUGIN_ROOT}", offer.get("source").asString())))
        .isRegularFile();

    harness.database("data/app.db", Harness.numbers(3));
    harness.variables().put("MCP_SQLITE_ALLOW_WRITES", "true");
    Server server = serve(entry, "${CLAUDE_PROJECT_DIR}");
    assertThat(server.ok("inspect_schema")).contains("app.db");
    assertThat(server.rows("SELECT count(*) FROM t", "database", "data/app.db")).isEqualTo("[[3]]");
    assertThat(server.error("execute", "sql", "DELETE FROM t", "database", "data/app.db"))
        .startsWith("Blocked:");
  }
}
