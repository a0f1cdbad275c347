package dev.porthole.sqlite.storage;

import dev.porthole.database.Failure;
import dev.porthole.sqlite.ffi.Library;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A database file. Opened the ordinary way, even read-only, a WAL database gains or changes side
 * files, so each state of those files has its own way in.
 */
public final class FileStorage implements Storage {
  private static final String NO_LOCKS = File.separatorChar == '\\' ? "win32-none" : "unix-none";

  /** What the header said of one version of the file. */
  private record Mode(Object version, boolean wal) {}

  private final Supplier<Library> library;
  private final Path path;
  private final boolean processWrites;
  private volatile @Nullable Mode lastMode;

  /**
   * Touches nothing until the first visit.
   *
   * @param processWrites whether this process may write any database. Its connections to one file
   *     share their locks and WAL index, so a reader must then not weaken either.
   */
  public FileStorage(Supplier<Library> library, Path path, boolean processWrites) {
    this.library = library;
    this.path = path;
    this.processWrites = processWrites;
  }

  /** Escaped, since a raw {@code ?}, {@code #} or {@code %} would name another file. */
  static String uri(Path file) {
    // SQLite refuses a host name, so a Windows share goes into the path.
    String uri = file.toUri().toASCIIString();
    return uri.startsWith("file:///") ? uri : uri.replaceFirst("^file://", "file:////");
  }

  @Override
  public String label() {
    return path.toString();
  }

  @Override
  public Visit visit(boolean plainly) {
    FileStamp stamp = stamp();
    String uri = uri(stamp.path()) + "?mode=ro";
    Visit ordinary = new Visit(uri, false, stamp.version(), () -> true);
    Visit unlocked = new Visit(uri + "&immutable=1", false, stamp.version(), stamp::stillHolds);
    if (plainly) {
      return ordinary;
    }
    if (stamp.main().size() == 0) {
      // SQLite would delete a -wal file that it found beside an empty database.
      return unlocked;
    }
    if (stamp.wal().isEmpty()) {
      return !stamp.hasJournal() && isWal(stamp) ? unlocked : ordinary;
    }
    if (processWrites || stamp.hasJournal()) {
      return ordinary;
    }
    return stamp.hasWalIndex()
        ? new Visit(uri + Visit.SHARED_WAL_INDEX, false, stamp.version(), () -> true)
        : new Visit(uri + "&vfs=" + NO_LOCKS, true, stamp.version(), stamp::stillHolds);
  }

  private boolean isWal(FileStamp stamp) {
    Object version = stamp.version();
    if (lastMode instanceof Mode known && known.version().equals(version)) {
      return known.wal();
    }
    FileHeader header = new FileHeader(library.get(), stamp.path());
    if (!header.isDatabase()) {
      throw Failure.unavailable(path + " " + header.diagnosis());
    }
    lastMode = new Mode(version, header.isWal());
    return header.isWal();
  }

  private FileStamp stamp() {
    try {
      Path real = path.toRealPath();
      if (!Files.isRegularFile(real)) {
        throw Failure.unavailable(
            path + " is a folder or a device, not a database. Name the database file itself.");
      }
      if (!Files.isReadable(real)) {
        throw new AccessDeniedException(real.toString());
      }
      return FileStamp.of(real);
    } catch (NoSuchFileException e) {
      throw Failure.unavailable(path + " is missing: there is no such file. Check the path.");
    } catch (AccessDeniedException e) {
      throw Failure.unavailable(
          path + " cannot be read: permission denied. Give this user read access.");
    } catch (IOException e) {
      throw Failure.unavailable(path + " cannot be read (" + e.getMessage() + "). Check the path.");
    }
  }

  @Override
  public String writeUri() {
    return uri(path);
  }

  @Override
  public Optional<Path> file() {
    return Optional.of(path);
  }
}
