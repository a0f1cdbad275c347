package dev.porthole.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Replacements that are equal for equal values and say nothing else. Each instance has its own key.
 *
 * <p>A pseudonym is the start of the SHA-256 of the key and the value. Cut so short, a digest
 * cannot be extended, which is all that HMAC would add for four times the work.
 */
public final class Pseudonyms {
  /** Among a billion values, two share a pseudonym about once in forty processes. */
  private static final int BYTES = 8;

  private static final int SECRET_BYTES = 16;

  /** Drawn on first use, because loading the cryptography slows a start. */
  private record SecretKey(String tag, ByteBuffer secret) {}

  private final ThreadLocal<MessageDigest> digests = ThreadLocal.withInitial(Pseudonyms::sha256);
  private volatile @Nullable SecretKey key;

  /**
   * The pseudonym of a value.
   *
   * @param kind keeps a number, a text and a blob of the same bytes apart
   */
  public String of(int kind, ByteBuffer value) {
    SecretKey current = key();
    MessageDigest digest = digests.get();
    digest.update(current.secret().duplicate());
    digest.update((byte) kind);
    digest.update(value);
    return current.tag().concat(HexFormat.of().formatHex(digest.digest(), 0, BYTES));
  }

  /** Whether this instance made the text. A view's column and its table's may both have a rule. */
  public boolean made(ByteBuffer utf8) {
    String tag = key().tag();
    return utf8.remaining() == tag.length() + 2 * BYTES
        && utf8.get(utf8.position()) == tag.charAt(0)
        && UTF_8.decode(utf8.duplicate()).toString().startsWith(tag);
  }

  private SecretKey key() {
    return key instanceof SecretKey drawn ? drawn : draw();
  }

  private synchronized SecretKey draw() {
    if (key == null) {
      SecureRandom random = new SecureRandom();
      byte[] secret = new byte[SECRET_BYTES];
      random.nextBytes(secret);
      key =
          new SecretKey(
              "~" + HexFormat.of().toHexDigits((short) random.nextInt()), ByteBuffer.wrap(secret));
    }
    return key;
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
