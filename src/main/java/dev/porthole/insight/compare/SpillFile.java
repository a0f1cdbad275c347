package dev.porthole.insight.compare;

import dev.porthole.database.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Bytes that are appended and read back. Past one buffer, they go to a private temporary file. */
final class SpillFile implements AutoCloseable {
  private static final int BUFFER_BYTES = 256 << 10;

  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
  private @Nullable FileChannel file;
  private long flushed;

  long size() {
    return flushed + buffer.position();
  }

  /** Where to put the next bytes, with room for so many. */
  ByteBuffer append(int bytes) {
    if (buffer.remaining() < bytes) {
      flush();
    }
    return buffer;
  }

  /** Fills a buffer from a position, as far as there are bytes. */
  ByteBuffer read(long position, ByteBuffer into) {
    into.clear().limit((int) Math.min(into.capacity(), size() - position));
    if (file == null) {
      return into.put(0, buffer, (int) position, into.limit());
    }
    FileChannel channel = flush();
    try {
      while (into.hasRemaining()) {
        if (channel.read(into, position + into.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return into.flip();
  }

  private FileChannel flush() {
    try {
      if (file == null) {
        // On Unix this unlinks it at once, so not even a killed process leaves it behind.
        file =
            FileChannel.open(
                Files.createTempFile("porthole-compare", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      for (buffer.flip(); buffer.hasRemaining(); ) {
        flushed += file.write(buffer, flushed);
      }
      buffer.clear();
      return file;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Empties it. It can be used again. */
  @Override
  public void close() {
    buffer.clear();
    flushed = 0;
    try (FileChannel _ = file) {
      file = null;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static Failure failure(IOException cause) {
    return Failure.unavailable(
        "comparing a table of this size needs a temporary file, and that failed (%s). Check the room in %s."
            .formatted(cause.getMessage(), System.getProperty("java.io.tmpdir")));
  }
}
