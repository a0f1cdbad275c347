package dev.porthole.database.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.porthole.database.change.ChangeRecord;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Version 1 of a stored change: a letter for its state, a line of JSON, and its engine's record of
 * the rows. Every later release must read it, so a change here needs a new version.
 */
final class RecordFormat {
  private static final int VERSION = 1;

  /** The time in microseconds, a digest of the database, and the id. Names sort by time. */
  private static final Pattern NAME =
      Pattern.compile("(\\d{16})-([0-9a-f]{8})-([0-9a-f]+)\\.change");

  private RecordFormat() {}

  static String name(ChangeRecord change) {
    long micros = ChronoUnit.MICROS.between(Instant.EPOCH, change.time());
    return micros + "-" + digest(change.database()) + "-" + change.id() + ".change";
  }

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  static Instant timeOf(String name) {
    return Instant.EPOCH.plus(Long.parseLong(name.substring(0, 16)), ChronoUnit.MICROS);
  }

  static String digestOf(String name) {
    return name.substring(17, 25);
  }

  static String idOf(String name) {
    return name.substring(26, name.indexOf('.'));
  }

  static String digest(String database) {
    return HexFormat.of().toHexDigits((int) checksum(database.getBytes(UTF_8)));
  }

  static byte letter(ChangeRecord.State state) {
    return switch (state) {
      case SAVING -> 'p';
      case SAVED -> 's';
      case UNDOING -> 'r';
      case UNDONE -> 'u';
    };
  }

  static byte[] header(ChangeRecord change, byte[] body) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", VERSION);
    json.put("database", change.database());
    json.put("sql", change.sql());
    json.put("rows", change.rows());
    json.put("tables", change.tables());
    json.put("irreversible", change.irreversible());
    json.put("identity", change.identity());
    json.put("crc32", checksum(body));
    return ((char) letter(change.state()) + JsonMapper.shared().writeValueAsString(json) + "\n")
        .getBytes(UTF_8);
  }

  /** The bytes up to the rows, with their line break. */
  static byte[] readHeader(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = 0; next != '\n'; line.write(next)) {
      next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
    }
    return line.toByteArray();
  }

  /** Throws if it is damaged, or a later release's. */
  static ChangeRecord parse(String name, byte[] header) throws IOException {
    try {
      JsonNode json = json(header);
      Optional<ChangeRecord.State> state =
          Stream.of(ChangeRecord.State.values())
              .filter(each -> letter(each) == header[0])
              .findFirst();
      if (state.isEmpty() || json.path("version").asInt() != VERSION) {
        throw new IOException("not a record of version " + VERSION);
      }
      return new ChangeRecord(
          idOf(name),
          timeOf(name),
          state.get(),
          json.required("database").asString(),
          json.required("sql").asString(),
          json.required("rows").asLong(),
          json.required("tables").valueStream().map(JsonNode::asString).toList(),
          json.required("irreversible").asString(),
          json.required("identity")
              .propertyStream()
              .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().asString())));
    } catch (JacksonException e) {
      throw new IOException(e);
    }
  }

  /** The rows of a record that {@link #parse} has accepted. */
  static byte[] readBody(InputStream in) throws IOException {
    long expected = json(readHeader(in)).path("crc32").asLong();
    byte[] body = in.readAllBytes();
    if (checksum(body) != expected) {
      throw new IOException("its checksum is wrong");
    }
    return body;
  }

  private static JsonNode json(byte[] header) {
    return JsonMapper.shared().readTree(header, 1, header.length - 1);
  }

  private static long checksum(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return crc.getValue();
  }
}
