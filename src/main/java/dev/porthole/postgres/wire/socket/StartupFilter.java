package dev.porthole.postgres.wire.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Takes TimeZone out of the startup message. The driver always sends this machine's zone, which
 * hides the server's own from every query, and which a server that lacks the zone refuses.
 */
public final class StartupFilter extends FilterOutputStream {
  /** A length and a protocol version. A request for encryption is no more than this. */
  private static final int HEADER = 8;

  private static final int MAJOR_VERSION = 3;

  private boolean started;

  public StartupFilter(OutputStream out) {
    super(out);
  }

  /** The driver writes the whole message at once. */
  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (!started && length > HEADER) {
      started = true;
      ByteBuffer message = ByteBuffer.wrap(bytes, offset, length).slice();
      if (message.getInt(0) == length && message.getShort(4) == MAJOR_VERSION) {
        byte[] pairs =
            new String(bytes, offset + HEADER, length - HEADER, ISO_8859_1)
                .replaceFirst("^((?:[^\0]*\0[^\0]*\0)*?)TimeZone\0[^\0]*\0", "$1")
                .getBytes(ISO_8859_1);
        int shorter = HEADER + pairs.length;
        out.write(
            ByteBuffer.allocate(shorter)
                .putInt(shorter)
                .putInt(message.getInt(4))
                .put(pairs)
                .array());
        return;
      }
    }
    out.write(bytes, offset, length);
  }
}
