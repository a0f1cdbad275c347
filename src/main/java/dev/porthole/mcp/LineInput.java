package dev.porthole.mcp;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** An input that ends at each line break, so that a line need never be held whole. */
final class LineInput extends InputStream {
  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int filled;
  private boolean lineEnded = true;

  LineInput(InputStream in) {
    this.in = in;
  }

  /** Skips what is left of this line, and says whether another follows. */
  boolean nextLine() throws IOException {
    if (!lineEnded) {
      transferTo(OutputStream.nullOutputStream());
    }
    lineEnded = !fill();
    return !lineEnded;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 1 ? one[0] & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (lineEnded || !fill()) {
      lineEnded = true;
      return -1;
    }
    int count = 0;
    while (count < length && position < filled && !lineEnded) {
      lineEnded = buffer[position] == '\n';
      into[offset + count++] = buffer[position++];
    }
    return count;
  }

  private boolean fill() throws IOException {
    if (position == filled) {
      position = 0;
      filled = Math.max(0, in.read(buffer));
    }
    return position < filled;
  }
}
