package dev.porthole.duckdb.child;

import static java.util.stream.Collectors.toMap;

import dev.porthole.database.Failure;
import dev.porthole.duckdb.ffi.DuckDbConnection;
import dev.porthole.duckdb.ffi.DuckDbException;
import dev.porthole.files.CsvTable;
import dev.porthole.files.DataColumn;
import dev.porthole.files.DataFormat;
import dev.porthole.files.DataTable;
import dev.porthole.files.JsonTable;
import dev.porthole.files.PlainCsv;
import dev.porthole.files.ReadOptions;
import dev.porthole.files.WorkbookFile;
import dev.porthole.text.Wording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a CSV, JSON or xlsx file into tables.
 *
 * <p>The request's rows are the path and a prefix for a sheet's name; the table names that are
 * taken; and each of the owner's options. The reply has a row for each table: its name, why it
 * cannot be read, how it was read, and the note of each column.
 */
final class FileLoader {
  private final DuckDbConnection connection;
  private final Path path;
  private final String sheetPrefix;
  private final List<String> taken = new ArrayList<>();
  private final ReadOptions options;
  private final LongConsumer progress;
  private final List<@Nullable String[]> reply = new ArrayList<>();

  FileLoader(DuckDbConnection connection, ChildMessage request, LongConsumer progress) {
    this.connection = connection;
    this.progress = progress;
    path = Path.of(request.text(0));
    sheetPrefix = request.text(1);
    Stream.of(request.rows().get(1)).map(String::valueOf).forEach(taken::add);
    options =
        ReadOptions.of(
            request.rows().stream()
                .skip(2)
                .collect(toMap(row -> String.valueOf(row[0]), row -> String.valueOf(row[1]))));
  }

  List<@Nullable String[]> load() {
    try {
      switch (DataFormat.of(path).orElseThrow()) {
        case DELIMITED -> addCsv();
        case JSON -> add(DataFormat.stem(path), new JsonTable(path, options), List.of());
        case WORKBOOK -> addSheets();
        case OTHER_WORKBOOK, PARQUET, DUCKDB -> throw new IllegalArgumentException();
      }
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
    if (reply.isEmpty()) {
      throw Failure.unavailable("it is empty. Check that it was saved in full.");
    }
    return reply;
  }

  private void addCsv() throws IOException {
    String name = DataColumn.freeName(DataFormat.stem(path), taken);
    Optional<PlainCsv> plain =
        Files.size(path) < BulkCsvLoader.MIN_BYTES ? Optional.empty() : PlainCsv.of(path, options);
    if (plain.isPresent() && BulkCsvLoader.load(connection, path, plain.get(), name)) {
      report(name, plain.get().columns(), plain.get().notes());
    } else {
      add(name, new CsvTable(path, options), List.of());
    }
  }

  private void addSheets() throws IOException {
    try (WorkbookFile workbook = new WorkbookFile(path)) {
      long hidden = workbook.hiddenSheets();
      for (var sheet : workbook.tables(options).entrySet()) {
        try {
          add(
              sheetPrefix + sheet.getKey(),
              sheet.getValue(),
              hidden > 0 && reply.isEmpty()
                  ? List.of("the workbook's " + Wording.count(hidden, "hidden sheet") + " left out")
                  : List.of());
        } catch (RuntimeException e) {
          reply.add(new String[] {taken.getLast(), failure(e).reason(), ""});
        }
      }
    }
  }

  private void add(String wanted, DataTable table, List<String> furtherNotes) {
    String name = DataColumn.freeName(wanted, taken);
    taken.add(name);
    try (TableWriter writer = new TableWriter(connection, name, progress)) {
      table.copyTo(writer);
      writer.finish();
    }
    report(
        name,
        table.columns(),
        Stream.concat(table.notes().stream(), furtherNotes.stream()).toList());
  }

  private void report(String name, List<DataColumn> columns, List<String> notes) {
    if (!columns.isEmpty()) {
      reply.add(
          Stream.concat(
                  Stream.of(name, "", String.join("; ", notes)),
                  columns.stream().map(DataColumn::note))
              .toArray(String[]::new));
    }
  }

  /** The readers' libraries throw all kinds of exception at a damaged file. */
  private static Failure failure(Exception error) {
    return switch (error) {
      case Failure failure -> failure;
      case DuckDbException e
          when String.valueOf(e.getMessage()).matches("(?is).*(out of memory|allocate).*") ->
          Failure.tooLarge(
              "it does not fit in memory. Split it, or convert it to Parquet, which has no limit.");
      case Exception _ when error.getCause() instanceof Exception cause -> failure(cause);
      default ->
          Failure.unavailable(
              "it is damaged (%s). Save it again."
                  .formatted(
                      Wording.excerpt(
                          Objects.toString(error.getMessage(), "it ends too soon"), 100)));
    };
  }
}
