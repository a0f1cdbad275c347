package dev.porthole.sqlite.write.rows;

import dev.porthole.database.Value;
import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.database.history.UndoRowsWriter;
import dev.porthole.sqlite.ffi.NativeValue;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.guard.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values exactly as they are stored, packed so that many rows take little memory. */
public final class Row {
  /** A value's type and its length. */
  private static final int HEADER = 1 + Integer.BYTES;

  private final byte[] bytes;

  private Row(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Row of(List<NativeValue> values) {
    List<Cell> cells = new ArrayList<>(values.size());
    for (NativeValue value : values) {
      int type = value.type();
      ByteBuffer content =
          switch (type) {
            case NativeValue.INTEGER -> ByteBuffer.allocate(Long.BYTES).putLong(0, value.integer());
            case NativeValue.FLOAT -> ByteBuffer.allocate(Double.BYTES).putDouble(0, value.real());
            case NativeValue.TEXT -> value.utf8();
            case NativeValue.BLOB -> value.blob();
            default -> ByteBuffer.allocate(0);
          };
      cells.add(new Cell(type, content));
    }
    return pack(cells);
  }

  /** A statement's current row. */
  public static Row of(Prepared statement) {
    return of(IntStream.range(0, statement.columnCount()).mapToObj(statement::column).toList());
  }

  private record Cell(int type, ByteBuffer content) {}

  private static Row pack(List<Cell> cells) {
    int size = 0;
    for (Cell cell : cells) {
      size += HEADER + cell.content().remaining();
    }
    ByteBuffer packed = ByteBuffer.allocate(size);
    for (Cell cell : cells) {
      packed
          .put((byte) cell.type())
          .putInt(cell.content().remaining())
          .put(cell.content().duplicate());
    }
    return new Row(packed.array());
  }

  private List<Cell> cells() {
    List<Cell> cells = new ArrayList<>();
    ByteBuffer packed = ByteBuffer.wrap(bytes);
    for (int at = 0; at < bytes.length; ) {
      int size = packed.getInt(at + 1);
      cells.add(new Cell(bytes[at], packed.slice(at + HEADER, size)));
      at += HEADER + size;
    }
    return cells;
  }

  /** The values at these positions. */
  public Row pick(List<Integer> positions) {
    List<Cell> cells = cells();
    return pack(positions.stream().map(cells::get).toList());
  }

  /** The positions at which another row of the same table differs. */
  List<Integer> differences(Row other) {
    List<Cell> ours = cells();
    List<Cell> theirs = other.cells();
    return IntStream.range(0, ours.size())
        .filter(i -> !ours.get(i).equals(theirs.get(i)))
        .boxed()
        .toList();
  }

  /** Its value, if it is one integer. */
  public OptionalLong asInteger() {
    List<Cell> cells = cells();
    return cells.size() == 1 && cells.getFirst().type() == NativeValue.INTEGER
        ? OptionalLong.of(cells.getFirst().content().getLong())
        : OptionalLong.empty();
  }

  public boolean hasNull() {
    return cells().stream().anyMatch(cell -> cell.type() == NativeValue.NULL);
  }

  /** Binds the values from this placeholder on, and gives the next free one. */
  public int bind(Prepared statement, int first) {
    int index = first;
    for (Cell cell : cells()) {
      switch (cell.type()) {
        case NativeValue.INTEGER -> statement.bindInteger(index, cell.content().getLong());
        case NativeValue.FLOAT -> statement.bindReal(index, cell.content().getDouble());
        case NativeValue.TEXT -> statement.bindText(index, copy(cell.content()));
        case NativeValue.BLOB -> statement.bindBlob(index, copy(cell.content()));
        default -> statement.bindNull(index);
      }
      index++;
    }
    return index;
  }

  private static byte[] copy(ByteBuffer content) {
    byte[] copy = new byte[content.remaining()];
    content.get(copy);
    return copy;
  }

  /** For showing, with long values cut. */
  List<Value> values(int maxChars) {
    return cells().stream()
        .<Value>map(
            cell ->
                switch (cell.type()) {
                  case NativeValue.INTEGER -> new Value.Int(cell.content().getLong());
                  case NativeValue.FLOAT -> new Value.Real(cell.content().getDouble());
                  case NativeValue.TEXT -> Values.text(cell.content(), maxChars);
                  case NativeValue.BLOB -> Values.blob(cell.content(), maxChars);
                  default -> Value.Null.NULL;
                })
        .toList();
  }

  /** Its packed form, which is part of the undo history's format. */
  public void write(UndoRowsWriter out) {
    out.bytes(bytes);
  }

  public static Optional<Row> read(UndoRowsReader in) {
    return in.optionalBytes().map(Row::new);
  }

  public int size() {
    return bytes.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row && Arrays.equals(bytes, row.bytes);
  }

  /**
   * Arrays.hashCode multiplies by less than a byte's range, so neighbouring integers collide. The
   * undo history stores these.
   */
  @Override
  public int hashCode() {
    int hash = 0;
    for (byte part : bytes) {
      hash = hash * 1_000_003 + part;
    }
    return hash;
  }
}
