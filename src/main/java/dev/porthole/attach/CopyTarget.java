package dev.porthole.attach;

import dev.porthole.database.Value;
import dev.porthole.files.DataColumn;
import java.util.List;

/** A schema in memory that takes tables of another database, and is then only read. */
public interface CopyTarget extends AutoCloseable {
  /** Starts a table. Its rows wait untyped, since any one of them may decide a column's type. */
  void start(int columns);

  void append(List<List<Value>> rows);

  /** Names the table, and gives each column's type, with a note if its values changed form. */
  List<DataColumn> finish(String table, List<CopiedColumn> columns);

  /** Ends the copying. */
  void seal();

  /** Frees the copy, whether or not it was sealed. */
  @Override
  void close();
}
