package dev.porthole.database.history;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Where the history's records are kept, each as named bytes. */
interface RecordStore {
  /** The size of each record, by name. */
  Map<String, Long> sizes() throws IOException;

  /** Fails unless the whole record has been stored. */
  void create(String name, byte[] header, byte[] body) throws IOException;

  /** Fails as {@link #create} would for so many bytes, and keeps nothing. */
  void requireRoom(long bytes) throws IOException;

  InputStream open(String name) throws IOException;

  /** Sets a record's first byte, which no kill can leave half done, and cuts it to a length. */
  void update(String name, byte first, long maxLength) throws IOException;

  void delete(String name) throws IOException;
}
