package dev.porthole.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.config.Surroundings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallCommandTest {
  @RegisterExtension final Harness harness = new Harness();

  private Harness.Output chart(String... options) {
    return harness.run(
        Stream.concat(
                Stream.of(
                    "call",
                    "chart_query",
                    "sql=SELECT 'a', 1",
                    "kind=bar",
                    "--db",
                    ":memory:",
                    "--timeout",
                    "120"),
                Stream.of(options))
            .toArray());
  }

  @Test
  void aPictureIsSavedAsANewFile() throws IOException {
    assertThat(chart().err()).contains("--save");
    Harness.Output saved = chart("--save", "~/a.png");
    assertThat(saved.exit()).isZero();
    assertThat(saved.out()).startsWith("Bar chart");
    assertThat(Files.readAllBytes(harness.folder().resolve("a.png")))
        .startsWith(0x89, 'P', 'N', 'G');
  }

  @Test
  void aNameThatCannotBeUsedIsRefusedBeforeTheCall() {
    Path mine = harness.file("mine.png", "mine");
    for (String name : List.of("mine.png", "missing/a.png")) {
      Harness.Output output = chart("--save", name);
      assertThat(output.exit()).isEqualTo(2);
      assertThat(output.out()).isEmpty();
      assertThat(output.err()).contains("--save");
    }
    assertThat(mine).hasContent("mine");
  }

  @Test
  void savingAnAnswerWithNoPictureSaysSo() {
    assertThat(
            harness
                .run("call", "execute_query", "sql=SELECT 1", "--db", ":memory:", "--save", "a.png")
                .err())
        .contains("Nothing was saved");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void progressShowsOnATerminalAloneAndIsThenErased(boolean interactive) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintStream(OutputStream.nullOutputStream(), true, UTF_8),
            new PrintStream(err, true, UTF_8),
            () -> interactive);
    new Commands(terminal, new Surroundings(harness.variables(), harness.folder()))
        .run(
            List.of(
                "call",
                "export_query",
                "sql=SELECT 1",
                "file=a.csv",
                "--db",
                ":memory:",
                "--export-dir",
                "."));
    assertThat(err.toString(UTF_8)).isEqualTo(interactive ? "\r\033[K1 row written\r\033[K" : "");
  }
}
