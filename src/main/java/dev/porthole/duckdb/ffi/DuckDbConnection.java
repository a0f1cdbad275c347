package dev.porthole.duckdb.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code duckdb_connection}. One thread uses it, and any may interrupt it. */
public final class DuckDbConnection implements AutoCloseable {
  private long handle;

  DuckDbConnection(long database) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
      if (!DuckDbCalls.succeeds("connect", database, out.address())) {
        throw new DuckDbException("DuckDB took no connection.");
      }
      handle = out.get(ValueLayout.JAVA_LONG, 0);
    }
  }

  /** duckdb_query, for Porthole's own statements. It runs all that it is given. */
  public void execute(String script) {
    try (Arena arena = Arena.ofConfined();
        DuckDbResult result = new DuckDbResult(0)) {
      result.check(
          DuckDbCalls.succeeds(
              "query", handle, arena.allocateFrom(script).address(), result.address()));
    }
  }

  /** Starts one statement. duckdb_prepare refuses a text that holds more, and runs none of it. */
  public DuckDbResult query(String sql, List<@Nullable String> values) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
      boolean prepared =
          DuckDbCalls.succeeds("prepare", handle, arena.allocateFrom(sql).address(), out.address());
      long statement = out.get(ValueLayout.JAVA_LONG, 0);
      DuckDbResult result = new DuckDbResult(statement);
      try {
        for (int i = 0; prepared && i < values.size(); i++) {
          String value = values.get(i);
          MemorySegment text = value == null ? null : arena.allocateFrom(value);
          prepared =
              text == null
                  ? DuckDbCalls.succeeds("bind_null", statement, i + 1)
                  : DuckDbCalls.succeeds(
                      "bind_varchar_length", statement, i + 1, text.address(), text.byteSize() - 1);
        }
        if (!prepared) {
          throw new DuckDbException(
              DuckDbCalls.string(DuckDbCalls.call("prepare_error", statement)));
        }
        result.check(
            DuckDbCalls.succeeds("execute_prepared_streaming", statement, result.address()));
        return result;
      } catch (RuntimeException e) {
        result.close();
        throw e;
      }
    }
  }

  /** For an INSERT that selects so many text columns, col1 and on, from {@code appended_data}. */
  public DuckDbAppender appender(String insert, int columns) {
    return new DuckDbAppender(handle, insert, columns);
  }

  /** duckdb_interrupt. A statement that starts later does not notice it. */
  public synchronized void interrupt() {
    if (handle != 0) {
      DuckDbCalls.call("interrupt", handle);
    }
  }

  @Override
  public void close() {
    long closing;
    synchronized (this) {
      closing = handle;
      handle = 0;
    }
    DuckDbCalls.free("disconnect", closing);
  }

  /** DuckDB's readers take a path for a pattern, so that x[1].csv would be x1.csv. */
  public static String asGlob(String path) {
    return path.replaceAll("[\\[*?]", "[$0]");
  }
}
