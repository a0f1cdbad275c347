package dev.porthole.database.history;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.postgres.PostgresFixture;
import dev.porthole.render.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The samples were stored by the release that introduced their version. Never write them again. */
class StoredFormatTest {
  private static final String SCHEMA =
      """
      CREATE TABLE parent(id INTEGER PRIMARY KEY%s, name TEXT, price DOUBLE PRECISION, twice INTEGER GENERATED ALWAYS AS (id * 2) STORED);
      CREATE TABLE child(id INTEGER PRIMARY KEY, parent INTEGER REFERENCES parent);
      INSERT INTO parent VALUES (1, 'Çelik "a"', 0.1), (2, NULL, NULL), (3, '', 3);
      INSERT INTO child VALUES (1, 1), (2, 3);
      """;
  private static final List<String> CHANGE =
      List.of(
          "INSERT INTO parent VALUES (9, 'new', 9)",
          "UPDATE child SET parent = 9 WHERE id = 1",
          "DELETE FROM parent WHERE id < 3");

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  @Test
  void version1OfSqliteIsUndone() throws IOException {
    // With a row that refers to nothing, and one that comes to refer to the new row.
    String loose = "INSERT INTO child VALUES (3, 9), (4, 404)";
    undo(
        "sqlite-1.change",
        harness.database(SCHEMA.formatted(" AUTOINCREMENT") + loose),
        "DELETE FROM child WHERE id = 4");
  }

  @Test
  void version1OfPostgresIsUndone() throws IOException {
    undo("postgres-1.change", postgres.database(SCHEMA.formatted("")), "SELECT 1");
  }

  private void undo(String sample, Object target, String lastStep) throws IOException {
    Server server =
        harness.serve("--db", target, "--allow-writes", "--history-dir", harness.folder());
    Supplier<String> contents =
        () ->
            server.rows("SELECT * FROM parent ORDER BY 1")
                + server.rows("SELECT * FROM child ORDER BY 1");
    String before = contents.get();
    List<String> script = Stream.concat(CHANGE.stream(), Stream.of(lastStep)).toList();
    String id = server.json("execute", "statements", script).get("change_id").asString();

    // Only where the database is and how it is known again differ from one run to the next.
    Path file = harness.folder().resolve("undo-history").toFile().listFiles()[0].toPath();

    JsonNode today = header(Files.readString(file, ISO_8859_1));
    String stored;
    try (InputStream in = getClass().getResourceAsStream(sample)) {
      stored = new String(in.readAllBytes(), ISO_8859_1);
    }
    ObjectNode header = (ObjectNode) header(stored);
    header.set("database", today.get("database"));
    ObjectNode identity = (ObjectNode) header.get("identity");
    List.copyOf(identity.propertyNames())
        .forEach(key -> identity.set(key, today.get("identity").get(key)));
    Files.writeString(
        file,
        stored.charAt(0) + header.toString() + stored.substring(stored.indexOf('\n')),
        ISO_8859_1);

    assertThat(server.ok("list_changes")).contains(id, "| saved | INSERT INTO parent");
    server.ok("undo", "change_id", id);
    assertThat(contents.get()).isEqualTo(before);
  }

  private static JsonNode header(String record) {
    return Json.MAPPER.readTree(record.substring(1, record.indexOf('\n')));
  }
}
