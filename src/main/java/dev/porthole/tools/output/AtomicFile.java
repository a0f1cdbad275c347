package dev.porthole.tools.output;

import dev.porthole.database.Deadline;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/**
 * A file that appears whole or not at all. While rows arrive it has no name, or on Windows one that
 * the system deletes, so even a process that is killed leaves nothing behind.
 */
final class AtomicFile implements AutoCloseable {
  private static final int BUFFER = 1 << 16;
  private static final int COPY_STEP = 1 << 24;

  private final Path file;
  private final FileChannel bytes;

  AtomicFile(Path file) throws IOException {
    this.file = file;
    bytes =
        FileChannel.open(
            hiddenName(),
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Empties the file and gives a stream into it. Closing the stream leaves the file open. */
  OutputStream restart() throws IOException {
    return new BufferedOutputStream(Channels.newOutputStream(bytes.truncate(0)), BUFFER) {
      @Override
      public void close() throws IOException {
        flush();
      }
    };
  }

  /** What has been written. It is closed with the file. */
  InputStream content() throws IOException {
    return new BufferedInputStream(Channels.newInputStream(bytes.position(0)), BUFFER);
  }

  /** Gives the file its name, unless the call has ended or the name was taken meanwhile. */
  long publish(Deadline deadline) throws IOException {
    Path copy = hiddenName();
    try {
      long size = bytes.size();
      try (FileChannel out =
          FileChannel.open(copy, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        for (long done = 0; done < size; deadline.renew()) {
          done += bytes.transferTo(done, COPY_STEP, out);
        }
      }
      deadline.commit();
      // A move alone would replace a file that appeared just before it.
      Files.createFile(file);
      Files.move(copy, file, StandardCopyOption.ATOMIC_MOVE);
      return size;
    } catch (FileAlreadyExistsException e) {
      throw ExportTarget.taken(file);
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private Path hiddenName() {
    return file.resolveSibling(".porthole-" + UUID.randomUUID() + ".part");
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }
}
