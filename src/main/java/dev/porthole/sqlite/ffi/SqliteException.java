package dev.porthole.sqlite.ffi;

import static java.util.Objects.requireNonNull;

/** An error as SQLite reported it. */
public final class SqliteException extends RuntimeException {
  public static final int ERROR = 1;
  public static final int PERM = 3;
  public static final int BUSY = 5;
  public static final int LOCKED = 6;
  public static final int NOMEM = 7;
  public static final int READONLY = 8;
  public static final int INTERRUPT = 9;
  public static final int IOERR = 10;
  public static final int CORRUPT = 11;
  public static final int FULL = 13;
  public static final int CANTOPEN = 14;
  public static final int PROTOCOL = 15;
  public static final int TOOBIG = 18;
  public static final int CONSTRAINT = 19;
  public static final int AUTH = 23;
  public static final int NOTADB = 26;
  public static final int READONLY_ROLLBACK = READONLY | 3 << 8;
  public static final int IOERR_NOMEM = IOERR | 12 << 8;

  private final int extendedCode;
  private final int offset;

  SqliteException(int extendedCode, String message, int offset) {
    super(message);
    this.extendedCode = extendedCode;
    this.offset = offset;
  }

  /** Damage that SQLite itself did not notice. */
  public static SqliteException corrupt(String reason) {
    return new SqliteException(CORRUPT, reason, -1);
  }

  public int code() {
    return extendedCode & 0xff;
  }

  public int extendedCode() {
    return extendedCode;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }

  /** The byte of the SQL at which the error lies, or -1. */
  public int offset() {
    return offset;
  }
}
