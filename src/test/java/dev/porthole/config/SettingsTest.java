package dev.porthole.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final String SHOP = "[databases.shop]\npath = \"shop.db\"\n";

  @RegisterExtension final Harness harness = new Harness();

  private Settings settings(String... options) {
    return Settings.of(
        Options.parse(List.of(options)), new Surroundings(harness.variables(), harness.folder()));
  }

  private String firstName(String... options) {
    return settings(options).databases().getFirst().target().name();
  }

  @Test
  void aFlagWinsOverTheFileAndThatOverTheEnvironment() {
    harness
        .variables()
        .putAll(
            Map.of(
                "PORTHOLE_DB",
                "variable.db",
                "SQLITE_MAX_ROWS",
                "1",
                "MCP_SQLITE_ALLOW_WRITES",
                "true"));
    harness.file("p.toml", "max_rows = 2\nallow_writes = false\n" + SHOP);
    assertThat(
            List.of(
                firstName(),
                firstName("--config", "p.toml"),
                firstName("--config", "p.toml", "--db", "flag.db")))
        .containsExactly("variable", "shop", "flag");
    assertThat(settings().limits().maxRows()).hasValue(1);
    assertThat(settings("--config", "p.toml").limits().maxRows()).hasValue(2);
    assertThat(settings("--config", "p.toml", "--max-rows", "3").limits().maxRows()).hasValue(3);
    assertThat(settings().switches().writes()).isTrue();
    assertThat(settings("--config", "p.toml").switches().writes()).isFalse();
    assertThat(settings("--allow-writes=false").switches().writes()).isFalse();
  }

  @Test
  void theExportTimeoutFollowsATimeoutThatWasGiven() {
    harness.file("p.toml", "export_timeout = 900");
    assertThat(
            List.of(
                settings(),
                settings("--timeout", "20"),
                settings("--timeout", "20", "--config", "p.toml")))
        .extracting(settings -> settings.limits().exportTimeout().toSeconds())
        .containsExactly(300L, 20L, 900L);
  }

  @Test
  void theFirstDatabaseVariableThatIsSetCounts() {
    for (String name : List.of("DB_PATH", "SQLITE_DB_PATH", "SQLITE_INSIGHTS_DB", "PORTHOLE_DB")) {
      harness.variables().put(name, name + ".db");
      assertThat(firstName()).isEqualTo(name);
    }
  }

  @Test
  void aDatabaseIsNamedAfterItsFileOrUrl() {
    assertThat(firstName("--db", "dir/my data.v2.db")).isEqualTo("my_data_v2");
    // Nothing here connects.
    for (String rest :
        List.of(
            "u:p@w?d@db.example/shop?sslmode=require",
            "/shop?password=ab@cd/ef",
            "u:pw@db.example?dbname=shop&sslpassword=ab@cd/ef",
            "db.example/other?dbname=sh%6Fp")) {
      assertThat(firstName("--db", "postgresql://" + rest)).as(rest).isEqualTo("shop");
    }
    assertThat(firstName("--db", "postgresql://u@db.example")).isEqualTo("postgres");
  }

  @Test
  void aFileAsAWindowsEditorSavesItReadsTheSame() {
    harness.variables().put("FILE", "shop.db");
    harness.file("conf/clean.toml", SHOP + "description = \"\"\"\nTwo\nlines\"\"\"\n");
    harness.file(
        "conf/windows.toml",
        "\ufeff[databases.shop]\r\n"
            + "\tpath = '${FILE}'  \r\n"
            + "description = \"\"\"\r\n"
            + "Two\r\n"
            + "lines\"\"\"");
    List<DatabaseSettings> databases = settings("--config", "conf/windows.toml").databases();
    assertThat(databases).isEqualTo(settings("--config", "conf/clean.toml").databases());
    assertThat(databases.getFirst().target().file())
        .hasValue(harness.folder().resolve("conf/shop.db"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          hidde = ["v"] => Did you mean hide?
          read-only = true => Did you mean read_only?
          read_only = "yes" => true or false
          description = “shop” => curly quotes
          description = "C:\\data" => single quotes
          description = "${UNSET}" => UNSET is not set
          path = "again.db" => each key appears once
          max_rows = 5 => above the first [table]
          [database.other] => Did you mean databases?
          [databases.other] => a path or a url
          [queries.q]|sql = "DELETE FROM t" => cannot run
          [queries.q]|sql = "SELECT :a" => not in its params
          [queries.q]|sql = "SELECT 1"|database = "shp" => Did you mean shop?
          """)
  void aMistakeNamesItsLineAndTheFix(String lines, String fix) {
    harness.file("p.toml", SHOP + lines.replace('|', '\n'));
    assertThatThrownBy(() -> settings("--config", "p.toml"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("p.toml, line 3", fix);
  }

  @Test
  void aFileInUtf16IsNamedAsSuch() throws IOException {
    Files.writeString(harness.file("p.toml", ""), SHOP, java.nio.charset.StandardCharsets.UTF_16);
    assertThatThrownBy(() -> settings("--config", "p.toml")).hasMessageContaining("UTF-8");
  }

  @Test
  void theOwnersWordsAppearInTheSchema() {
    harness.database("shop.db", "CREATE TABLE orders(total /* gross */)");
    Path file =
        harness.file(
            "p.toml",
            SHOP
                + """
                description = "The web shop."
                notes = ["Count delivered orders."]
                [databases.shop.descriptions]
                ORDERS = "One per checkout."
                "orders.total" = "In cents."
                """);
    assertThat(harness.serve("--config", file).ok("inspect_schema"))
        .contains(
            "The web shop.",
            "Count delivered orders.",
            "orders (0 rows): One per checkout.",
            "total /* In cents. gross */");
  }

  @Test
  void aSavedQueryIsAToolWithTypedBoundInputs() {
    harness.database("shop.db", Harness.numbers(9));
    Path file =
        harness.file(
            "p.toml",
            SHOP
                + """
                [queries.above]
                database = "shop"
                sql = "SELECT id, :label FROM t WHERE id > :least"
                params.least = { type = "integer" }
                params.label = { default = "none" }
                """);
    Server server = harness.serve("--db", ":memory:", "--config", file);
    assertThat(server.service().toolbox().listed().getLast().definition().inputSchema())
        .containsEntry("required", List.of("least"));
    assertThat(server.ok("above", "least", 7, "limit", 1)).contains("| 8 | none |", "offset=1");
    assertThat(server.ok("above", "least", "8", "label", "' OR 1")).contains("| 9 | ' OR 1 |");
    assertThat(server.error("above", "least", "1 OR 1")).startsWith("Invalid argument: least");
    assertThat(server.error("above", "least", 1, "database", "memory"))
        .startsWith("Invalid argument:");
  }
}
