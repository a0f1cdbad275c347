package dev.porthole.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sql.Names;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every reading tool, on names and values that break careless quoting. */
class AwkwardNamesTest {
  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(Harness.AWKWARD);
  private final Server server = harness.serve("--db", file);

  static List<String> tables() {
    return Harness.AWKWARD_TABLES;
  }

  @ParameterizedTest
  @MethodSource("tables")
  void everyReadingToolAnswersAndChangesNothing(String table) {
    Map<Path, String> before = harness.fingerprint();
    String from = " FROM " + Names.quote(table);
    for (Tool tool : server.service().toolbox().all()) {
      Definition definition = tool.definition();
      Map<String, String> arguments =
          Map.of(
              "table_name",
              table,
              "sql",
              definition.name().equals("chart_query")
                  ? "SELECT 'rows', count(*)" + from
                  : "SELECT *" + from,
              "text",
              "it's",
              "kind",
              "bar",
              "other",
              "test");
      if (definition.effect() == Definition.Effect.READS) {
        Object[] pairs =
            definition.parameters().stream()
                .map(Parameter::name)
                .filter(arguments::containsKey)
                .flatMap(name -> Stream.of(name, arguments.get(name)))
                .toArray();
        assertThat(server.ok(definition.name(), pairs))
            .as(definition.name())
            .doesNotContain("unreadable", "No sample");
      }
    }
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void theDdlResourceRebuildsTheSchema() {
    Harness.direct(
        file,
        "CREATE VIEW a AS SELECT * FROM \"order\"; CREATE INDEX i ON sqliteusers(größe); CREATE"
            + " TRIGGER g INSTEAD OF DELETE ON a BEGIN SELECT 1; END");
    String ddl = server.resource("schema://database");
    Server copy = harness.serve("--db", file, "--db", harness.database("copy.db", ddl));
    assertThat(copy.resource("schema://database/copy"))
        .isEqualTo(ddl)
        .contains("CREATE INDEX i", "CREATE TRIGGER g");
  }

  @Test
  void theDiagramHasEveryTableAndReference() {
    assertThat(server.resource("schema://diagram"))
        .startsWith("erDiagram\n")
        .contains(
            "\"Bob's\" {", "INTEGER id PK", "REAL a_b \"a b\"", "\"select\" |o--o{ \"[a]/b_ --\"");
  }
}
