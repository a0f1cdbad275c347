package dev.porthole.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.render.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class WriteFlagsTest {
  @RegisterExtension final Harness harness = new Harness();

  /** What a server with these options really saves. */
  private String saved(List<String> options) {
    Server server = harness.serve(options.toArray());
    boolean rows = !server.call("execute", "sql", "UPDATE t SET name = name || '!'").isError();
    boolean schema = !server.call("execute", "sql", "DROP TABLE IF EXISTS absent").isError();
    return schema ? "schema" : rows ? "rows" : "nothing";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --allow-writes=false | allow_schema_changes = true | true | nothing
          --allow-writes=false | allow_writes = true | true | nothing
          --allow-writes=false --allow-schema-changes | '' | true | nothing
          --allow-writes=false --allow-writes | '' | true | nothing
          --allow-writes --allow-writes=false | '' | '' | nothing
          --allow-schema-changes=false --allow-schema-changes | '' | '' | nothing
          --allow-schema-changes=false | allow_schema_changes = true | '' | nothing
          --allow-schema-changes=false | allow_writes = true; allow_schema_changes = true | '' | rows
          --allow-schema-changes=false | '' | true | rows
          --allow-schema-changes | allow_writes = false | false | schema
          --allow-writes | allow_schema_changes = true | '' | schema
          --allow-writes | allow_writes = false; allow_schema_changes = true | '' | rows
          --no-hints | allow_writes = false; allow_schema_changes = true | true | nothing
          --no-hints | allow_writes = false | true | nothing
          --no-hints | allow_schema_changes = true | false | schema
          --no-hints | allow_schema_changes = false | true | rows
          """)
  void theHigherSourceWinsAndAContradictionIsOff(
      String flags, String file, String variable, String expected) {
    harness.database(Harness.numbers(1));
    harness.file("p.toml", file.replace(';', '\n'));
    harness.variables().put("MCP_SQLITE_ALLOW_WRITES", variable);
    List<String> options = new ArrayList<>(List.of("--db", "test.db", "--config", "p.toml"));
    options.addAll(List.of(flags.split(" ", -1)));
    assertThat(saved(options)).isEqualTo(expected);

    options.addAll(List.of("config", "cursor"));
    JsonNode entry =
        Json.MAPPER.readTree(harness.run(options.toArray()).out()).at("/mcpServers/porthole");
    harness
        .variables()
        .put("MCP_SQLITE_ALLOW_WRITES", entry.at("/env/MCP_SQLITE_ALLOW_WRITES").asString(""));
    List<String> printed =
        entry
            .get("args")
            .valueStream()
            .map(JsonNode::asString)
            .dropWhile(word -> !word.equals("--db"))
            .toList();
    assertThat(saved(printed)).as("the printed entry").isEqualTo(expected);
  }

  @Test
  void aPrivilegedRoleIsRefusedIfAnyFlagSaysSo() {
    harness.file("p.toml", "allow_privileged_role = true");
    Options flags =
        Options.parse(
            List.of("--config=p.toml", "--allow-privileged-role=false", "--allow-privileged-role"));
    assertThat(
            Settings.of(flags, new Surroundings(harness.variables(), harness.folder()))
                .allowPrivilegedRole())
        .isFalse();
  }
}
