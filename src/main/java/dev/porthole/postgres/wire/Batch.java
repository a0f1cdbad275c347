package dev.porthole.postgres.wire;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Value;
import java.sql.SQLWarning;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/** What one exchange with the server brought: some rows, or a count of changed ones. */
public final class Batch {
  private Field[] fields = {};
  private List<Tuple> tuples = List.of();
  private @Nullable ResultCursor cursor;
  private long changed;

  Batch() {}

  /** The rows that follow those of an earlier batch. */
  Batch(Batch earlier) {
    fields = earlier.fields;
  }

  ResultHandlerBase receiver() {
    return new ResultHandlerBase() {
      @Override
      public void handleResultRows(
          Query query, Field[] described, List<Tuple> rows, @Nullable ResultCursor rest) {
        fields = described.length == 0 ? fields : described;
        tuples = rows;
        cursor = rest;
      }

      @Override
      public void handleCommandStatus(String status, long count, long insertedOid) {
        changed = count;
      }

      @Override
      public void handleWarning(SQLWarning warning) {
        // Notices are switched off, and keeping stray ones would take memory without bound.
      }
    };
  }

  ResultCursor cursor() {
    return requireNonNull(cursor);
  }

  /** The name by which SQL knows the suspended statement. */
  public String portal() {
    return String.valueOf(cursor);
  }

  public List<String> columns() {
    return Stream.of(fields).map(Field::getColumnLabel).toList();
  }

  /** The OID of each column's type. */
  public List<Long> types() {
    return Stream.of(fields).map(field -> Integer.toUnsignedLong(field.getOID())).toList();
  }

  public int size() {
    return tuples.size();
  }

  /** Whether the statement was suspended, so that more rows may follow. */
  public boolean hasMore() {
    return cursor != null;
  }

  /** The count in the server's report on a statement that gives no rows. */
  public long changed() {
    return changed;
  }

  /** The bytes of the largest row. */
  public int widest() {
    return tuples.stream().mapToInt(Tuple::length).max().orElse(0);
  }

  public Value value(int row, int column, int maxChars) {
    return TextProtocolValues.read(tuples.get(row).get(column), fields[column].getOID(), maxChars);
  }

  /** Every row, whole. */
  public List<List<Value>> rows() {
    return IntStream.range(0, size())
        .mapToObj(
            row ->
                IntStream.range(0, fields.length)
                    .mapToObj(column -> value(row, column, Integer.MAX_VALUE))
                    .toList())
        .toList();
  }
}
