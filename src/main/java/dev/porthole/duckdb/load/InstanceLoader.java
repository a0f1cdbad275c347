package dev.porthole.duckdb.load;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.source.UserPaths;
import dev.porthole.duckdb.child.ChildMessage;
import dev.porthole.duckdb.ffi.DuckDbConnection;
import dev.porthole.duckdb.process.DuckDbChannel;
import dev.porthole.duckdb.process.DuckDbError;
import dev.porthole.files.DataColumn;
import dev.porthole.files.DataFormat;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads files into an instance of DuckDB, and then takes the file system away from it. */
public final class InstanceLoader {
  /** Leaves room under the process's cap for the JVM and for what DuckDB does not count. */
  private static final String MEMORY_LIMIT = "1200MB";

  /** A smaller Parquet file is loaded, so that DuckDB needs no access to it afterwards. */
  private static final long MAX_LOADED_BYTES = 4 << 20;

  private static final long MAX_LOADED_ROWS = 200_000;

  private final DuckDbChannel channel;
  private final Map<String, String> options;
  private final boolean inFolder;
  private final List<String> taken;
  private final List<String> allowedPaths = new ArrayList<>();

  /** The names are those of tables that stay. */
  public InstanceLoader(
      DuckDbChannel channel, Map<String, String> options, boolean inFolder, List<String> taken) {
    this.channel = channel;
    this.options = options;
    this.inFolder = inFolder;
    this.taken = new ArrayList<>(taken);
  }

  /** Sets a new instance up, with a catalog in memory or else that of a .duckdb file. */
  public void create(String catalog, @Nullable DataFile database) {
    // With no temporary directory, nothing spills, and so a kill leaves nothing behind.
    channel.execute(
        """
        SET GLOBAL errors_as_json = true; SET autoinstall_known_extensions = false;
        SET autoload_known_extensions = false; SET allow_persistent_secrets = false;
        SET temp_directory = ''; SET memory_limit = '%s'; SET threads = %s; SET GLOBAL TimeZone = 'UTC';
        SET enable_external_file_cache = false
        """
            .formatted(MEMORY_LIMIT, Math.min(8, Runtime.getRuntime().availableProcessors())));
    if (database == null) {
      channel.execute("ATTACH ':memory:' AS %s (COMPRESS)".formatted(Names.quote(catalog)));
    } else {
      attach(database, catalog);
    }
    channel.execute("USE %s; DETACH memory".formatted(Names.quote(catalog)));
  }

  private void attach(DataFile file, String catalog) {
    try {
      channel.execute(
          "ATTACH %s AS %s (TYPE duckdb, READ_ONLY)"
              .formatted(Names.literal(real(file)), Names.quote(catalog)));
    } catch (DuckDbError e) {
      throw failure(e);
    }
  }

  /** From here on no statement reaches a file, but for the large Parquet files, nor a setting. */
  public void lock() {
    channel.execute(
        (allowedPaths.isEmpty()
                ? ""
                : allowedPaths.stream()
                    .map(Names::literal)
                    .collect(joining(", ", "SET allowed_paths = [", "]; ")))
            + "SET enable_external_access = false; "
            + (allowedPaths.isEmpty() ? "SET disabled_filesystems = 'LocalFileSystem'; " : "")
            + "SET allowed_configs = ['max_streaming_buffer_size']; SET lock_configuration = true");
  }

  /** A file's tables. In a folder, a file that cannot be read is a table that says why. */
  public List<LoadedTable> load(DataFile file, String knownProblem) {
    List<LoadedTable> tables;
    try {
      if (!knownProblem.isEmpty()) {
        throw Failure.unavailable(knownProblem);
      }
      file.awaitSettled();
      tables =
          switch (file.format()) {
            case PARQUET -> List.of(parquet(file));
            case DUCKDB -> tablesOfDatabase(file);
            case DELIMITED, JSON, WORKBOOK, OTHER_WORKBOOK -> parsed(file);
          };
    } catch (DuckDbError | Failure e) {
      Failure failure = e instanceof DuckDbError error ? failure(error) : (Failure) e;
      if (!inFolder) {
        throw failure;
      }
      tables =
          List.of(
              LoadedTable.broken(
                  name(DataFormat.stem(file.path())),
                  file.path().getFileName() + ": " + failure.reason()));
    }
    tables.forEach(table -> taken.add(table.name()));
    return tables;
  }

