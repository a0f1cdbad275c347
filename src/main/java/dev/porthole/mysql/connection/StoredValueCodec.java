package dev.porthole.mysql.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.porthole.database.Value;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLDataException;
import java.util.Arrays;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.MutableInt;
import org.mariadb.jdbc.plugin.Codec;

/**
 * The driver's plugin for dates, times and bits, read from the protocol's bytes. Its own decoders
 * use this machine's time zone, reject dates with a zero part and drop a fraction's leading zeros.
 */
public final class StoredValueCodec implements Codec<Value> {
  private static final int BINARY_FLAG = 128;

  static Value integer(BigInteger number) {
    return number.bitLength() < Long.SIZE
        ? new Value.Int(number.longValue())
        : new Value.Decimal(number.toString());
  }

  @Override
  public boolean canDecode(ColumnDecoder column, Class<?> type) {
    return type == Value.class;
  }

  @Override
  public Value decodeText(
      ReadableByteBuf row,
      MutableInt length,
      ColumnDecoder column,
      @Nullable Calendar unused,
      Context context)
      throws SQLDataException {
    return column.getType() == DataType.BIT
        ? bits(row.readBytes(length.get()), column, context)
        : new Value.Text(row.readAscii(length.get()));
  }

  @Override
  public Value decodeBinary(
      ReadableByteBuf row,
      MutableInt length,
      ColumnDecoder column,
      @Nullable Calendar unused,
      Context context)
      throws SQLDataException {
    byte[] bytes = row.readBytes(length.get());
    if (column.getType() == DataType.BIT) {
      return bits(bytes, column, context);
    }
    // The server leaves out the last fields if they are zero.
    ByteBuffer fields = ByteBuffer.wrap(Arrays.copyOf(bytes, 12)).order(ByteOrder.LITTLE_ENDIAN);
    if (column.getType() == DataType.TIME) {
      return new Value.Text(
          (fields.get() == 0 ? "" : "-") + time(24L * fields.getInt(), fields, column));
    }
    String date =
        digits(fields.getShort(), 4)
            + "-"
            + digits(fields.get(), 2)
            + "-"
            + digits(fields.get(), 2);
    return new Value.Text(
        column.getType() == DataType.DATE ? date : date + " " + time(0, fields, column));
  }

  private static String time(long hours, ByteBuffer fields, ColumnDecoder column) {
    String whole =
        digits(hours + fields.get(), 2)
            + ":"
            + digits(fields.get(), 2)
            + ":"
            + digits(fields.get(), 2);
    int micros = fields.getInt();
    // An expression may have no fixed scale.
    int scale = column.getDecimals() <= 6 ? column.getDecimals() : micros == 0 ? 0 : 6;
    return scale == 0 ? whole : whole + "." + digits(micros, 6).substring(0, scale);
  }

  private static String digits(long number, int width) {
    String text = Long.toString(number);
    return "0".repeat(Math.max(0, width - text.length())) + text;
  }

  /** An expression of this type comes as bits or as decimal digits, depending on the plan. */
  private static Value bits(byte[] bytes, ColumnDecoder column, Context context)
      throws SQLDataException {
    BigInteger bits = new BigInteger(1, bytes);
    String text = new String(bytes, US_ASCII);
    boolean stored =
        context.getVersion().isMariaDBServer()
            ? (column.getFlags() & BINARY_FLAG) == 0
            : !column.getTable().isEmpty();
    if (!text.matches("0|[1-9]\\d*")) {
      return integer(bits);
    }
    if (bytes.length != Math.ceilDiv(column.getColumnLength(), 8)
        || bits.bitLength() > column.getColumnLength()) {
      return integer(new BigInteger(text));
    }
    if (!stored) {
      throw new SQLDataException(
          "%s is an expression of type BIT, and what the server sent for it could mean %s or %s. Add + 0 to the BIT column."
              .formatted(column.getColumnAlias(), text, bits));
    }
    return integer(bits);
  }

  @Override
  public String className() {
    return Value.class.getName();
  }

  @Override
  public boolean canEncode(@Nullable Object value) {
    return false;
  }

  @Override
  public void encodeText(Writer out, Context context, Value value, Calendar zone, Long most) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void encodeBinary(Writer out, Context context, Value value, Calendar zone, Long most) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int getApproximateTextProtocolLength(Value value, Long most) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int getBinaryEncodeType() {
    throw new UnsupportedOperationException();
  }
}
