package dev.porthole.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Stand-ins that are equal for equal values and say nothing else. Each instance has its own key.
 */
public final class Pseudonyms {
  private static final String ALGORITHM = "HmacSHA256";

  /** Among a billion values, two share a pseudonym about once in forty processes. */
  private static final int BYTES = 8;

  /** Drawn on first use, because loading the cryptography slows a start. */
  private record Key(String tag, ThreadLocal<Mac> macs) {}

  private @Nullable Key key;

  /**
   * The pseudonym of a value.
   *
   * @param kind keeps a number, a text and a blob of the same bytes apart
   */
  public String of(int kind, ByteBuffer value) {
    Key current = key();
    Mac mac = current.macs().get();
    mac.update((byte) kind);
    mac.update(value);
    return current.tag() + HexFormat.of().formatHex(mac.doFinal(), 0, BYTES);
  }

  /** Whether this instance made the text. A view's column and its table's may both have a rule. */
  public boolean made(ByteBuffer utf8) {
    String tag = key().tag();
    return utf8.remaining() == tag.length() + 2 * BYTES
        && UTF_8.decode(utf8.duplicate()).toString().startsWith(tag);
  }

  private synchronized Key key() {
    if (key == null) {
      SecureRandom random = new SecureRandom();
      byte[] secret = new byte[32];
      random.nextBytes(secret);
      key =
          new Key(
              "~" + HexFormat.of().toHexDigits((short) random.nextInt()),
              ThreadLocal.withInitial(() -> mac(secret)));
    }
    return key;
  }

  private static Mac mac(byte[] secret) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret, ALGORITHM));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
