package dev.porthole.mcp;

import static dev.porthole.mcp.Caller.query;
import static dev.porthole.mcp.Caller.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.database.Value;
import dev.porthole.mcp.Caller.Reply;
import dev.porthole.mcp.http.Listener;
import dev.porthole.render.Json;
import dev.porthole.sqlite.ffi.Connection;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Requests whose client leaves, or whose server is told to stop. */
@Timeout(120)
class InterruptedRequestTest {
  private static final String COUNT = query("SELECT count(*) FROM t");
  private static final String DELETE =
      request("tools/call", Map.of("name", "execute", "arguments", Map.of("sql", "DELETE FROM t")));

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(Harness.numbers(7));
  private final Path log = harness.file("audit.jsonl", "");

  @ParameterizedTest
  @CsvSource({
    "application/json, single",
    "application/json, progress",
    "application/json, batch",
    "text/event-stream, single",
    "text/event-stream, progress",
    "text/event-stream, batch"
  })
  void aClientThatLeavesStopsItsCallAndTheRest(String accept, String form) throws Exception {
    String body =
        switch (form) {
          case "batch" -> "[" + query(Harness.ENDLESS) + "," + DELETE + "]";
          case "progress" ->
              query(Harness.ENDLESS)
                  .replace("\"arguments\"", "\"_meta\":{\"progressToken\":1},\"arguments\"");
          default -> query(Harness.ENDLESS);
        };
    Listener listener = listener();
    try {
      try (Socket _ =
          Caller.of(listener.start()).with("Accept", accept).send("POST", "/mcp", body)) {
        awaitInLog(" ");
      }
      awaitInLog("\n");
    } finally {
      listener.drain(Duration.ofMinutes(1));
    }
    assertThat(Files.readString(log)).contains("\"cancelled\"").hasLineCount(1);
    assertNothingIsDeleted();
  }

  @Test
  void aPipelinedRequestIsNeitherLostNorTakenForLeaving() throws Exception {
    Listener listener = listener();
    try (Connection owner = Harness.connect(file)) {
      Harness.direct(owner, "BEGIN EXCLUSIVE");
      Caller caller = Caller.of(listener.start()).with("Connection", "keep-alive");
      try (Socket socket = caller.send("POST", "/mcp", "[" + COUNT + "," + COUNT + "]")) {
        awaitInLog(" ");
        socket.getOutputStream().write("GET /health HTTP/1.0\r\n\r\n".getBytes(UTF_8));
        Harness.direct(owner, "ROLLBACK");
        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
            .contains("| 7 |")
            .doesNotContain("Cancelled")
            .endsWith("ok\n");
      }
    } finally {
      listener.drain(Duration.ZERO);
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no SIGTERM")
  void sigtermLetsCallsFinishAnswersTheRestOfABatchAndEndsInSuccess() throws Exception {
    Process server =
        harness
            .process(
                "--http", 0, "--db", file, "--timeout", 100, "--audit-log", log, "--allow-writes")
            .start();
    try (Connection owner = Harness.connect(file)) {
      String greeting =
          server
              .errorReader()
              .lines()
              .filter(line -> line.contains("http://"))
              .findFirst()
              .orElseThrow();
      Caller caller = Caller.of(greeting.substring(greeting.indexOf("http://")));
      Harness.direct(owner, "BEGIN EXCLUSIVE");
      Socket single = caller.send("POST", "/mcp", COUNT);
      Socket batch = caller.send("POST", "/mcp", "[" + COUNT + "," + DELETE + "]");
      awaitInLog("  ");

      server.toHandle().destroy();
      while (isListening(caller)) {
        Thread.sleep(10);
      }
      Harness.direct(owner, "ROLLBACK");
      assertThat(Reply.from(single).text()).contains("| 7 |");
      JsonNode answers = Reply.from(batch).json();
      assertThat(answers.get(0).toString()).contains("| 7 |");
      assertThat(answers.at("/1/error/message").asString())
          .startsWith("Unavailable:")
          .contains("not run");
      assertThat(server.waitFor()).isZero();
    } finally {
      server.destroyForcibly();
    }
    assertNothingIsDeleted();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no SIGTERM")
  void sigtermAnswersEveryMessageOfABatchOnStdio() throws Exception {
    Process server = harness.process("--db", file, "--timeout", 100, "--audit-log", log).start();
    try {
      String batch = "[" + query(Harness.ENDLESS) + "," + query(Harness.ENDLESS) + "]\n";
      server.getOutputStream().write(batch.getBytes(UTF_8));
      server.getOutputStream().flush();
      awaitInLog("  ");
      server.toHandle().destroy();
      assertThat(Json.MAPPER.readTree(server.inputReader().readLine()).findValuesAsString("text"))
          .hasSize(2)
          .allMatch(text -> text.startsWith("Cancelled: the server is stopping"));
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private Listener listener() {
    var server =
        harness.serve("--db", file, "--timeout", 600, "--audit-log", log, "--allow-writes");
    return new Listener("0", "", List.of(), new McpServlet(SdkServer.serve(server.service(), "1")));
  }

  /** A call writes a space as it starts, and a line as it ends. */
  private void awaitInLog(String text) throws IOException, InterruptedException {
    while (!Files.readString(log).contains(text)) {
      Thread.sleep(10);
    }
  }

  private void assertNothingIsDeleted() {
    assertThat(Harness.direct(file, "SELECT count(*) FROM t").getFirst())
        .containsExactly(new Value.Int(7));
  }

  private static boolean isListening(Caller caller) {
    try (Socket _ = caller.send("GET", "/health", "")) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
