package dev.porthole.database.history;

import dev.porthole.database.Failure;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.text.Wording;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The latest changes to all databases, bounded by age, number and size. The oldest go first. */
public final class ChangeLog {
  /** The most memory that the recorded rows of one change may take. */
  public static final long MAX_CHANGE_BYTES = 64L << 20;

  /** What the objects around a recorded row take. */
  public static final int BYTES_PER_ROW = 160;

  public static final String TOO_LARGE =
      "its rows take more than the " + (MAX_CHANGE_BYTES >> 20) + " MB kept for undo";

  private static final Duration MAX_AGE = Duration.ofDays(7);

  private final RecordStore store;
  private final int maxChanges;
  private final long maxBytes;
  private final String lifetime;
  private final List<String> notes;

  ChangeLog(RecordStore store, int maxChanges, long maxBytes) {
    this(store, maxChanges, maxBytes, "for " + MAX_AGE.toDays() + " days", List.of());
  }

  private ChangeLog(
      RecordStore store, int maxChanges, long maxBytes, String lifetime, List<String> notes) {
    this.notes = notes;
    this.store = store;
    this.maxChanges = maxChanges;
    this.maxBytes = maxBytes;
    this.lifetime = lifetime;
  }

  public static ChangeLog inMemory() {
    return inMemory(List.of());
  }

  /** With notes for every change that it can undo. */
  public static ChangeLog inMemory(List<String> notes) {
    return new ChangeLog(
        new MemoryRecordStore(), 100, MAX_CHANGE_BYTES, "while the server runs", notes);
  }

  /** Touches no file until it is used. */
  public static ChangeLog in(Path folder) {
    return new ChangeLog(new FileRecordStore(folder.resolve("undo-history")), 5000, 512L << 20);
  }

  /** The share of one database, given as {@link ChangeRecord#database} has it. */
  public DatabaseHistory of(String database) {
    return new DatabaseHistory(this, database);
  }

  /** Every database that has a change here. */
  public List<String> databases() {
    Map<String, String> byDigest = new LinkedHashMap<>();
    for (String name : prune()) {
      if (!byDigest.containsKey(RecordFormat.digestOf(name))) {
        read(name)
            .ifPresent(change -> byDigest.put(RecordFormat.digestOf(name), change.database()));
      }
    }
    return List.copyOf(byDigest.values());
  }

  /** Newest first. Only the records whose names are wanted are opened. */
  List<ChangeRecord> changes(String database, Predicate<String> wanted) {
    return names(database)
        .filter(wanted)
        .flatMap(name -> read(name).stream())
        .filter(change -> change.database().equals(database))
        .toList();
  }

  Stream<String> names(String database) {
    String digest = RecordFormat.digest(database);
    return prune().stream().filter(name -> RecordFormat.digestOf(name).equals(digest));
  }

  /** Why no record of this size could be stored, if so. */
  public Optional<String> obstacle(long bytes) {
    try {
      store.requireRoom(bytes);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(problem("written", e));
    }
  }

  /** Deletes what is past a bound, and gives the names of the rest, newest first. */
  List<String> prune() {
    Instant oldest = Instant.now().minus(MAX_AGE);
    List<String> kept = new ArrayList<>();
    long bytes = 0;
    try {
      for (Map.Entry<String, Long> file : new TreeMap<>(store.sizes()).reversed().entrySet()) {
        String name = file.getKey();
        if (RecordFormat.isName(name)) {
          bytes += file.getValue();
          if (kept.size() < maxChanges
              && bytes <= maxBytes
              && RecordFormat.timeOf(name).isAfter(oldest)) {
            kept.add(name);
          } else {
            store.delete(name);
          }
        }
      }
    } catch (IOException e) {
      throw Failure.unavailable(problem("read", e));
    }
    return kept;
  }

  /** Empty for a record that is gone, damaged, or still being written. */
  private Optional<ChangeRecord> read(String name) {
    try (InputStream in = open(name)) {
      return Optional.of(RecordFormat.parse(name, RecordFormat.readHeader(in)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  byte[] body(ChangeRecord change) throws IOException {
    try (InputStream in = open(RecordFormat.name(change))) {
      return RecordFormat.readBody(in);
    }
  }

  private InputStream open(String name) throws IOException {
    return new BufferedInputStream(store.open(name), 1024);
  }

  void create(ChangeRecord change, byte[] body) throws IOException {
    store.create(RecordFormat.name(change), RecordFormat.header(change, body), body);
  }

  /** A change that is undone loses its rows, which nothing needs any more. */
  void setState(ChangeRecord change, ChangeRecord.State state) throws IOException {
    String name = RecordFormat.name(change);
    long length = Long.MAX_VALUE;
    if (state == ChangeRecord.State.UNDONE) {
      try (InputStream in = open(name)) {
        length = RecordFormat.readHeader(in).length;
      }
    }
    store.update(name, RecordFormat.letter(state), length);
  }

  void delete(ChangeRecord change) throws IOException {
    store.delete(RecordFormat.name(change));
  }

  List<String> notes() {
    return notes;
  }

  /** How long a change is kept, as the end of a sentence. */
  String bounds() {
    return "%s, if it is among the latest %s (%s MB)"
        .formatted(lifetime, Wording.count(maxChanges), maxBytes >> 20);
  }

  String problem(String verb, IOException error) {
    String reason =
        switch (error) {
          case AccessDeniedException _ -> "Permission denied";
          case FileAlreadyExistsException _ -> "Not a directory";
          case NoSuchFileException _ -> "No such file or directory";
          case FileSystemException other -> other.getReason();
          default -> error.getMessage();
        };
    return "the undo history in %s cannot be %s (%s).".formatted(store, verb, reason)
        + " The owner can mend that, or start Porthole with another --history-dir or --no-history.";
  }
}
