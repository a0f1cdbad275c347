package dev.porthole.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.source.OwnersWords;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;

/** A small shop, the same on every machine. */
public final class Demo {
  public static final OwnersWords WORDS =
      new OwnersWords(
          "This is the demo shop, which is never written to. To connect a real database, start"
              + " Porthole with --db /path/to/your.db or --db postgresql://...",
          List.of(),
          Map.of());

  private final BiConsumer<Path, String> fill;
  private final String script = script();
  private final Path cached;

  /**
   * Touches no file yet.
   *
   * @param fill runs a script on an empty file
   */
  public Demo(BiConsumer<Path, String> fill, Path cacheFolder) {
    this.fill = fill;
    // Named by its content, so that a release never reads another's demo.
    cached =
        cacheFolder
            .resolve("porthole")
            .resolve("demo-" + Integer.toHexString(script.hashCode()) + ".db");
  }

  /** Where the server's own copy is kept. */
  public Path cached() {
    return cached;
  }

  /** Makes the server's copy if it is missing. Two processes may do so at once. */
  public synchronized void provide() {
    if (cached.toFile().length() > 0) {
      return;
    }
    try {
      Path folder = Files.createDirectories(requireNonNull(cached.getParent()));
      Path partial = folder.resolve(UUID.randomUUID() + ".part");
      write(partial);
      Files.move(partial, cached, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failure.unavailable(
          "the demo cannot be kept at "
              + cached
              + ". Set XDG_CACHE_HOME to a writable folder, or give --db.");
    }
  }

  /** Writes the shop to a new file. */
  public void write(Path file) {
    try {
      Files.createFile(file);
      try {
        fill.accept(file, script);
      } catch (Failure failure) {
        Files.delete(file);
        throw failure;
      }
    } catch (FileAlreadyExistsException e) {
      throw Failure.blocked(
          file + " already exists, and is never overwritten. Choose another path.");
    } catch (IOException e) {
      throw Failure.unavailable(
          file + " cannot be created. Check that its folder exists and is writable.");
    }
  }

  private static String script() {
    try (InputStream in = requireNonNull(Demo.class.getResourceAsStream("shop.sql"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
