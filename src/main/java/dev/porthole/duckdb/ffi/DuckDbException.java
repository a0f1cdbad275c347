package dev.porthole.duckdb.ffi;

/** An error of DuckDB. The message is JSON, except for the few that come before the settings. */
public final class DuckDbException extends RuntimeException {
  public DuckDbException(String message) {
    super(message, null, false, false);
  }
}
