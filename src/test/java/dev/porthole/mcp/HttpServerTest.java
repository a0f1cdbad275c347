package dev.porthole.mcp;

import static dev.porthole.mcp.Caller.query;
import static dev.porthole.mcp.Caller.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.mcp.Caller.Reply;
import dev.porthole.mcp.http.Listener;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
class HttpServerTest {
  private static final String PING = request("ping", Map.of());
  private static final Map<String, ?> CURRENT_CALL =
      Map.of(
          "name", "execute_query",
          "arguments", Map.of("sql", "SELECT 'é' AS x"),
          "_meta",
              Map.of(
                  "io.modelcontextprotocol/protocolVersion",
                  "2026-07-28",
                  "io.modelcontextprotocol/clientCapabilities",
                  Map.of()));

  @RegisterExtension final Harness harness = new Harness();
  private final List<Listener> listeners = new ArrayList<>();

  @AfterEach
  void stop() {
    listeners.forEach(listener -> listener.drain(Duration.ZERO));
  }

  private Caller listen(String token, Object... options) {
    McpServlet endpoint = new McpServlet(SdkServer.serve(harness.serve(options).service(), "1"));
    listeners.add(new Listener("0", token, List.of("DB.example.com"), endpoint));
    return Caller.of(listeners.getLast().start());
  }

  @Test
  void anOlderClientIsServedByAnyInstanceWithNoSession() throws IOException {
    Reply hello = listen("").post(request("initialize", Map.of("protocolVersion", "2025-06-18")));
    assertThat(hello.json().at("/result/protocolVersion").asString()).isEqualTo("2025-06-18");
    assertThat(hello.head()).doesNotContainIgnoringCase("session").doesNotContain("Jetty");

    Caller other = listen("").with("MCP-Protocol-Version", "2025-06-18");
    assertThat(
            other.post("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}").status())
        .isEqualTo(202);
    assertThat(other.post("\ufeff" + query("SELECT 'é' AS x")).text()).contains("| é |");
    assertThat(other.post(request("resources/read", Map.of("uri", "schema://database"))).body())
        .contains("CREATE TABLE");
    assertThat(other.post(request("tools/call", Map.of("name", "größe"))).body())
        .contains("Not found");
    Reply unknown = other.post(request("no/such", Map.of()));
    assertThat(unknown.status()).isEqualTo(200);
    assertThat(unknown.json().at("/error/code").asInt()).isEqualTo(-32601);
  }

  @Test
  void aCurrentClientIsHeldToItsHeaders() throws IOException {
    Caller caller =
        listen("").with("MCP-Protocol-Version", "2026-07-28").with("Mcp-Method", "tools/call");
    String call = request("tools/call", CURRENT_CALL);
    assertThat(caller.with("Mcp-Name", "execute_query").post(call).text()).contains("| é |");
    assertError(caller.post(call), -32020);
    assertError(caller.with("Mcp-Name", "search").post(call), -32020);
    assertError(caller.with("Mcp-Name", "execute_query").post(query("SELECT 1")), -32602);
  }

  @Test
  void whatIsNoMessageGetsAnError() throws IOException {
    Caller caller = listen("");
    assertError(caller.post("{"), -32700);
    assertError(caller.post(""), -32700);
    assertError(caller.post("7"), -32600);
    assertError(caller.with("MCP-Protocol-Version", "1999-01-01").post(PING), -32022);
    assertThat(caller.with("Content-Type", "text/plain").post(PING).status()).isEqualTo(415);
    assertThat(caller.with("Content-Type", "Application/JSON; charset=x").post(PING).status())
        .isEqualTo(200);
    assertThat(caller.get("/mcp").status()).isEqualTo(405);
    assertThat(caller.get("/").body()).isEqualTo("MCP is at /mcp.\n");
  }

  @Test
  void aShortBatchIsAnsweredInOrder() throws IOException {
    Caller caller = listen("");
    JsonNode answers = caller.post("[" + query("SELECT 41 + 1") + "," + PING + "]").json();
    assertThat(answers).hasSize(2);
    assertThat(answers.get(0).toString()).contains("| 42 |");
    assertError(caller.post("[]"), -32600);
    assertError(caller.post("[" + PING + ",7]"), -32600);
    assertError(
        caller.post("[" + (PING + ",").repeat(McpServlet.MAX_BATCH_SIZE) + PING + "]"), -32600);
  }

