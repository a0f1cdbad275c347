package dev.porthole.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Harness.Output;
import dev.porthole.Server;
import dev.porthole.config.Options;
import dev.porthole.config.Surroundings;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  @RegisterExtension final Harness harness = new Harness();

  @Test
  void theSelfCheckPassesOnTheDemo() {
    Output output = harness.run("--check");
    assertThat(output.exit()).isZero();
    assertThat(output.out())
        .contains("SQLite " + Harness.SQLITE.version(), "DELETE", "Blocked:")
        .endsWith("Self-check passed.\n");
  }

  @Test
  void theSelfCheckChangesNothingAndFailsOnAnyBrokenDatabase() {
    Path file = harness.database(Harness.AWKWARD);
    Map<Path, String> before = harness.fingerprint();
    assertThat(harness.run("--check", "--db", file, "--allow-schema-changes").exit()).isZero();
    Output output = harness.run("--check", "--db", file, "--db", "nope.db", "--allow-writes");
    assertThat(output.exit()).isOne();
    assertThat(output.out()).contains("nope.db").endsWith("Self-check failed.\n");
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void aLibraryThatDoesNotLoadSaysWhatToInstall() {
    assertThat(harness.run("--check", "--sqlite-library", "none.so").out())
        .contains("none.so", "libsqlite3-0");
  }

  @Test
  void theDemoIsTheShopAndSaysHowToConnectAnother() {
    Server server = harness.serve();
    assertThat(harness.fingerprint()).as("start-up has no side effects").isEmpty();
    assertThat(server.ok("inspect_schema"))
        .contains(
            "demo",
            "--db",
            "customers (40 rows): ",
            "products (15 rows): ",
            "orders (200 rows): ",
            "order_items (508 rows): ",
            "monthly_revenue (view");
    assertThat(server.rows("PRAGMA foreign_key_check")).isEqualTo("[]");
  }

  @Test
  void demoWritesTheSameFileAndNeverOverwrites() {
    assertThat(List.of(harness.run("demo", "a.db").exit(), harness.run("demo", "b.db").exit()))
        .containsOnly(0);
    assertThat(harness.folder().resolve("a.db"))
        .hasSameBinaryContentAs(harness.folder().resolve("b.db"));
    Path mine = harness.file("mine.db", "mine");
    assertThat(harness.run("demo", mine).exit()).isOne();
    assertThat(mine).hasContent("mine");
  }

  @Test
  void callPrintsTheAnswerAndExitsOneOnAToolError() {
    Output output =
        harness.run("call", "execute_query", "sql=SELECT ? = 1 AS a", "params=[1]", "format=csv");
    assertThat(output.out().lines()).containsExactly("a", "1");
    assertThat(output.exit()).isZero();
    assertThat(harness.run("call", "execute_query", "sql=DELETE FROM orders").exit()).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          --max-row 5 => Did you mean --max-rows?
          --max-rows many => --max-rows must be
          --timeout 0 => --timeout must be
          --db => --db
          --db a/x.db --db b/X.db => two databases are named
          --db oracle://u:secret@localhost/x => postgresql://
          postgresql://u:secret@localhost/x => after --db
          --allow-dir nowhere => not a folder
          --config none.toml => does not exist
          --tools read_querry => Did you mean read_query?
          --tools export_query => --export-dir
          config emacs => claude-desktop
          call execute_query SELECT => name=value
          demo => demo PATH
          """)
  void aMistakeIsOneLineAndExitTwo(String arguments, String message) {
    Output output = harness.run((Object[]) arguments.split(" ", -1));
    assertThat(output.exit()).isEqualTo(2);
    assertThat(output.out()).isEmpty();
    assertThat(output.err()).hasLineCount(1).contains(message).doesNotContain("secret");
  }

  @Test
  void startedByHandItSaysOnStderrWhatItWaitsFor() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            () -> true);
    assertThat(
            new Commands(terminal, new Surroundings(harness.variables(), harness.folder()))
                .run(List.of()))
        .isZero();
    assertThat(out.size()).isZero();
    assertThat(err.toString(UTF_8)).contains("waiting for an MCP client");
  }

  @Test
  void helpNamesEveryOptionAndVersionANumber() {
    assertThat(harness.run("--help").out()).contains(Options.parse(List.of()).names());
    assertThat(harness.run("--version").out()).matches("porthole \\d+\\.\\d+.*\n");
  }
}
