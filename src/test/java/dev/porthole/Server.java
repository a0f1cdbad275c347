package dev.porthole;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.render.Json;
import dev.porthole.tools.Runner;
import dev.porthole.tools.SchemaResource;
import dev.porthole.tools.Service;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Calls tools as a client would. Arguments are given as name, value, name, value. */
public record Server(Service service) {
  public Runner.Running start(String tool, Object... pairs) {
    Map<String, Object> arguments = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      arguments.put((String) pairs[i], pairs[i + 1]);
    }
    return service
        .runner()
        .start(service.toolbox().find(tool).orElseThrow(), arguments, Progress.NONE);
  }

  public Answer call(String tool, Object... pairs) {
    return start(tool, pairs).answer().join();
  }

  /** The text of a call that must succeed. */
  public String ok(String tool, Object... pairs) {
    Answer answer = call(tool, pairs);
    assertThat(answer.isError()).as(answer.text()).isFalse();
    return answer.text();
  }

  /** The text of a call that must fail. */
  public String error(String tool, Object... pairs) {
    Answer answer = call(tool, pairs);
    assertThat(answer.isError()).as("expected an error, got: %s", answer.text()).isTrue();
    return answer.text();
  }

  public JsonNode json(String tool, Object... pairs) {
    return Json.MAPPER.readTree(ok(tool, pairs));
  }

  public JsonNode query(String sql, Object... pairs) {
    return json(
        "execute_query",
        Stream.concat(Stream.of("sql", sql, "format", "json"), Stream.of(pairs)).toArray());
  }

  /** A query's rows as compact JSON, such as {@code [[1,"a"]]}. */
  public String rows(String sql, Object... pairs) {
    return query(sql, pairs).get("rows").toString();
  }

  public List<String> notes(String sql, Object... pairs) {
    return query(sql, pairs).get("notes").valueStream().map(JsonNode::asString).toList();
  }

  /** The error of a query that must fail. */
  public String refusal(String sql, Object... pairs) {
    return error("execute_query", Stream.concat(Stream.of("sql", sql), Stream.of(pairs)).toArray());
  }

  public String resource(String uri) {
    return service.runner().start(SchemaResource.at(uri).orElseThrow()).answer().join().text();
  }
}
