package dev.porthole.sqlite.storage;

import dev.porthole.database.Failure;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.DatabaseFile;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.ffi.Posix;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.ffi.Vfs;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/**
 * SQLite's shared lock on a database file, and the choice of how to read the file under it.
 *
 * <p>While the lock is held, no program can write a rollback-journal file, change the journal mode
 * or delete the -wal and -shm files. So what is seen here holds for the whole read, and a reader
 * never has to create a side file. Its connection takes no lock on the file of its own.
 */
final class SharedFileLock implements ReadLock {
  /** File times alone miss a slow commit, whose pages are written long before it shows. */
  private record Version(FileStamp stamp, int changeCounter, String walIndexHeader) {}

  private final Library library;
  private final Path path;
  private final String walIndexAccess;
  private final Connection connection;
  private final DatabaseFile file;
  private boolean mapped;
  private boolean optional;
  private volatile boolean released;

  /**
   * Opens the file, and takes no lock yet.
   *
   * @param path with its links followed, since side files lie beside the file itself
   */
  SharedFileLock(Library library, Path path, boolean processWrites) {
    this.library = library;
    this.path = path;
    // A process maps a WAL index once, so a reader's read-only mapping would fail its writers.
    walIndexAccess = processWrites ? "" : Visit.READ_ONLY_WAL_INDEX;
    connection =
        new Connection(
            library, FileStorage.uri(path) + "?immutable=1" + walIndexAccess, Connection.READ_ONLY);
    file = connection.file();
  }

  /** False while a writer has the file or waits for it. */
  boolean tryLock() {
    return file.tryLockShared();
  }

  FileHeader header() {
    return new FileHeader(connection);
  }

  @Override
  public synchronized Visit visit(boolean avoidWalIndex) {
    FileStamp stamp = FileStorage.stamp(path);
    FileHeader header = header();
    boolean empty = stamp.main().size() == 0;
    if (!empty && stamp.wal().isEmpty() && !header.isDatabase() && !stamp.hasJournal()) {
      throw Failure.unavailable(path + " " + header.diagnosis());
    }
    String uri = FileStorage.uri(path) + "?mode=ro&" + Vfs.EXTERNAL_LOCK + "=1";
    boolean settled = stamp.isSettled();
    if (!empty && stamp.wal().isPresent() && stamp.hasWalIndex() && !avoidWalIndex) {
      // The locks in the WAL index keep a checkpoint away from the snapshot.
      mapped = true;
      Object version =
          settled
              ? new Version(stamp, header.changeCounter(), file.walIndexHeader())
              : new Object();
      return new Visit(uri + Visit.WAL_INDEX + walIndexAccess, false, version, () -> true);
    }
    Object version =
        settled && !avoidWalIndex ? new Version(stamp, header.changeCounter(), "") : new Object();
    if (!empty && stamp.wal().isPresent()) {
      return new Visit(uri, true, version, () -> isUnchanged(stamp, settled, true));
    }
    // SQLite would create a -wal file for a WAL database, and delete one beside an empty file.
    if (empty || (header.isWal() && !stamp.hasJournal())) {
      optional = settled && Posix.PRESENT && !mapped;
      return new Visit(
          uri + "&immutable=1", false, version, () -> isUnchanged(stamp, settled, false));
    }
    return new Visit(uri, false, version, () -> !released && isUnchanged(stamp, true, false));
  }

  /**
   * Whether what a read depends on was left alone. A writer may come by and checkpoint, but it
   * first creates the -shm file, which then stays. Failing that proof, the files' times must show
   * it.
   */
  private boolean isUnchanged(FileStamp before, boolean settled, boolean readsWal) {
    FileStamp now = before.again().orElse(null);
    if (now == null || !Objects.equals(now.main().inode(), before.main().inode())) {
      // The read goes on in the file that it opened, which only the lock has kept unchanged.
      return !released && (now == null || !now.hasWalIndex());
    }
    boolean writerCame = now.hasWalIndex() && now.wal().isPresent();
    // Windows updates a file's time lazily.
    return now.main().equals(before.main())
        && (!readsWal || now.wal().equals(before.wal()))
        && (!writerCame || (settled && Posix.PRESENT));
  }

  @Override
  public synchronized boolean confirms(Visit visit) {
    return visit.version() instanceof Version(FileStamp stamp, int _, String walIndexHeader)
        && stamp.again().equals(Optional.of(stamp))
        && (walIndexHeader.isEmpty() || walIndexHeader.equals(file.walIndexHeader()));
  }

  @Override
  public synchronized boolean hasMoved() {
    return file.hasMoved();
  }

  @Override
  public boolean isReleased() {
    return released;
  }

  /** The lock would keep an application that comes by from checkpointing as it closes. */
  @Override
  public synchronized void releaseIfOptional() {
    if (optional) {
      released = true;
      file.unlock();
    }
  }

  @Override
  public boolean blocksWriter() {
    if (released) {
      return false;
    }
    try (SharedFileLock another = new SharedFileLock(library, path, false)) {
      return !another.tryLock();
    } catch (SqliteException e) {
      // The file is gone, and nobody can wait for it.
      return false;
    }
  }

  /** Not in WAL mode, where this lock also keeps a mapped -shm file from being deleted. */
  @Override
  public synchronized void releaseEarly() {
    if (!mapped && !header().isWal()) {
      released = true;
      file.unlock();
    }
  }

  @Override
  public synchronized void close() {
    if (mapped) {
      file.unmapWalIndex();
    }
    connection.close();
  }
}
