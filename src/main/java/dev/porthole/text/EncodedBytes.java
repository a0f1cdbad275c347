package dev.porthole.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text and UUIDs that are kept as bytes. */
public final class EncodedBytes {
  private static final int UUID_BYTES = 16;

  /** Fewer bytes are printable by chance too often. */
  private static final int MIN_TEXT_BYTES = 4;

  private static final Pattern NOT_TEXT = Pattern.compile("[\\p{Cc}\\ufffd&&[^\\t\\n\\r]]");

  private EncodedBytes() {}

  /**
   * The text that bytes are in UTF-8, unless some are not printable.
   *
   * @param size of the whole value, which may have been cut within a character
   */
  public static Optional<String> text(byte[] bytes, long size) {
    String decoded = new String(bytes, UTF_8);
    String text = size > bytes.length ? decoded.replaceFirst("\ufffd$", "") : decoded;
    return Optional.of(text).filter(_ -> size >= MIN_TEXT_BYTES && !NOT_TEXT.matcher(text).find());
  }

  /** The UUID that bytes are, if they have its length, a version and the usual variant. */
  public static Optional<UUID> uuid(byte[] bytes, long size) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return size != UUID_BYTES || bytes.length != UUID_BYTES
        ? Optional.empty()
        : Optional.of(new UUID(buffer.getLong(), buffer.getLong()))
            .filter(uuid -> uuid.variant() == 2 && uuid.version() >= 1 && uuid.version() <= 8);
  }

  /**
   * The bytes of a text that spells a UUID: in order, and with the first three parts reversed as
   * .NET stores them.
   */
  public static List<byte[]> ofUuid(String text) {
    String hex = text.replaceAll("[-{}]", "");
    if (!hex.matches("\\p{XDigit}{32}")) {
      return List.of();
    }
    String reversed = hex.replaceFirst("(..)(..)(..)(..)(..)(..)(..)(..)", "$4$3$2$1$6$5$8$7");
    return Stream.of(hex, reversed).map(HexFormat.of()::parseHex).toList();
  }
}
