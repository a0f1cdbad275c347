package dev.porthole.duckdb.load;

import java.util.List;
import java.util.Map;

/** One state of a database's files, in an instance that a call holds until it closes this. */
public final class LoadedFiles implements AutoCloseable {
  final DuckDbInstance instance;
  final List<DataFile> files;
  final Map<DataFile, List<LoadedTable>> tables;

  /** By {@link System#nanoTime}. */
  final long listedAt;

  private final Runnable onClose;

  LoadedFiles(
      DuckDbInstance instance,
      List<DataFile> files,
      Map<DataFile, List<LoadedTable>> tables,
      long listedAt,
      Runnable onClose) {
    this.instance = instance;
    this.files = files;
    this.tables = tables;
    this.listedAt = listedAt;
    this.onClose = onClose;
  }

  public DuckDbInstance instance() {
    return instance;
  }

  public List<DataFile> files() {
    return files;
  }

  /** Empty for a .duckdb file, which has its own catalog. */
  public List<LoadedTable> tables() {
    return tables.values().stream().flatMap(List::stream).toList();
  }

  /** The files that a query reads, where the others were copied into memory. */
  public List<DataFile> readInPlace() {
    return files.stream()
        .filter(
            file ->
                !tables.containsKey(file)
                    || tables.get(file).stream().anyMatch(LoadedTable::isView))
        .toList();
  }

  @Override
  public void close() {
    instance.release();
    onClose.run();
  }
}
