package dev.porthole.sqlite;

import dev.porthole.attach.CopyCache;
import dev.porthole.database.Database;
import dev.porthole.database.Engine;
import dev.porthole.database.Failure;
import dev.porthole.database.history.ChangeLog;
import dev.porthole.database.schema.Table;
import dev.porthole.database.source.Source;
import dev.porthole.database.source.Sources;
import dev.porthole.policy.Policy;
import dev.porthole.policy.Pseudonyms;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.Faults;
import dev.porthole.sqlite.storage.FileHeader;
import dev.porthole.sqlite.storage.FileStorage;
import dev.porthole.sqlite.storage.MemoryStorage;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.sqlite.write.Writes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The SQLite engine of one process, which opens its databases. Nothing is opened before a call. */
public final class Sqlite implements Engine {
  private static final int MIN_PAGE_BYTES = 512;

  private final Supplier<Library> library;
  private final boolean processWrites;
  private final Writes writes;
  private final Pseudonyms pseudonyms = new Pseudonyms();
  private final CopyCache<SqliteCopy> copies =
      new CopyCache<>(Dialect.SQLITE, Faults.HEAP_BYTES / 4);

  /**
   * Sets the engine up.
   *
   * @param processWrites whether any of its databases may be written
   */
  public Sqlite(Supplier<Library> library, boolean processWrites) {
    this(library, processWrites, ChangeLog.inMemory());
  }

  /** The same, with the history that changes to files go into. */
  public Sqlite(Supplier<Library> library, boolean processWrites, ChangeLog history) {
    this.library = library;
    this.processWrites = processWrites;
    this.writes = new Writes(library, history);
  }

  @Override
  public Dialect dialect() {
    return Dialect.SQLITE;
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.WRITES, Capability.UNDO, Capability.ATTACH, Capability.POLICY);
  }

  @Override
  public boolean recognizes(String location) {
    return !location.contains("://");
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
    return location.equals(Sources.MEMORY)
        ? memory(policy.get())
        : ruledFile(Path.of(location), policy, approve);
  }

  /** A file, under whatever policy holds for it at the time of each call. */
  public Database file(Path path, Supplier<Policy> policy) {
    return file(path, policy, () -> {});
  }

  /** The same, for a file that the given action makes before each read if it is missing. */
  public Database file(Path path, Supplier<Policy> policy, Runnable provide) {
    return database(new FileStorage(library, path, processWrites), policy, _ -> {}, provide);
  }

  /** The same, where each new state of the schema is put to a check before a policy is applied. */
  public Database ruledFile(Path path, Supplier<Policy> policy, Consumer<List<Table>> approve) {
    return database(new FileStorage(library, path, processWrites), policy, approve, () -> {});
  }

  private Database database(
      Storage storage, Supplier<Policy> policy, Consumer<List<Table>> approve, Runnable provide) {
    return new SqliteDatabase(
        library, storage, policy, approve, pseudonyms, writes, copies, provide);
  }

  /** A new database that lasts until it is closed. */
  public Database memory(Policy policy) {
    return database(new MemoryStorage(library), () -> policy, _ -> {}, () -> {});
  }

  /** Whether a file starts as a SQLite database does. */
  public boolean isDatabase(Path file) {
    try {
      return file.toFile().length() % MIN_PAGE_BYTES == 0
          && new FileHeader(library.get(), file).isDatabase();
    } catch (SqliteException e) {
      return false;
    }
  }

  /** Fills an empty file by running a script that ships with Porthole. */
  public void fill(Path file, String script) {
    String uri = new FileStorage(library, file, true).writeUri();
    try (Connection connection = new Connection(library.get(), uri, Connection.READ_WRITE)) {
      for (Statement statement : Statement.split("BEGIN;" + script + ";COMMIT", Dialect.SQLITE)) {
        try (Prepared prepared = connection.prepare(statement.text())) {
          prepared.step();
        }
      }
    } catch (SqliteException e) {
      throw Failure.unavailable(
          file + " cannot be written (" + e.reason() + "). Check its folder and the disk.");
    }
  }
}
