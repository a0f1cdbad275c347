package dev.porthole.duckdb;

import dev.porthole.database.Database;
import dev.porthole.database.Engine;
import dev.porthole.database.Failure;
import dev.porthole.database.schema.Table;
import dev.porthole.database.source.Source;
import dev.porthole.database.source.Sources;
import dev.porthole.duckdb.load.FileSet;
import dev.porthole.files.DataFormat;
import dev.porthole.policy.Policy;
import dev.porthole.sql.Dialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The DuckDB engine. No process is started and no library is loaded before a call needs them. */
public final class DuckDb implements Engine {
  private final Predicate<Path> isSqlite;

  /** The test tells a SQLite database that has a data file's name. */
  public DuckDb(Predicate<Path> isSqlite) {
    this.isSqlite = isSqlite;
  }

  @Override
  public Dialect dialect() {
    return Dialect.DUCKDB;
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.ATTACH);
  }

  @Override
  public boolean recognizes(String location) {
    if (location.equals(Sources.DUCKDB)
        || location.equals(Sources.MEMORY)
        || location.contains("://")) {
      return location.equals(Sources.DUCKDB);
    }
    Path path = Path.of(location);
    return Files.isDirectory(path) || (DataFormat.of(path).isPresent() && !hasSqliteHeader(path));
  }

  private boolean hasSqliteHeader(Path path) {
    try {
      return Files.isRegularFile(path) && isSqlite.test(path);
    } catch (Failure e) {
      // Data files are served even where there is no SQLite.
      return false;
    }
  }

  @Override
  public String defaultName(String location) {
    return Source.stem(location);
  }

  @Override
  public String withoutSecrets(String location) {
    return location;
  }

  @Override
  public Database open(
      String location,
      Map<String, String> options,
      Supplier<Policy> policy,
      Consumer<List<Table>> approve) {
    return location.equals(Sources.DUCKDB)
        ? new DuckDbDatabase(new FileSet(null, options), () -> Policy.NONE)
        : new DuckDbDatabase(new FileSet(Path.of(location), options), policy);
  }
}