  @ParameterizedTest
  @CsvSource({
    "Bearer sesame,200",
    "bearer  sesame,200",
    "Bearer SESAME,401",
    "Bearer sesam,401",
    "Bearer sesame1,401",
    "Bearer,401",
    "Basic sesame,401",
    "sesame,401"
  })
  void onlyTheTokenOpensTheDoor(String authorization, int status) throws IOException {
    assertThat(listen("sesame").with("Authorization", authorization).post(PING).status())
        .isEqualTo(status);
  }

  @Test
  void onlyTheHealthCheckNeedsNoTokenAndNoName() throws IOException {
    Caller caller = listen("sesame");
    assertThat(caller.with("Host", "10.0.0.7").get("/health").body()).isEqualTo("ok\n");
    assertThat(caller.post(PING).head()).contains(" 401 ", "WWW-Authenticate: Bearer");
    for (String path : List.of("/health/../mcp", "/mcp;/health", "/%6dcp", "/mcp?/health")) {
      assertThat(Reply.from(caller.send("POST", path, PING)).status()).as(path).isIn(400, 401, 404);
    }
  }

  @Test
  void hostAndOriginMustBeLoopbackOrInvited() throws IOException {
    Caller caller = listen("");
    for (String name : List.of("LOCALHOST:1", "127.0.0.1", "[::1]:80", "db.example.com:443")) {
      assertThat(caller.with("Host", name).with("Origin", "https://" + name).post(PING).status())
          .as(name)
          .isEqualTo(200);
    }
    for (String name :
        List.of(
            "example.com",
            "localhost.example.com",
            "127.0.0.1.example.com",
            "x.db.example.com",
            "0.0.0.0",
            "null")) {
      assertThat(caller.with("Host", name).post(PING).body())
          .as(name)
          .contains("Host header", "--allow-host");
      assertThat(caller.with("Origin", "http://" + name).post(PING).status())
          .as(name)
          .isEqualTo(403);
    }
    for (String origin : List.of("null", "", "http://localhost@example.com")) {
      assertThat(caller.with("Origin", origin).post(PING).status()).as(origin).isEqualTo(403);
    }
  }

  @Test
  void anOversizedBodyIsRefusedWhetherOrNotItsLengthIsDeclared() throws Exception {
    Caller caller = listen("");
    Reply declared = caller.with("Content-Length", Listener.MAX_BODY_BYTES + 1).post("{");
    assertThat(declared.status()).isEqualTo(413);
    assertThat(declared.body()).startsWith("Too large:");
    try (HttpClient client = HttpClient.newHttpClient()) {
      HttpRequest chunked =
          HttpRequest.newBuilder(caller.url())
              .header("Content-Type", "application/json")
              .POST(
                  HttpRequest.BodyPublishers.ofInputStream(
                      () -> new ByteArrayInputStream(new byte[Listener.MAX_BODY_BYTES + 1])))
              .build();
      assertThat(client.send(chunked, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(413);
    }
  }

  @Test
  void aSlowAnswerIsPlainJsonForAClientThatReadsNoEvents() throws IOException {
    Reply reply = listen("", "--timeout", 1).with("Accept", "*/*").post(query(Harness.ENDLESS));
    assertThat(reply.head()).contains("application/json");
    assertThat(reply.text()).startsWith("Timed out:");
  }

  @Test
  void wrongSettingsAreExplained() throws IOException {
    // The port is taken, so that not even a faulty server can listen.
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      int port = taken.getLocalPort();
      assertFails(2, "PORTHOLE_TOKEN", "--http", "0.0.0.0:" + port);
      assertFails(2, "one exact name", "--http", port, "--allow-host", "*.example.com");
      assertFails(1, "cannot listen on 127.0.0.1:" + port, "--http", port);
    }
    for (String address :
        List.of("eighty", "65536", "http://localhost:80", "::1:80", "localhost:")) {
      assertFails(2, "[HOST:]PORT", "--http", address);
    }
  }

  private void assertFails(int exit, String message, Object... arguments) {
    Harness.Output output = harness.run(arguments);
    assertThat(output.err()).contains(message).hasLineCount(1);
    assertThat(output.exit()).isEqualTo(exit);
  }

  private static void assertError(Reply reply, int code) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(400);
    assertThat(reply.json().at("/error/code").asInt()).isEqualTo(code);
  }
}
