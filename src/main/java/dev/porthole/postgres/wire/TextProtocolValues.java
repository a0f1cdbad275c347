package dev.porthole.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.core.ParameterList;

/** Values to and from the server's text form, which is exact for every type. */
final class TextProtocolValues {
  static final int MAX_VALUE_LENGTH = 50_000_000;

  /** A number of ordinary length is never cut. */
  private static final int WHOLE_DIGITS = 100;

  private TextProtocolValues() {}

  /** Gives each value the type that it would have as a literal. */
  static void bind(ParameterList list, int index, Bound.Parameter parameter) throws SQLException {
    int untyped = parameter.asText() ? Oid.TEXT : Oid.UNSPECIFIED;
    Value value = parameter.value();
    switch (value) {
      case Value.Null _ -> list.setNull(index, untyped);
      case Value.Text text -> list.setStringParameter(index, text.value(), untyped);
      case Value.Int(long number) ->
          list.setLiteralParameter(
              index, value.asText(), number == (int) number ? Oid.INT4 : Oid.INT8);
      case Value.Real _ -> list.setLiteralParameter(index, value.asText(), Oid.FLOAT8);
      case Value.Decimal _ -> list.setLiteralParameter(index, value.asText(), Oid.NUMERIC);
      case Value.Bool _ -> list.setLiteralParameter(index, value.asText(), Oid.BOOL);
      case Value.Blob blob -> list.setBytea(index, blob.bytes(), 0, blob.head().remaining());
    }
  }

  static Value read(byte @Nullable [] bytes, int type, int maxChars) {
    if (bytes == null) {
      return Value.Null.NULL;
    }
    int size = type == Oid.BYTEA ? bytes.length / 2 - 1 : bytes.length;
    if (size > MAX_VALUE_LENGTH) {
      throw Failure.tooLarge(
          "a value is over 50 MB. Select its length() instead, or a part of it.");
    }
    return switch (type) {
      case Oid.INT2, Oid.INT4, Oid.INT8, Oid.OID ->
          new Value.Int(Long.parseLong(new String(bytes, UTF_8)));
      case Oid.FLOAT4, Oid.FLOAT8 -> new Value.Real(Double.parseDouble(new String(bytes, UTF_8)));
      case Oid.BOOL -> new Value.Bool(bytes[0] == 't');
      // NaN and Infinity have no digits.
      case Oid.NUMERIC ->
          size <= Math.max(maxChars, WHOLE_DIGITS) && Character.isDigit(bytes[size - 1])
              ? new Value.Decimal(new String(bytes, UTF_8))
              : text(bytes, Math.max(maxChars, WHOLE_DIGITS));
      case Oid.BYTEA -> {
        int kept = Math.min(size, Math.max(maxChars, Value.Blob.SHOWN_BYTES));
        yield new Value.Blob(HexFormat.of().parseHex(new String(bytes, 2, 2 * kept, UTF_8)), size);
      }
      default -> text(bytes, maxChars);
    };
  }

  /** Decodes only the part that is kept. The server sends nothing but valid UTF-8. */
  private static Value text(byte[] bytes, int maxChars) {
    int end = bytes.length;
    long length = 0;
    for (int at = 0; at < bytes.length; at++) {
      if ((bytes[at] & 0xc0) != 0x80 && length++ == maxChars) {
        end = at;
      }
    }
    return new Value.Text(new String(bytes, 0, end, UTF_8), length, false);
  }
}
