package dev.porthole.cli;

import dev.porthole.database.Engine;
import dev.porthole.database.EngineList;
import dev.porthole.database.history.ChangeLog;
import dev.porthole.duckdb.DuckDb;
import dev.porthole.mysql.MySql;
import dev.porthole.postgres.Postgres;
import dev.porthole.sqlite.LibraryFinder;
import dev.porthole.sqlite.Sqlite;
import java.util.List;
import java.util.Map;

/** The one list of engines. The first that recognizes a location opens it. */
public record Engines(List<Engine> all) implements EngineList {
  public Engines() {
    this(new Sqlite(new LibraryFinder(null), false), Map.of(), false, ChangeLog.inMemory());
  }

  Engines(
      Sqlite sqlite,
      Map<String, String> environment,
      boolean allowPrivilegedRole,
      ChangeLog history) {
    this(
        List.of(
            new Postgres(environment, allowPrivilegedRole, history),
            new MySql(environment, allowPrivilegedRole),
            new DuckDb(sqlite::isDatabase),
            sqlite));
  }
}
