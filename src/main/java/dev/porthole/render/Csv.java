package dev.porthole.render;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes RFC 4180 records. NULL is an empty field, and empty text a quoted one. Jackson's writer
 * leaves a null out of a record, which moves the later values into the wrong columns.
 */
public final class Csv implements AutoCloseable {
  private final Writer out;

  public Csv(Writer out) {
    this.out = out;
  }

  /** Writes one record, in which null stands for NULL. */
  public void write(List<? extends @Nullable String> fields) {
    StringJoiner record = new StringJoiner(",");
    fields.forEach(field -> record.add(field == null ? "" : quotedIfNeeded(field)));
    try {
      // Most readers skip a blank line, and would lose a row that is one NULL.
      out.write((record.length() == 0 ? "\"\"" : record.toString()) + "\r\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String quotedIfNeeded(String field) {
    boolean plain =
        !field.isEmpty()
            && field.indexOf(',') < 0
            && field.indexOf('"') < 0
            && field.indexOf('\n') < 0
            && field.indexOf('\r') < 0;
    return plain ? field : '"' + field.replace("\"", "\"\"") + '"';
  }

  /** Also closes the writer. */
  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
