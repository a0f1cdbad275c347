package dev.porthole.duckdb.ffi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A streamed {@code duckdb_result} whose columns were cast to text. Any other reads as NULL. */
public final class DuckDbResult implements AutoCloseable {
  public static final int MAX_VALUE_BYTES = 50_000_000;
  private static final int VARCHAR = 17;

  private final Arena arena = Arena.ofConfined();
  private final MemorySegment result = arena.allocate(DuckDbCalls.RESULT);
  private final long statement;
  private long chunk;
  private long size;
  private long position;
  private long[] data = {};
  private long[] validity = {};

  DuckDbResult(long statement) {
    this.statement = statement;
  }

  long address() {
    return result.address();
  }

  void check(boolean succeeded) {
    if (!succeeded) {
      throw new DuckDbException(DuckDbCalls.string(DuckDbCalls.call("result_error", address())));
    }
  }

  public String[] columns() {
    String[] names = new String[(int) DuckDbCalls.call("column_count", address())];
    Arrays.setAll(names, i -> DuckDbCalls.string(DuckDbCalls.call("column_name", address(), i)));
    return names;
  }

  /** Whether a row can be had without DuckDB working further. */
  public boolean hasRowReady() {
    return position < size;
  }

  /** The next row, or null after the last. */
  public @Nullable String @Nullable [] next() {
    while (!hasRowReady()) {
      if (!fetch()) {
        return null;
      }
    }
    @Nullable String[] row = new String[data.length];
    for (int i = 0; i < row.length; i++) {
      boolean valid =
          validity[i] == 0
              || (DuckDbCalls.MEMORY.get(
                              ValueLayout.JAVA_LONG,
                              validity[i] + position / Long.SIZE * Long.BYTES)
                          >>> position
                      & 1)
                  != 0;
      row[i] = valid && data[i] != 0 ? string(data[i] + position * DuckDbCalls.STRING_BYTES) : null;
    }
    position++;
    return row;
  }

  private boolean fetch() {
    DuckDbCalls.free("destroy_data_chunk", chunk);
    chunk = DuckDbCalls.fetchChunk(result);
    position = 0;
    size = 0;
    if (chunk == 0) {
      check(DuckDbCalls.call("result_error", address()) == 0);
      return false;
    }
    size = DuckDbCalls.call("data_chunk_get_size", chunk);
    data = new long[(int) DuckDbCalls.call("column_count", address())];
    validity = new long[data.length];
    for (int i = 0; i < data.length; i++) {
      if ((int) DuckDbCalls.call("column_type", address(), i) == VARCHAR) {
        long vector = DuckDbCalls.call("data_chunk_get_vector", chunk, i);
        data[i] = DuckDbCalls.call("vector_get_data", vector);
        validity[i] = DuckDbCalls.call("vector_get_validity", vector);
      }
    }
    return true;
  }

  private static String string(long at) {
    int length = DuckDbCalls.MEMORY.get(ValueLayout.JAVA_INT, at);
    if (Integer.compareUnsigned(length, MAX_VALUE_BYTES) > 0) {
      throw Failure.tooLarge("a value is over 50 MB as text. Select a part of it, or its length.");
    }
    long start =
        length <= DuckDbCalls.MAX_INLINED
            ? at + Integer.BYTES
            : DuckDbCalls.MEMORY.get(ValueLayout.JAVA_LONG, at + Long.BYTES);
    byte[] bytes = new byte[length];
    MemorySegment.copy(DuckDbCalls.MEMORY, ValueLayout.JAVA_BYTE, start, bytes, 0, length);
    return new String(bytes, UTF_8);
  }

  @Override
  public void close() {
    DuckDbCalls.free("destroy_data_chunk", chunk);
    DuckDbCalls.call("destroy_result", address());
    DuckDbCalls.free("destroy_prepare", statement);
    arena.close();
  }
}
