package dev.porthole.files;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.mozilla.universalchardet.UniversalDetector;

/** A file of text, gzipped or not, in any encoding. */
final class TextFile {
  static final long MAX_BYTES = 2L << 30;
  private static final int BLOCK = 1 << 16;
  private static final int BLOCKS_DETECTED = 4;

  private final Path path;
  private final Charset charset;
  private boolean replaced;

  TextFile(Path path, ReadOptions options) throws IOException {
    this.path = path;
    if (Files.size(path) > MAX_BYTES) {
      throw tooLarge();
    }
    charset = options.encoding() == null ? detected() : options.encoding();
  }

  /** Blocks of plain ASCII say nothing, so the detector is given the others. */
  private Charset detected() throws IOException {
    UniversalDetector detector = new UniversalDetector();
    int given = 0;
    try (InputStream in = bytes()) {
      byte[] block = new byte[BLOCK];
      for (int length; given < BLOCKS_DETECTED && (length = in.readNBytes(block, 0, BLOCK)) > 0; ) {
        if (new String(block, 0, length, US_ASCII).indexOf('\ufffd') >= 0) {
          detector.handleData(block, 0, length);
          given++;
        }
      }
    }
    detector.dataEnd();
    return given == 0
        ? UTF_8
        : Charset.forName(
            Objects.requireNonNullElse(detector.getDetectedCharset(), "windows-1252"), UTF_8);
  }

  /** The text after any byte order mark. */
  BufferedReader open() throws IOException {
    BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(bytes(), charset) {
              @Override
              public int read(char[] into, int offset, int length) throws IOException {
                int read = super.read(into, offset, length);
                replaced |= read > 0 && new String(into, offset, read).indexOf('\ufffd') >= 0;
                return read;
              }
            },
            BLOCK);
    reader.mark(1);
    if (reader.read() != '\ufeff') {
      reader.reset();
    }
    return reader;
  }

  private InputStream bytes() throws IOException {
    InputStream file = Files.newInputStream(path);
    if (!DataFormat.isGzipped(path)) {
      return file;
    }
    try {
      return new GZIPInputStream(file, BLOCK) {
        private long unpacked;

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
          int read = super.read(into, offset, length);
          if ((unpacked += Math.max(read, 0)) > MAX_BYTES) {
            throw tooLarge();
          }
          return read;
        }
      };
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  static Failure tooLarge() {
    return Failure.tooLarge(
        "it holds over 2 GB unpacked. Split it, or convert it to Parquet, which has no limit.");
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!charset.equals(UTF_8)) {
      notes.add("encoding " + charset.name());
    }
    if (replaced) {
      notes.add(
          "\ufffd stands for bytes that are not "
              + charset.name()
              + " (the owner can set encoding)");
    }
    return notes;
  }
}
