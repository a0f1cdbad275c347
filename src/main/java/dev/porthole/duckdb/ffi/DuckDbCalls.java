package dev.porthole.duckdb.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls into the library. Pointers and integers all travel as longs, so one signature serves. */
final class DuckDbCalls {
  /** A {@code duckdb_result}. */
  static final MemoryLayout RESULT =
      MemoryLayout.structLayout(
          Collections.nCopies(6, ValueLayout.JAVA_LONG).toArray(MemoryLayout[]::new));

  /** All of memory, for what DuckDB gives the address of. */
  static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  /** A {@code duckdb_string_t} is its length, then the bytes or else four of them and a pointer. */
  static final int STRING_BYTES = 16;

  static final int MAX_INLINED = 12;

  private static final int ARGUMENTS = 7;
  private static final SymbolLookup LIBRARY =
      SymbolLookup.libraryLookup(DuckDbLibrary.file(), Arena.global());
  private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  ValueLayout.JAVA_LONG,
                  Collections.nCopies(ARGUMENTS, ValueLayout.JAVA_LONG)
                      .toArray(MemoryLayout[]::new)));
  private static final MethodHandle CALL_WITH_RESULT =
      Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_LONG, RESULT));

  private DuckDbCalls() {}

  /** Calls {@code duckdb_} and the name. A function ignores the arguments that it does not take. */
  static long call(String name, long... arguments) {
    long[] a = Arrays.copyOf(arguments, ARGUMENTS);
    try {
      return (long) CALL.invokeExact(function(name), a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
    } catch (Throwable e) {
      throw new IllegalStateException(name, e);
    }
  }

  /** For a function that returns a {@code duckdb_state}. */
  static boolean succeeds(String name, long... arguments) {
    return (int) call(name, arguments) == 0;
  }

  /** duckdb_fetch_chunk, which takes its result by value. */
  static long fetchChunk(MemorySegment result) {
    try {
      return (long) CALL_WITH_RESULT.invokeExact(function("fetch_chunk"), result);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** For a function that takes the address of a handle, as those that free one do. */
  static void free(String name, long handle) {
    try (Arena arena = Arena.ofConfined()) {
      call(name, arena.allocateFrom(ValueLayout.JAVA_LONG, handle).address());
    }
  }

  static String string(long address) {
    return address == 0 ? "" : MEMORY.getString(address);
  }

  private static MemorySegment function(String name) {
    return FUNCTIONS.computeIfAbsent(name, _ -> LIBRARY.findOrThrow("duckdb_" + name));
  }
}
