package dev.porthole.render.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Value;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/** Rows as bytes, for a file that holds them until they are read back in the same order. */
final class RowSpool {
  private enum Tag {
    NULL,
    INT,
    REAL,
    DECIMAL,
    BOOL,
    TEXT,
    REPAIRED_TEXT,
    BLOB
  }

  private static final List<Tag> TAGS = List.of(Tag.values());

  private RowSpool() {}

  static void write(DataOutputStream out, Value value) throws IOException {
    switch (value) {
      case Value.Null _ -> tagged(out, Tag.NULL);
      case Value.Int(long number) -> tagged(out, Tag.INT).writeLong(number);
      case Value.Real(double number) -> tagged(out, Tag.REAL).writeDouble(number);
      case Value.Bool(boolean truth) -> tagged(out, Tag.BOOL).writeBoolean(truth);
      case Value.Decimal(String digits) -> write(tagged(out, Tag.DECIMAL), digits.getBytes(UTF_8));
      case Value.Text text ->
          write(
              tagged(out, text.repaired() ? Tag.REPAIRED_TEXT : Tag.TEXT),
              text.value().getBytes(UTF_8));
      case Value.Blob blob -> write(tagged(out, Tag.BLOB), blob.bytes());
    }
  }

  private static DataOutputStream tagged(DataOutputStream out, Tag tag) throws IOException {
    out.write(TAGS.indexOf(tag));
    return out;
  }

  private static void write(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static Value read(DataInputStream in) throws IOException {
    return switch (TAGS.get(in.readByte())) {
      case NULL -> Value.Null.NULL;
      case INT -> new Value.Int(in.readLong());
      case REAL -> new Value.Real(in.readDouble());
      case BOOL -> new Value.Bool(in.readBoolean());
      case DECIMAL -> new Value.Decimal(text(in));
      case TEXT -> new Value.Text(text(in));
      case REPAIRED_TEXT -> {
        Value.Text text = new Value.Text(text(in));
        yield new Value.Text(text.value(), text.length(), true);
      }
      case BLOB -> {
        byte[] bytes = in.readNBytes(in.readInt());
        yield new Value.Blob(bytes, bytes.length);
      }
    };
  }

  private static String text(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }
}
