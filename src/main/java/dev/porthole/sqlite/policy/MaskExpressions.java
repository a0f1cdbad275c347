package dev.porthole.sqlite.policy;

import dev.porthole.policy.Protection;
import dev.porthole.policy.Pseudonyms;
import dev.porthole.sqlite.ffi.NativeValue;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What a protected value reads as, in SQL. */
final class MaskExpressions {
  /** Only the real connection has it, so SQL that calls it to test a guess never gets there. */
  private static final String FUNCTION = "porthole_pseudonym";

  private MaskExpressions() {}

  static String apply(Protection protection, String value) {
    return switch (protection) {
      case NONE -> value;
      case PSEUDONYM -> FUNCTION + "(" + value + ")";
      // typeof does not load the value, which may be past the limit on length.
      case MASK -> "CASE WHEN typeof(" + value + ") <> 'null' THEN '***' END";
      case HIDE -> "NULL";
    };
  }

  static void define(GuardedConnection connection, Pseudonyms pseudonyms) {
    connection
        .bare()
        .hooks()
        .createFunction(FUNCTION, 1, arguments -> pseudonym(arguments.getFirst(), pseudonyms));
  }

  private static @Nullable String pseudonym(NativeValue value, Pseudonyms pseudonyms) {
    return switch (value.type()) {
      case NativeValue.INTEGER -> number(NativeValue.INTEGER, value.integer(), pseudonyms);
      // 1.0 equals 1.
      case NativeValue.FLOAT ->
          value.real() == (double) value.integer() && value.integer() != Long.MAX_VALUE
              ? number(NativeValue.INTEGER, value.integer(), pseudonyms)
              : number(NativeValue.FLOAT, Double.doubleToLongBits(value.real()), pseudonyms);
      case NativeValue.TEXT -> {
        ByteBuffer text = value.utf8();
        yield pseudonyms.made(text) ? value.text() : pseudonyms.of(NativeValue.TEXT, text);
      }
      case NativeValue.BLOB -> pseudonyms.of(NativeValue.BLOB, value.blob());
      default -> null;
    };
  }

  private static String number(int kind, long bits, Pseudonyms pseudonyms) {
    return pseudonyms.of(kind, ByteBuffer.allocate(Long.BYTES).putLong(0, bits));
  }
}
