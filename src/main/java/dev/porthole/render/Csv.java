package dev.porthole.render;

import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;
import tools.jackson.dataformat.csv.CsvWriteFeature;

/** Writes RFC 4180 records. NULL is an empty field, and empty text a quoted one. */
public final class Csv implements AutoCloseable {
  private static final CsvMapper MAPPER =
      CsvMapper.builder()
          .enable(
              CsvWriteFeature.STRICT_CHECK_FOR_QUOTING, CsvWriteFeature.ALWAYS_QUOTE_EMPTY_STRINGS)
          .build();

  private final JsonGenerator generator;

  public Csv(Writer out) {
    generator =
        MAPPER.writer(CsvSchema.emptySchema().withLineSeparator("\r\n")).createGenerator(out);
  }

  /** Writes one record, in which null stands for NULL. */
  public void write(List<? extends @Nullable String> fields) {
    generator.writeStartArray();
    fields.forEach(generator::writeString);
    generator.writeEndArray();
  }

  /** Also closes the writer. */
  @Override
  public void close() {
    generator.close();
  }
}
