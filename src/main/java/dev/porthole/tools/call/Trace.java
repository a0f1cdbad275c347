package dev.porthole.tools.call;

import org.jspecify.annotations.Nullable;

/** What the audit log says of a call, filled in as it becomes known. Never a bound value. */
public final class Trace {
  private volatile @Nullable String database;
  private volatile @Nullable String sql;
  private volatile @Nullable Long rows;

  public void database(String name) {
    database = name;
  }

  public @Nullable String database() {
    return database;
  }

  /** Needed only for SQL that is not the call's {@code sql} argument. */
  public void sql(String text) {
    sql = text;
  }

  public @Nullable String sql() {
    return sql;
  }

  /** The rows returned, changed or exported. */
  public void rows(long count) {
    rows = count;
  }

  public @Nullable Long rows() {
    return rows;
  }
}
