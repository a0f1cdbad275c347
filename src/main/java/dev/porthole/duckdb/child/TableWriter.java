package dev.porthole.duckdb.child;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.duckdb.ffi.DuckDbAppender;
import dev.porthole.duckdb.ffi.DuckDbConnection;
import dev.porthole.files.DataColumn;
import dev.porthole.files.DataTable;
import dev.porthole.sql.Names;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a table on a thread of its own, while the file's next rows are read. */
final class TableWriter implements DataTable.Sink, AutoCloseable {
  private static final int MAX_QUEUED = 4;

  /** A table in memory is compressed only at a checkpoint. */
  private static final long CHECKPOINT_CELLS = 20_000_000;

  private final DuckDbConnection connection;
  private final String table;
  private final LongConsumer progress;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final ArrayDeque<CompletableFuture<Void>> queued = new ArrayDeque<>();
  private @Nullable DuckDbAppender appender;
  private long rows;
  private long cells;
  private boolean finished;

  TableWriter(DuckDbConnection connection, String name, LongConsumer progress) {
    this.connection = connection;
    this.table = Names.quote(name);
    this.progress = progress;
  }

  @Override
  public void start(List<DataColumn> columns) {
    queue(
        () -> {
          discard();
          if (!columns.isEmpty()) {
            String definitions =
                columns.stream()
                    .map(column -> Names.quote(column.name()) + " " + column.type())
                    .collect(joining(", "));
            String casts =
                IntStream.range(0, columns.size())
                    .mapToObj(i -> cast("col" + (i + 1), columns.get(i).type()))
                    .collect(joining(", "));
            connection.execute("CREATE TABLE %s(%s)".formatted(table, definitions));
            appender =
                connection.appender(
                    "INSERT INTO main.%s SELECT %s FROM appended_data".formatted(table, casts),
                    columns.size());
          }
        });
  }

  private static String cast(String text, String type) {
    return type.endsWith("]") || type.startsWith("STRUCT")
        ? "from_json(%s, to_json(%s))".formatted(text, Names.literal(type))
        : "CAST(%s AS %s)".formatted(text, type);
  }

  @Override
  public void append(List<@Nullable String[]> batch) {
    queue(
        () -> {
          requireNonNull(appender).append(batch);
          progress.accept(rows += batch.size());
          if (!batch.isEmpty()
              && (cells += (long) batch.size() * batch.getFirst().length) > CHECKPOINT_CELLS) {
            cells = 0;
            appender.flush();
            connection.execute("CHECKPOINT");
          }
        });
  }

  void finish() {
    queue(() -> Optional.ofNullable(appender).ifPresent(DuckDbAppender::flush));
    awaitAllBut(0);
    finished = true;
  }

  private void queue(Runnable work) {
    awaitAllBut(MAX_QUEUED);
    queued.add(CompletableFuture.runAsync(work, thread));
  }

  private void awaitAllBut(int count) {
    while (queued.size() > count) {
      queued.remove().join();
    }
  }

  private void closeAppender() {
    if (appender != null) {
      appender.close();
      appender = null;
    }
  }

  private void discard() {
    closeAppender();
    rows = 0;
    connection.execute("DROP TABLE IF EXISTS " + table);
  }

  /** A table that was not finished is dropped, so that no part of a file passes for the whole. */
  @Override
  public void close() {
    thread.close();
    if (finished) {
      closeAppender();
    } else {
      discard();
    }
  }
}
