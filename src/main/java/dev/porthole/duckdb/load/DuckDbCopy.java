package dev.porthole.duckdb.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.attach.CopiedColumn;
import dev.porthole.attach.CopyTarget;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.duckdb.child.ChildMessage;
import dev.porthole.duckdb.process.DuckDbChannel;
import dev.porthole.duckdb.process.DuckDbError;
import dev.porthole.duckdb.process.ProcessEnded;
import dev.porthole.files.DataColumn;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.TypeFamily;
import dev.porthole.text.Wording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tables of another database, in a catalog of their own. It is hidden and has a random name, so
 * only a call that attaches that database finds it, on its search path.
 */
public final class DuckDbCopy implements CopyTarget {
  private static final Duration DROPPING = Duration.ofSeconds(5);

  private final DuckDbInstance instance;
  private final String catalog = "copy_" + UUID.randomUUID().toString().replace("-", "");
  private final String schema;
  private @Nullable DuckDbChannel channel;

  public DuckDbCopy(DuckDbInstance instance, String name, Deadline deadline) {
    this.instance = instance;
    schema = catalog + "." + Names.quote(name);
    channel = instance.connect(deadline);
  }

  /** As an entry of a search path. */
  public String schema() {
    return schema;
  }

  @Override
  public void start(int columns) {
    execute(
        IntStream.range(0, columns)
            .mapToObj(i -> "c" + i + " VARCHAR")
            .collect(joining(", ", "CREATE OR REPLACE TEMP TABLE staged(", ")")));
  }

  @Override
  public void append(List<List<Value>> rows) {
    List<@Nullable String[]> request =
        new ArrayList<>(ChildMessage.oneRow("INSERT INTO temp.staged SELECT * FROM appended_data"));
    for (List<Value> row : rows) {
      @Nullable String[] texts = new String[row.size()];
      Arrays.setAll(texts, i -> text(row.get(i)));
      request.add(texts);
    }
    if (!rows.isEmpty()) {
      send(open -> open.post(ChildMessage.MessageType.APPEND, request));
    }
  }

  private static @Nullable String text(Value value) {
    return switch (value) {
      case Value.Null _ -> null;
      case Value.Blob blob -> HexFormat.of().formatHex(blob.bytes());
      case Value.Int _, Value.Real _, Value.Decimal _, Value.Bool _, Value.Text _ -> value.asText();
    };
  }

  @Override
  public List<DataColumn> finish(String table, List<CopiedColumn> copied) {
    List<DataColumn> columns = copied.stream().map(DuckDbCopy::column).toList();
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      String type = columns.get(i).type();
      String cast =
          type.equals("BLOB")
              ? "system.main.unhex(c%s)".formatted(i)
              : "CAST(c%s AS %s)".formatted(i, type);
      select.add(
          cast
              + (type.equals(DataColumn.TEXT) && copied.get(i).ignoresCase()
                  ? " COLLATE NOCASE"
                  : "")
              + " AS "
              + Names.quote(columns.get(i).name()));
    }
    createSchema();
    execute(
        "CREATE TABLE %s.%s AS SELECT %s FROM temp.staged"
            .formatted(schema, Names.quote(table), select));
    return columns;
  }

  private static DataColumn column(CopiedColumn column) {
    Column source = column.source();
    if (column.dialect() == Dialect.DUCKDB) {
      return new DataColumn(source.name(), source.type(), "");
    }
    String type =
        switch (column.valueKind()) {
          case NOTHING ->
              source.family().isNumber()
                  ? "DOUBLE"
                  : source.family() == TypeFamily.TEMPORAL ? "TIMESTAMP" : DataColumn.TEXT;
          case INTEGERS -> "BIGINT";
          case REALS -> "DOUBLE";
          case DECIMALS -> column.decimalType();
          case BOOLEANS -> "BOOLEAN";
          case TEXT -> column.textType();
          case BYTES -> "BLOB";
          case MIXED -> DataColumn.TEXT;
        };
    String note = "";
    if (column.valueKind() == CopiedColumn.ValueKind.MIXED) {
      note =
          "holds values of several types, so its copy is text"
              + (column.holdsBytes() ? ", with BLOBs in hex" : "")
              + "; TRY_CAST(x AS DOUBLE) gives the numbers";
    } else if (column.valueKind() == CopiedColumn.ValueKind.DECIMALS
        && type.equals(DataColumn.TEXT)) {
      note = "holds numbers that no DECIMAL can, so its copy is text";
    } else if (type.equals("TIMESTAMPTZ")) {
      note = "is in UTC in its copy";
    }
    return new DataColumn(source.name(), type, note);
  }

  private void createSchema() {
    execute(
        "ATTACH IF NOT EXISTS ':memory:' AS %s (HIDDEN); CREATE SCHEMA IF NOT EXISTS %s"
            .formatted(catalog, schema));
  }

  @Override
  public void seal() {
    createSchema();
    disconnect();
  }

  private void execute(String script) {
    send(open -> open.execute(script));
  }

  private void send(Consumer<DuckDbChannel> request) {
    try {
      request.accept(requireNonNull(channel));
    } catch (DuckDbError e) {
      throw e.isOutOfMemory()
          ? DuckDbError.outOfMemory()
          : Failure.unavailable(
              "a table cannot be copied into DuckDB (%s). Leave that column out."
                  .formatted(Wording.excerpt(e.reason(), 200)));
    }
  }

  private void disconnect() {
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }

  @Override
  public void close() {
    disconnect();
    try (DuckDbChannel dropping = instance.connect(new Deadline(DROPPING))) {
      dropping.execute("DETACH DATABASE IF EXISTS " + catalog);
    } catch (DuckDbError | ProcessEnded | Failure e) {
      // The copy then goes with its instance.
    }
  }
}
