package dev.porthole.mysql.connection;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.TypeFamily;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A running statement's rows, streamed, with each value as it is stored. */
public final class MySqlRows implements Rows {
  private static final int MAX_VALUE_BYTES = 50_000_000;

  /** The rest of a result is read for so long, since a kill costs a connection. */
  private static final Duration DRAINING = Duration.ofMillis(20);

  private final MySqlConnection connection;
  private final PreparedStatement statement;
  private final @Nullable ResultSet rows;
  private final QueryKiller killer;
  private final Function<SQLException, String> mistake;
  private final List<String> columns = new ArrayList<>();
  private final List<String> types = new ArrayList<>();
  private final long changed;
  private boolean finished;

  MySqlRows(
      MySqlConnection connection,
      PreparedStatement statement,
      List<Value> values,
      QueryKiller killer,
      Function<SQLException, String> mistake)
      throws SQLException {
    this.connection = connection;
    this.statement = statement;
    this.killer = killer;
    this.mistake = mistake;
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, bound(values.get(i)));
    }
    statement.setFetchSize(1);
    rows = statement.execute() ? statement.getResultSet() : null;
    changed = statement.getLargeUpdateCount();
    for (int i = 1; rows != null && i <= rows.getMetaData().getColumnCount(); i++) {
      columns.add(rows.getMetaData().getColumnLabel(i));
      types.add(rows.getMetaData().getColumnTypeName(i).replace(" UNSIGNED", ""));
    }
  }

  private static @Nullable Object bound(Value value) {
    return switch (value) {
      case Value.Null _ -> null;
      case Value.Int number -> number.value();
      case Value.Real number -> number.value();
      case Value.Decimal number -> new BigDecimal(number.digits());
      case Value.Bool truth -> truth.value();
      case Value.Text text -> text.value();
      case Value.Blob blob -> blob.bytes();
    };
  }

  /** The server's count for a statement that gives no rows. */
  public long changed() {
    return changed;
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public Optional<Boolean> isTemporal(int column) {
    return Optional.of(types.get(column).matches("DATE|DATETIME|TIMESTAMP"));
  }

  @Override
  public boolean next() {
    try {
      finished = finished || rows == null || !rows.next();
    } catch (SQLException e) {
      throw connection.failure(e, mistake);
    }
    connection.check();
    return !finished;
  }

  @Override
  public Value value(int column, int maxChars) {
    try {
      return read(requireNonNull(rows), column + 1, types.get(column), maxChars);
    } catch (SQLException e) {

      throw connection.failure(e, mistake);
    }
  }

  private static Value read(ResultSet rows, int column, String type, int maxChars)
      throws SQLException {
    if (type.matches("BIT|DATE|DATETIME|TIMESTAMP|TIME")) {
      return Objects.requireNonNullElse(rows.getObject(column, Value.class), Value.Null.NULL);
    }
    if (Dialect.MYSQL.family(Names.fold(type)) == TypeFamily.BINARY) {
      byte[] bytes = rows.getBytes(column);
      if (bytes == null) {
        return Value.Null.NULL;
      }
      requireSmall(bytes.length);
      int kept = Math.min(bytes.length, Math.max(maxChars, Value.Blob.SHOWN_BYTES));
      return new Value.Blob(Arrays.copyOf(bytes, kept), bytes.length);
    }
    String text = rows.getString(column);
    if (text == null) {
      return Value.Null.NULL;
    }
    requireSmall(text.length());
    return switch (type) {
      case "TINYINT", "SMALLINT", "MEDIUMINT", "INTEGER", "BIGINT", "YEAR" ->
          StoredValueCodec.integer(new BigInteger(text));
      case "FLOAT", "DOUBLE" -> new Value.Real(Double.parseDouble(text));
      case "DECIMAL" -> new Value.Decimal(text);

      default -> new Value.Text(text).cut(maxChars);
    };
  }

  private static void requireSmall(int size) {
    if (size > MAX_VALUE_BYTES) {
      throw Failure.tooLarge(
          "a value is over 50 MB. Select its length() instead, or a part of it.");
    }
  }

  /** The server gives its warnings only after the last row. */
  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>(finished ? connection.warnings() : List.of());
    IntStream.range(0, types.size())
        .filter(i -> types.get(i).matches("GEOM.*|.*(POINT|LINESTRING|POLYGON)"))
        .mapToObj(i -> Dialect.MYSQL.spell(columns.get(i)))
        .findFirst()
        .ifPresent(
            name -> notes.add(name + " is a geometry. Read it with ST_AsText(" + name + ")."));
    return notes;
  }

  /** The driver reads what is left of the result, so an unfinished statement is killed. */
  @Override
  public void close() {
    try (killer;
        statement) {
      if (!finished && rows != null) {
        killer.killAt(new Deadline(DRAINING));
        while (rows.next()) {
          // Row by row, since the driver's own draining would keep an abort waiting.
        }
      }
    } catch (SQLException e) {
      // The kill's own error. A lost connection shows at the next statement.
    }
    finished = true;
  }
}
