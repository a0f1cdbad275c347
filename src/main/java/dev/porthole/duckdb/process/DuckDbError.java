package dev.porthole.duckdb.process;

import dev.porthole.database.Failure;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An error that DuckDB reported, for the caller to word. */
public final class DuckDbError extends RuntimeException {
  private final transient JsonNode fields;

  public DuckDbError(JsonNode fields) {
    super(fields.toString(), null, false, false);
    this.fields = fields;
  }

  /** From JSON, which may follow a prefix, or else from plain text. */
  static DuckDbError of(String message) {
    int start = message.indexOf("{\"exception_type\"");
    return new DuckDbError(
        start < 0
            ? JsonMapper.shared().createObjectNode().put("exception_message", message)
            : JsonMapper.shared()
                .readerFor(JsonNode.class)
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readValue(message.substring(start)));
  }

  /** Such as {@code name}, {@code position} or {@code error_subtype}; empty if it is absent. */
  public String field(String name) {
    return fields.path(name).asString("");
  }

  /** Such as {@code Binder} or {@code Out of Memory}. */
  public String type() {
    return field("exception_type") + field("error_type");
  }

  /** Its lines, of which the first says what is wrong. */
  public String reason() {
    return field("exception_message") + field("error_message");
  }

  public boolean isOutOfMemory() {
    return type().equals("Out of Memory")
        || reason().contains("bad_alloc")
        || reason().contains("failed to allocate");
  }

  public static Failure outOfMemory() {
    return Failure.tooLarge(
        "the query needs more memory than DuckDB may use. Sort, group or join fewer rows or"
            + " columns.");
  }
}
