package dev.porthole.database.tls;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** As much of ASN.1 as a key file needs. Malformed bytes throw a RuntimeException. */
final class DerValue {
  static final int INTEGER = 0x02;
  static final int OCTET_STRING = 0x04;
  static final int SEQUENCE = 0x30;

  private final int tag;
  private final byte[] content;

  DerValue(int tag, byte[] content) {
    this.tag = tag;
    this.content = content;
  }

  static DerValue parse(byte[] encoded) {
    return next(ByteBuffer.wrap(encoded));
  }

  static DerValue sequence(DerValue... parts) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (DerValue part : parts) {
      content.writeBytes(part.encoded());
    }
    return new DerValue(SEQUENCE, content.toByteArray());
  }

  private static DerValue next(ByteBuffer bytes) {
    int tag = bytes.get();
    int length = bytes.get();
    if (length < 0) {
      length = new BigInteger(1, take(bytes, length & 0x7f)).intValueExact();
    }
    return new DerValue(tag, take(bytes, length));
  }

  private static byte[] take(ByteBuffer bytes, int length) {
    if (length > bytes.remaining()) {
      throw new IllegalArgumentException("a value is longer than its file");
    }
    byte[] taken = new byte[length];
    bytes.get(taken);
    return taken;
  }

  boolean isSequence() {
    return tag == SEQUENCE;
  }

  List<DerValue> parts() {
    List<DerValue> parts = new ArrayList<>();
    for (ByteBuffer bytes = ByteBuffer.wrap(content); bytes.hasRemaining(); ) {
      parts.add(next(bytes));
    }
    return parts;
  }

  DerValue part(int index) {
    return parts().get(index);
  }

  byte[] content() {
    return content;
  }

  String hex() {
    return HexFormat.of().formatHex(content);
  }

  byte[] encoded() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(tag);
    if (content.length > 0xff) {
      bytes.write(0x82);
      bytes.write(content.length >> 8);
    } else if (content.length > 0x7f) {
      bytes.write(0x81);
    }
    bytes.write(content.length);
    bytes.writeBytes(content);
    return bytes.toByteArray();
  }
}
