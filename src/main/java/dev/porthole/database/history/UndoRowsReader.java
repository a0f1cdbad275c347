package dev.porthole.database.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads what a {@link UndoRowsWriter} wrote, in the same order. */
public final class UndoRowsReader {
  private final ByteBuffer in;

  public UndoRowsReader(byte[] body) {
    in = ByteBuffer.wrap(body);
  }

  public long number() {
    return in.getLong();
  }

  public Optional<byte[]> optionalBytes() {
    int length = in.getInt();
    if (length < 0) {
      return Optional.empty();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return Optional.of(bytes);
  }

  public Optional<String> optionalText() {
    return optionalBytes().map(bytes -> new String(bytes, UTF_8));
  }

  public String text() {
    return optionalText().orElseThrow();
  }

  public <T> List<T> list(Supplier<T> readItem) {
    List<T> items = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      items.add(readItem.get());
    }
    return items;
  }
}
