package dev.porthole.duckdb;

import dev.porthole.duckdb.ffi.DuckDbConnection;
import dev.porthole.duckdb.ffi.DuckDbHandle;
import dev.porthole.sql.Names;
import java.nio.file.Path;

/** Writes files with DuckDB in this process, as the owner's own program would. */
public final class DuckDbFiles {
  private DuckDbFiles() {}

  public static void run(String script) {
    try (DuckDbHandle duckDb = new DuckDbHandle();
        DuckDbConnection connection = duckDb.connect()) {
      connection.execute(script);
    }
  }

  public static Path database(Path file, String script) {
    run("ATTACH %s AS owner; USE owner; %s".formatted(Names.literal(file.toString()), script));
    return file;
  }

  public static Path parquet(Path file, String select) {
    run("COPY (%s) TO %s (FORMAT parquet)".formatted(select, Names.literal(file.toString())));
    return file;
  }
}
