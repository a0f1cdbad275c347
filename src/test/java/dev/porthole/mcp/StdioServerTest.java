package dev.porthole.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.render.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class StdioServerTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":\"last\",\"method\":\"ping\"}";

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(Harness.numbers(3));

  /** A client that keeps the input open until it is closed. */
  private final class Client implements AutoCloseable {
    private final Pipe requests = Pipe.open();
    private final Pipe answers = Pipe.open();
    private final BufferedReader reader =
        new BufferedReader(Channels.newReader(answers.source(), UTF_8));

    Client() throws IOException {
      StdioServer server =
          new StdioServer(
              harness.serve("--db", file, "--timeout", 600).service(),
              "1",
              Channels.newOutputStream(answers.sink()));
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try {
                  server.serve(Channels.newInputStream(requests.source()));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
    }

    void send(String line) throws IOException {
      Channels.newOutputStream(requests.sink()).write((line + "\n").getBytes(UTF_8));
    }

    JsonNode next() throws IOException {
      return Json.MAPPER.readTree(reader.readLine());
    }

    JsonNode ask(String line) throws IOException {
      send(line);
      return next();
    }

    @Override
    public void close() throws IOException {
      requests.sink().close();
      reader.close();
    }
  }

  private static String request(Object id, String method, Map<String, ?> params) {
    return Json.write(Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", params));
  }

  private static String query(Object id, String sql) {
    return request(
        id, "tools/call", Map.of("name", "execute_query", "arguments", Map.of("sql", sql)));
  }

  private static String text(JsonNode response) {
    return response.at("/result/content/0/text").asString();
  }

  @ParameterizedTest
  @CsvSource({
    "2024-11-05, 2024-11-05",
    "2025-03-26, 2025-03-26",
    "2025-06-18, 2025-06-18",
    "2025-11-25, 2025-11-25",
    "1999-01-01, 2025-11-25"
  })
  void anOlderClientGetsItsHandshakeAndNoNewerField(String asked, String agreed)
      throws IOException {
    try (Client client = new Client()) {
      JsonNode hello =
          client.ask(request(1, "initialize", Map.of("protocolVersion", asked))).get("result");
      assertThat(hello.get("protocolVersion").asString()).isEqualTo(agreed);
      assertThat(hello.get("instructions").asString())
          .contains("inspect_schema", "aggregates", "data");
      client.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}");
      JsonNode answer = client.ask(query(2, "SELECT 'größe 🍊'"));
      assertThat(text(answer)).contains("| größe 🍊 |");
      assertThat(answer.get("result").propertyNames()).containsOnly("content", "isError");
    }
  }

  @Test
  void theCurrentRevisionNeedsNoHandshake() throws IOException {
    Map<String, ?> meta =
        Map.of(
            "io.modelcontextprotocol/protocolVersion",
            "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities",
            Map.of());
    try (Client client = new Client()) {
      assertThat(
              text(
                  client.ask(
                      request(1, "tools/call", Map.of("name", "list_tables", "_meta", meta)))))
          .contains("t (3 rows)");
      assertThat(
              client
                  .ask(request(2, "server/discover", Map.of("_meta", meta)))
                  .at("/result/supportedVersions")
                  .toString())
          .contains("2026-07-28");
    }
  }

  @Test
  void theDefaultToolsAreFewPlainAndMarkedAsReading() throws IOException {
    try (Client client = new Client()) {
      JsonNode tools = client.ask(request(1, "tools/list", Map.of())).at("/result/tools");
      assertThat(tools.toString().getBytes(UTF_8)).hasSizeLessThanOrEqualTo(5600);
      assertThat(tools.toString()).doesNotContain("$ref", "\"type\":[", "outputSchema");
      assertThat(tools)
          .isNotEmpty()
          .allSatisfy(
              tool ->
                  assertThat(tool.get("annotations").toString())
                      .contains(
                          "\"readOnlyHint\":true",
                          "\"idempotentHint\":true",
                          "\"destructiveHint\":false",
                          "\"openWorldHint\":false"));
    }
  }

  @Test
  void resourcesAreListedAndRead() throws IOException {
    try (Client client = new Client()) {
      assertThat(client.ask(request(1, "resources/list", Map.of())).findValuesAsString("uri"))
          .contains("schema://database", "schema://diagram");
      assertThat(
              client
                  .ask(request(2, "resources/read", Map.of("uri", "schema://database/test")))
                  .at("/result/contents/0/text")
                  .asString())
          .startsWith("CREATE TABLE t(");
      assertThat(
              client
                  .ask(request(3, "resources/read", Map.of("uri", "schema://diagram/tset")))
                  .at("/error/message")
                  .asString())
          .contains("Did you mean test?");
    }
  }

  @Test
  void everyBadLineGetsAnErrorAndTheNextIsServed() throws IOException {
    Map<String, Integer> codes =
        Map.of(
            "{not json",
            -32700,
            "[".repeat(100_000),
            -32700,
            "[]",
            -32600,
            "{\"jsonrpc\":\"2.0\",\"id\":1}",
            -32600,
            request(1, "no/such", Map.of()),
            -32601,
            request(1, "tools/call", Map.of("name", "no_such")),
            -32602,
            request(1, "tools/call", Map.of("name", "search", "arguments", 7)),
            -32602);
    try (Client client = new Client()) {
      for (Map.Entry<String, Integer> bad : codes.entrySet()) {
        assertThat(client.ask(bad.getKey()).at("/error/code").asInt())
            .as("%.80s", bad.getKey())
            .isEqualTo(bad.getValue());
      }
      assertThat(client.ask("\n \r\n\ufeff" + PING + "\r").get("result")).isEmpty();
    }
  }

  @Test
  void anOversizedLineIsAnsweredUnderItsId() throws IOException {
    try (Client client = new Client()) {
      JsonNode answer =
          client.ask("{\"params\":{\"sql\":\"" + "x".repeat(SdkServer.MAX_BYTES) + "\"},\"id\":7}");
      assertThat(answer.get("id").asInt()).isEqualTo(7);
      assertThat(answer.at("/error/message").asString()).startsWith("Too large:");
      assertThat(client.ask(PING).get("id").asString()).isEqualTo("last");
    }
  }

  @Test
  void aBatchIsAnsweredAsOne() throws IOException {
    try (Client client = new Client()) {
      assertThat(
              client
                  .ask("[" + query("first", "SELECT 1") + "," + PING + "]")
                  .findValuesAsString("id"))
          .containsOnly("first", "last");
    }
  }

  @Test
  void pipelinedCallsEachGetTheirOwnAnswer() throws IOException {
    try (Client client = new Client()) {
      client.send(
          IntStream.range(0, 100)
              .mapToObj(n -> query(n, "SELECT " + n + " AS n"))
              .collect(joining("\n")));
      Set<Integer> ids = new HashSet<>();
      for (int i = 0; i < 100; i++) {
        JsonNode answer = client.next();
        assertThat(text(answer)).contains("| " + answer.get("id") + " |");
        ids.add(answer.get("id").asInt());
      }
      assertThat(ids).hasSize(100);
    }
  }

  @Test
  void cancellingStopsTheQueryAndSendsNoAnswer() throws IOException {
    try (Client client = new Client()) {
      client.send(query(1, Harness.ENDLESS + ", t"));
      assertThat(client.ask(query(2, "SELECT 1")).get("id").asInt()).isEqualTo(2);
      client.send(
          "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":1}}");
      assertThat(Harness.direct(file, "DELETE FROM t RETURNING id"))
          .as("the query's lock is gone")
          .hasSize(3);
      assertThat(client.ask(PING).get("id").asString()).isEqualTo("last");
    }
  }

  @Test
  void atTheEndOfInputTheProcessCancelsWhatStillRunsAndExitsZero() throws Exception {
    Process process =
        harness
            .process("--db", file, "--timeout", 600)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (BufferedReader out = process.inputReader(UTF_8)) {
      try (Writer in = process.outputWriter(UTF_8)) {
        in.write(query(1, Harness.ENDLESS) + "\n" + PING);
      }
      assertThat(out.readLine()).contains("\"last\"");
      assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
      assertThat(process.exitValue()).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
