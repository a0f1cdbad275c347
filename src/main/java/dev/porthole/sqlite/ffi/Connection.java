package dev.porthole.sqlite.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A {@code sqlite3}. One thread uses it; any thread may interrupt it. */
public final class Connection implements AutoCloseable {
  public static final int READ_ONLY = 0x1;
  public static final int READ_WRITE = 0x2;
  public static final int CREATE = 0x4;
  private static final int URI = 0x40;
  private static final int NO_MUTEX = 0x8000;
  private static final int FILE_POINTER = 7;
  private static final int DEFERRED_FOREIGN_KEYS = 10;

  /** Where xRead lies in sqlite3_io_methods: after the version and xClose. */
  private static final int READ_METHOD = 16;

  private final Library library;
  private final Hooks hooks;
  private long handle;

  /** sqlite3_open_v2. */
  public Connection(Library library, String uri, int flags) {
    this.library = library;
    int code;
    try (Arena arena = Arena.ofConfined()) {
      long out = Native.slot(arena);
      code =
          (int) library.call(Api.OPEN_V2, Native.copy(arena, uri), out, flags | URI | NO_MUTEX, 0);
      handle = Native.pointer(out);
    }
    if (code != 0) {
      SqliteException error =
          new SqliteException(code, Native.string(library.call(Api.ERRMSG, handle)), -1);
      library.call(Api.CLOSE_V2, handle);
      throw error;
    }
    hooks = new Hooks(library, handle);
    library.countHandle(1);
  }

  /** Where callbacks are set. */
  public Hooks hooks() {
    return hooks;
  }

  /** sqlite3_prepare_v2, for the first statement of the text. */
  public Prepared prepare(String sql) {
    try (Arena arena = Arena.ofConfined()) {
      long out = Native.slot(arena);
      long tail = Native.slot(arena);
      check(library.call(Api.PREPARE_V2, handle, Native.copy(arena, sql), -1, out, tail));
      if (Native.pointer(out) == 0) {
        throw new SqliteException(SqliteException.ERROR, "there is no statement", -1);
      }
      return new Prepared(library, this, Native.pointer(out), Native.string(Native.pointer(tail)));
    }
  }

  /** sqlite3_db_config, for an option that is on or off. */
  public void configure(int option, boolean on) {
    if (Native.callVariadic(library.address(Api.DB_CONFIG), handle, option, on ? 1 : 0, 0) != 0) {
      throw new IllegalStateException("this SQLite lacks the option " + option);
    }
  }

  /** sqlite3_changes64: the rows that the last statement itself changed. */
  public long changes() {
    return library.call(Api.CHANGES64, handle);
  }

  /** sqlite3_total_changes64, which counts triggers and cascades but not what REPLACE deletes. */
  public long totalChanges() {
    return library.call(Api.TOTAL_CHANGES64, handle);
  }

  /** sqlite3_db_status: whether a deferred foreign key would fail a commit now. */
  public boolean hasBrokenForeignKeys() {
    try (Arena arena = Arena.ofConfined()) {
      long current = Native.slot(arena);
      check(
          library.call(
              Api.DB_STATUS, handle, DEFERRED_FOREIGN_KEYS, current, Native.slot(arena), 0));
      return Native.pointer(current) != 0;
    }
  }

  /** sqlite3_limit. */
  public void limit(int which, int value) {
    library.call(Api.LIMIT, handle, which, value);
  }

  /**
   * The file's first bytes, padded with zeros, through SQLite's own descriptor. Closing a
   * descriptor opened in Java would drop every lock that this process holds on the file.
   */
  public byte[] header(int size) {
    try (Arena arena = Arena.ofConfined()) {
      long out = Native.slot(arena);
      long buffer = arena.allocate(size).address();
      check(library.call(Api.FILE_CONTROL, handle, 0, FILE_POINTER, out));
      long file = Native.pointer(out);
      long methods = Native.pointer(file);
      if (methods != 0) {
        Native.call(
            MemorySegment.ofAddress(Native.pointer(methods + READ_METHOD)), file, buffer, size, 0);
      }
      return Native.bytes(buffer, size);
    }
  }

  /** sqlite3_interrupt. The lock keeps it from racing {@link #close}. */
  public synchronized void interrupt() {
    if (handle != 0) {
      library.call(Api.INTERRUPT, handle);
    }
  }

  /** sqlite3_close_v2. */
  @Override
  public void close() {
    long closing;
    synchronized (this) {
      closing = handle;
      handle = 0;
    }
    if (closing != 0) {
      library.call(Api.CLOSE_V2, closing);
      hooks.forget();
      library.countHandle(-1);
    }
  }

  void check(long code) {
    if ((int) code != 0) {
      throw error();
    }
  }

  SqliteException error() {
    return new SqliteException(
        (int) library.call(Api.EXTENDED_ERRCODE, handle),
        Native.string(library.call(Api.ERRMSG, handle)),
        library.has(Api.ERROR_OFFSET) ? (int) library.call(Api.ERROR_OFFSET, handle) : -1);
  }
}
