package dev.porthole.database.history;

import static java.util.stream.Collectors.toMap;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Records as files that only their owner can read. A file has one writer at a time, the holder of
 * its database's locks, so processes share the folder with no lock of its own.
 */
record FileRecordStore(Path folder) implements RecordStore {
  private static final boolean POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
  private static final Set<PosixFilePermission> PRIVATE_FOLDER =
      PosixFilePermissions.fromString("rwx------");
  private static final Set<PosixFilePermission> PRIVATE_FILE =
      PosixFilePermissions.fromString("rw-------");

  @Override
  public Map<String, Long> sizes() throws IOException {
    if (!Files.isDirectory(folder)) {
      return Map.of();
    }
    requirePrivate();
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(Path::toFile).collect(toMap(File::getName, File::length, (one, _) -> one));
    }
  }

  @Override
  public void create(String name, byte[] header, byte[] body) throws IOException {
    Files.createDirectories(folder, attributes(PRIVATE_FOLDER));
    requirePrivate();
    Path file = Files.createFile(folder.resolve(name), attributes(PRIVATE_FILE));
    try (FileOutputStream out = new FileOutputStream(file.toFile())) {
      out.write(header);
      out.write(body);
      // Some file systems report a full disk only now.
      out.getFD().sync();
    } catch (IOException e) {
      delete(name);
      throw e;
    }
  }

  @Override
  public void requireRoom(long bytes) throws IOException {
    String probe = UUID.randomUUID() + ".tmp";
    create(probe, new byte[1], new byte[0]);
    delete(probe);
    if (folder.toFile().getUsableSpace() < bytes) {
      throw new IOException("No space left on device");
    }
  }

  /** Another user could read a record, or plant one. Only the owner can change a folder's mode. */
  private void requirePrivate() throws IOException {
    if (POSIX && !Files.getPosixFilePermissions(folder).equals(PRIVATE_FOLDER)) {
      Files.setPosixFilePermissions(folder, PRIVATE_FOLDER);
    }
  }

  private static FileAttribute<?>[] attributes(Set<PosixFilePermission> permissions) {
    return POSIX
        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions)}
        : new FileAttribute<?>[0];
  }

  @Override
  public InputStream open(String name) throws IOException {
    return Files.newInputStream(folder.resolve(name));
  }

  @Override
  public void update(String name, byte first, long maxLength) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve(name), StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.wrap(new byte[] {first}));
      file.truncate(maxLength);
    }
  }

  @Override
  public void delete(String name) throws IOException {
    Files.deleteIfExists(folder.resolve(name));
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
