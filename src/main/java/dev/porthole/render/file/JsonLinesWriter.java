package dev.porthole.render.file;

import dev.porthole.database.Value;
import dev.porthole.render.Json;
import dev.porthole.text.Wording;
import java.io.OutputStream;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationFeature;

/** One JSON object a line, with values as a query's JSON gives them, but whole. */
final class JsonLinesWriter implements RowWriter {
  private final JsonGenerator generator;
  private final List<String> keys;
  private final ExportValueFormatter whole = new ExportValueFormatter();
  private long quoted;

  JsonLinesWriter(OutputStream out, List<String> columns) {
    generator =
        Json.MAPPER
            .writer()
            .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .withRootValueSeparator("")
            .createGenerator(out);
    keys = Json.keys(columns);
  }

  @Override
  public void write(List<Value> row) {
    generator.writeStartObject();
    for (int column = 0; column < row.size(); column++) {
      generator.writeName(keys.get(column));
      write(row.get(column));
    }
    generator.writeEndObject().writeRaw('\n');
  }

  private void write(Value value) {
    switch (value) {
      case Value.Text text -> generator.writeString(whole.of(text));
      case Value.Blob blob ->
          generator
              .writeStartObject()
              .writeNumberProperty("bytes", blob.size())
              .writeStringProperty("hex", whole.of(blob))
              .writeEndObject();
      case Value.Null _, Value.Int _, Value.Real _, Value.Decimal _, Value.Bool _ -> {
        Object json = Json.of(value);
        quoted += value instanceof Value.Int && json instanceof String ? 1 : 0;
        generator.writePOJO(json);
      }
    }
  }

  @Override
  public void finish() {
    generator.close();
  }

  @Override
  public List<String> notes() {
    return whole.notes(
        quoted,
        "Integers beyond 2^53 are strings ("
            + Wording.count(quoted)
            + "), since many readers would round them.");
  }
}
