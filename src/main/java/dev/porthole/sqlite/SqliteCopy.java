package dev.porthole.sqlite;

import static java.util.stream.Collectors.joining;

import dev.porthole.attach.CopiedColumn;
import dev.porthole.attach.CopyTarget;
import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.files.DataColumn;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.Binding;
import dev.porthole.sqlite.storage.MemoryStorage;
import dev.porthole.sqlite.storage.Storage;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Tables of another engine, in a SQLite database in memory. */
final class SqliteCopy implements CopyTarget {
  private final MemoryStorage storage;
  private final Connection connection;
  private int width;
  private boolean open = true;

  SqliteCopy(Supplier<Library> library) {
    storage = new MemoryStorage(library);
    connection = new Connection(library.get(), storage.writeUri(), Connection.READ_WRITE);
    run("PRAGMA journal_mode = OFF");
    run("BEGIN");
  }

  Storage storage() {
    return storage;
  }

  @Override
  public void start(int columns) {
    width = columns;
    run(
        IntStream.range(0, columns)
            .mapToObj(i -> "c" + i)
            .collect(joining(", ", "CREATE TEMP TABLE staged(", ")")));
  }

  @Override
  public void append(List<List<Value>> rows) {
    try (Prepared insert =
        connection.prepare("INSERT INTO temp.staged VALUES (?" + ", ?".repeat(width - 1) + ")")) {
      for (List<Value> row : rows) {
        for (int i = 0; i < width; i++) {
          // A decimal keeps its digits until it is known whether all of its column fit a REAL.
          Value value = row.get(i);
          boolean asText =
              value instanceof Value.Decimal
                  || (value instanceof Value.Real(double real) && Double.isNaN(real));
          Binding.bind(insert, i + 1, asText ? new Value.Text(value.asText()) : value);
        }
        insert.step();
        insert.reset();
      }
    } catch (SqliteException e) {
      throw failure(e);
    }
  }

  @Override
  public List<DataColumn> finish(String table, List<CopiedColumn> copied) {
    List<DataColumn> columns = copied.stream().map(SqliteCopy::column).toList();
    String definitions =
        columns.stream()
            .map(column -> Names.quote(column.name()) + " " + column.type())
            .collect(joining(", "));
    run("CREATE TABLE main.%s(%s)".formatted(Names.quote(table), definitions));
    run("INSERT INTO main.%s SELECT * FROM temp.staged".formatted(Names.quote(table)));
    run("DROP TABLE temp.staged");
    return columns;
  }

  private static DataColumn column(CopiedColumn column) {
    // Not NUMERIC, which would store 5.00 as an integer and so divide it as one.
    String type =
        switch (column.valueKind()) {
          case INTEGERS, BOOLEANS -> "INTEGER";
          case REALS -> "REAL";
          case DECIMALS -> column.decimalsFitDouble() ? "REAL" : "TEXT";
          case TEXT -> "TEXT";
          case BYTES -> "BLOB";
          case NOTHING, MIXED -> "";
        };
    boolean tooLong = column.valueKind() == CopiedColumn.ValueKind.DECIMALS && type.equals("TEXT");
    return new DataColumn(
        column.source().name(),
        type,
        tooLong
            ? "holds numbers that SQLite cannot, so its copy is text. On :duckdb: they keep their"
                + " type"
            : "");
  }

  @Override
  public void seal() {
    run("COMMIT");
    disconnect();
  }

  private void run(String sql) {
    try (Prepared statement = connection.prepare(sql)) {
      statement.step();
    } catch (SqliteException e) {
      throw failure(e);
    }
  }

  private static Failure failure(SqliteException error) {
    return Failure.unavailable(
        "a table cannot be copied into SQLite (%s). Pass database=\":duckdb:\", and name every database in attach."
            .formatted(error.reason()));
  }

  private void disconnect() {
    if (open) {
      open = false;
      connection.close();
    }
  }

  @Override
  public void close() {
    disconnect();
    storage.close();
  }
}