  private List<LoadedTable> parsed(DataFile file) {
    List<@Nullable String[]> request = new ArrayList<>();
    request.add(
        new String[] {file.path().toString(), inFolder ? DataFormat.stem(file.path()) + "_" : ""});
    request.add(taken.toArray(String[]::new));
    options.forEach((key, value) -> request.add(new String[] {key, value}));
    return channel.request(ChildMessage.MessageType.LOAD, request).rows().stream()
        .map(row -> Stream.of(row).map(String::valueOf).toList())
        .map(
            row ->
                new LoadedTable(
                    row.get(0), row.get(1), row.get(2), row.subList(3, row.size()), false))
        .toList();
  }

  private LoadedTable parquet(DataFile file) {
    String pattern = DuckDbConnection.asGlob(real(file));
    // A folder named k=v would overwrite the column k.
    String rows = "read_parquet(%s, hive_partitioning = false)".formatted(Names.literal(pattern));
    boolean isView =
        file.states().getFirst().size() > MAX_LOADED_BYTES
            || Long.parseLong(channel.select("SELECT count(*) FROM " + rows).getFirst().getFirst())
                > MAX_LOADED_ROWS;
    String name = name(DataFormat.stem(file.path()));
    channel.execute(
        "CREATE %s %s AS SELECT * FROM %s"
            .formatted(isView ? "VIEW" : "TABLE", Names.quote(name), rows));
    if (isView) {
      allowedPaths.addAll(List.of(real(file), pattern));
    }
    return LoadedTable.plain(name, isView);
  }

  /**
   * In a folder, a database is copied, as its writer would be locked out for as long as it is open.
   */
  private List<LoadedTable> tablesOfDatabase(DataFile file) {
    attach(file, "source");
    try {
      List<LoadedTable> tables = new ArrayList<>();
      StringBuilder script = new StringBuilder();
      List<String> names = new ArrayList<>(taken);
      for (List<String> table :
          channel.select(
              "SELECT schema_name, table_name FROM system.main.duckdb_tables() WHERE database_name"
                  + " = 'source' ORDER BY 1, 2")) {
        String schema = table.get(0).equals("main") ? "" : table.get(0) + "_";
        names.add(
            DataColumn.freeName(DataFormat.stem(file.path()) + "_" + schema + table.get(1), names));
        script.append(
            "CREATE TABLE %s AS SELECT * FROM source.%s.%s;"
                .formatted(
                    Names.quote(names.getLast()),
                    Names.quote(table.get(0)),
                    Names.quote(table.get(1))));
        tables.add(LoadedTable.plain(names.getLast(), false));
      }
      channel.execute(script + "SELECT 1");
      return tables;
    } finally {
      channel.execute("DETACH source");
    }
  }

  private String name(String wanted) {
    return DataColumn.freeName(wanted, taken);
  }

  private static String real(DataFile file) {
    return UserPaths.real(file.path()).orElse(file.path()).toString();
  }

  private static Failure failure(DuckDbError error) {
    String reason = error.reason().lines().findFirst().orElse("");
    if (error.isOutOfMemory()) {
      return Failure.tooLarge("it does not fit in memory. Name the file itself, not its folder.");
    } else if (reason.matches(".*(set lock|used by another process|already open).*")) {
      return Failure.unavailable(
          "it is in use by a program that has it open for writing. Close it there, and ask again.");
    } else if (reason.contains("ncrypt")) {
      return Failure.unavailable("it is encrypted. Point Porthole at a decrypted copy.");
    }
    return Failure.unavailable(
        "it is damaged, or not what its name says (%s). Write it again."
            .formatted(
                Wording.excerpt(
                    reason
                        .replaceAll(" ?(['\"])[^'\"]*[/\\\\][^'\"]*\\1", "")
                        .replaceFirst("[.!]$", ""),
                    120)));
  }
}
