package dev.porthole.duckdb.ffi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A {@code duckdb_appender} that takes rows of text, for an INSERT that casts them. */
public final class DuckDbAppender implements AutoCloseable {
  private static final int VARCHAR = 17;
  private static final int CHUNK_ROWS = 2048;

  /** DuckDB flushes by the number of rows, however wide they are. */
  private static final long FLUSH_BYTES = 32 << 20;

  private final long appender;
  private final long chunk;
  private final int columns;
  private final ByteBuffer strings =
      ByteBuffer.allocate(CHUNK_ROWS * DuckDbCalls.STRING_BYTES).order(ByteOrder.nativeOrder());
  private long unflushed;

  DuckDbAppender(long connection, String insert, int columns) {
    this.columns = columns;
    long text = DuckDbCalls.call("create_logical_type", VARCHAR);
    try (Arena arena = Arena.ofConfined()) {
      long types =
          arena
              .allocateFrom(
                  ValueLayout.JAVA_LONG, LongStream.generate(() -> text).limit(columns).toArray())
              .address();
      MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
      boolean created =
          DuckDbCalls.succeeds(
              "appender_create_query",
              connection,
              arena.allocateFrom(insert).address(),
              columns,
              types,
              0,
              0,
              out.address());
      appender = out.get(ValueLayout.JAVA_LONG, 0);
      check(created);
      chunk = DuckDbCalls.call("create_data_chunk", types, columns);
    } finally {
      DuckDbCalls.free("destroy_logical_type", text);
    }
  }

  public void append(List<@Nullable String[]> rows) {
    for (int from = 0; from < rows.size(); from += CHUNK_ROWS) {
      List<@Nullable String[]> part = rows.subList(from, Math.min(rows.size(), from + CHUNK_ROWS));
      // DuckDB copies the chunk, so long strings need only last until then.
      try (Arena arena = Arena.ofConfined()) {
        DuckDbCalls.call("data_chunk_reset", chunk);
        for (int column = 0; column < columns; column++) {
          fill(DuckDbCalls.call("data_chunk_get_vector", chunk, column), part, column, arena);
        }
        DuckDbCalls.call("data_chunk_set_size", chunk, part.size());
        check(DuckDbCalls.succeeds("append_data_chunk", appender, chunk));
      }
      if (unflushed > FLUSH_BYTES) {
        flush();
      }
    }
  }

  private void fill(long vector, List<@Nullable String[]> rows, int column, Arena arena) {
    byte[][] values = new byte[rows.size()][];
    long[] valid = new long[CHUNK_ROWS / Long.SIZE];
    int outside = 0;
    for (int row = 0; row < values.length; row++) {
      String value = rows.get(row)[column];
      values[row] = value == null ? new byte[0] : value.getBytes(UTF_8);
      valid[row / Long.SIZE] |= value == null ? 0 : 1L << row;
      outside += values[row].length > DuckDbCalls.MAX_INLINED ? values[row].length : 0;
    }
    ByteBuffer longValues = ByteBuffer.allocate(outside);
    MemorySegment heap = arena.allocate(outside);
    Arrays.fill(strings.array(), (byte) 0);
    for (int row = 0; row < values.length; row++) {
      int at = row * DuckDbCalls.STRING_BYTES;
      boolean inlined = values[row].length <= DuckDbCalls.MAX_INLINED;
      strings.putInt(at, values[row].length);
      System.arraycopy(
          values[row],
          0,
          strings.array(),
          at + Integer.BYTES,
          inlined ? values[row].length : Integer.BYTES);
      if (!inlined) {
        strings.putLong(at + Long.BYTES, heap.address() + longValues.position());
        longValues.put(values[row]);
      }
    }
    int size = values.length * DuckDbCalls.STRING_BYTES;
    MemorySegment.copy(longValues.array(), 0, heap, ValueLayout.JAVA_BYTE, 0, outside);
    MemorySegment.copy(
        strings.array(),
        0,
        DuckDbCalls.MEMORY,
        ValueLayout.JAVA_BYTE,
        DuckDbCalls.call("vector_get_data", vector),
        size);
    DuckDbCalls.call("vector_ensure_validity_writable", vector);
    MemorySegment.copy(
        valid,
        0,
        DuckDbCalls.MEMORY,
        ValueLayout.JAVA_LONG,
        DuckDbCalls.call("vector_get_validity", vector),
        valid.length);
    unflushed += size + outside;
  }

  public void flush() {
    unflushed = 0;
    check(DuckDbCalls.succeeds("appender_flush", appender));
  }

  private void check(boolean succeeded) {
    if (!succeeded) {
      throw new DuckDbException(DuckDbCalls.string(DuckDbCalls.call("appender_error", appender)));
    }
  }

  /** Drops the rows that were not flushed. */
  @Override
  public void close() {
    DuckDbCalls.call("appender_clear", appender);
    DuckDbCalls.free("appender_destroy", appender);
    DuckDbCalls.free("destroy_data_chunk", chunk);
  }
}
