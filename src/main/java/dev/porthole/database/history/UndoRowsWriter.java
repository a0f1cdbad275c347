package dev.porthole.database.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of a stored change. Numbers are big-endian, and a length precedes its content.
 */
public final class UndoRowsWriter {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  public void number(long number) {
    out.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
  }

  /** Null has the length -1. */
  public void bytes(byte @Nullable [] bytes) {
    length(bytes == null ? -1 : bytes.length);
    if (bytes != null) {
      out.writeBytes(bytes);
    }
  }

  public void text(@Nullable String text) {
    bytes(text == null ? null : text.getBytes(UTF_8));
  }

  public <T> void list(Collection<T> items, Consumer<T> writeItem) {
    length(items.size());
    items.forEach(writeItem);
  }

  private void length(int length) {
    out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
  }

  public byte[] toBytes() {
    return out.toByteArray();
  }
}
