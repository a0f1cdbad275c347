package dev.porthole.database.history;

import static java.util.stream.Collectors.toMap;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Records that end with the process. */
final class MemoryRecordStore implements RecordStore {
  private final Map<String, byte[]> records = new ConcurrentHashMap<>();

  @Override
  public Map<String, Long> sizes() {
    return records.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, entry -> (long) entry.getValue().length));
  }

  @Override
  public void create(String name, byte[] header, byte[] body) {
    records.put(
        name, ByteBuffer.allocate(header.length + body.length).put(header).put(body).array());
  }

  @Override
  public void requireRoom(long bytes) {}

  @Override
  public InputStream open(String name) throws IOException {
    return new ByteArrayInputStream(bytes(name));
  }

  @Override
  public void update(String name, byte first, long maxLength) throws IOException {
    byte[] bytes = bytes(name);
    bytes[0] = first;
    if (bytes.length > maxLength) {
      records.replace(name, Arrays.copyOf(bytes, (int) maxLength));
    }
  }

  @Override
  public void delete(String name) {
    records.remove(name);
  }

  private byte[] bytes(String name) throws NoSuchFileException {
    byte[] bytes = records.get(name);
    if (bytes == null) {
      throw new NoSuchFileException(name);
    }
    return bytes;
  }
}
