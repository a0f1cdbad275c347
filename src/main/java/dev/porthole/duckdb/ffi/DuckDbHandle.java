package dev.porthole.duckdb.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A {@code duckdb_database} in memory. It is freed once it and all of its connections are closed.
 */
public final class DuckDbHandle implements AutoCloseable {
  private final long handle;

  public DuckDbHandle() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
      if (!DuckDbCalls.succeeds("open", 0, out.address())) {
        throw new DuckDbException("DuckDB did not start.");
      }
      handle = out.get(ValueLayout.JAVA_LONG, 0);
    }
  }

  /** duckdb_library_version. The first call loads the library. */
  public static String version() {
    return DuckDbCalls.string(DuckDbCalls.call("library_version"));
  }

  public DuckDbConnection connect() {
    return new DuckDbConnection(handle);
  }

  @Override
  public void close() {
    DuckDbCalls.free("close", handle);
  }
}
