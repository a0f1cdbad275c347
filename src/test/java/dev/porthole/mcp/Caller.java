package dev.porthole.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.render.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** HTTP/1.0 on a bare socket, since the JDK's client will neither set Host nor hang up on cue. */
public record Caller(URI url, Map<String, String> headers) {
  public record Reply(int status, String head, String body) {
    /** The body, or the last event in it. */
    JsonNode json() {
      return Json.MAPPER.readTree(
          body.lines()
              .filter(line -> line.startsWith("data:"))
              .map(line -> line.substring(5))
              .reduce(body, (_, next) -> next));
    }

    String text() {
      return json().at("/result/content/0/text").asString();
    }

    public static Reply from(Socket socket) throws IOException {
      try (socket) {
        String[] parts =
            new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
        return new Reply(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
      }
    }
  }

  public static Caller of(String url) {
    return new Caller(
        URI.create(url),
        Map.of(
            "Host",
            "localhost",
            "Content-Type",
            "application/json",
            "Accept",
            "application/json, text/event-stream"));
  }

  static String request(String method, Map<String, ?> params) {
    return Json.write(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", params));
  }

  public static String query(String sql) {
    return request("tools/call", Map.of("name", "execute_query", "arguments", Map.of("sql", sql)));
  }

  public Caller with(String header, Object value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value.toString());
    return new Caller(url, more);
  }

  public Reply post(String body) throws IOException {
    return Reply.from(send("POST", url.getPath(), body));
  }

  public Reply get(String path) throws IOException {
    return Reply.from(send("GET", path, ""));
  }

  public Socket send(String method, String path, String body) throws IOException {
    Map<String, String> all = new HashMap<>(headers);
    all.putIfAbsent("Content-Length", Integer.toString(body.getBytes(UTF_8).length));
    StringBuilder text = new StringBuilder(method + " " + path + " HTTP/1.0\r\n");
    all.forEach((name, value) -> text.append(name).append(": ").append(value).append("\r\n"));
    Socket socket = new Socket(url.getHost(), url.getPort());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write((text + "\r\n" + body).getBytes(UTF_8));
    return socket;
  }
}
