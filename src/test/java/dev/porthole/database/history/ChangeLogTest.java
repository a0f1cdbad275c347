package dev.porthole.database.history;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.render.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ChangeLogTest {
  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database("data/test.db", Harness.numbers(30));
  private final Path state = harness.folder().resolve("state");
  private final Path folder = state.resolve("porthole/undo-history");

  private Server serve(Object... options) {
    harness.variables().put("XDG_STATE_HOME", state.toString());
    return harness.serve(Stream.concat(Stream.of("--allow-writes"), Stream.of(options)).toArray());
  }

  private static String delete(Server server, int id) {
    return server
        .json("execute", "sql", "DELETE FROM t WHERE id = " + id)
        .get("change_id")
        .asString();
  }

  private Path recordOf(String id) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(path -> path.toString().contains(id)).findFirst().orElseThrow();
    }
  }

  @Test
  void recordsArePrivateAndLoseTheirRowsOnceUndone() throws IOException {
    Server server = serve("--db", file);
    String id = delete(server, 17);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(recordOf(id))))
        .isEqualTo("rw-------");
    assertThat(harness.fingerprint()).hasSize(2);
    assertThat(recordOf(id)).content(ISO_8859_1).contains("n17");
    server.ok("undo", "change_id", id);
    assertThat(recordOf(id)).content(ISO_8859_1).doesNotContain("n17");
  }

  @Test
  void nothingIsStoredWithNoHistoryOrForMemory() {
    Server server = serve("--db", file, "--no-history");
    String id = delete(server, 1);
    assertThat(serve("--db", file, "--no-history").error("undo", "change_id", id))
        .contains("while the server runs");
    server.ok("undo", "change_id", id);
    Server memory = serve("--db", ":memory:", "--allow-schema-changes");
    memory.ok("execute", "statements", List.of("CREATE TABLE t(id)", "INSERT INTO t VALUES (1)"));
    assertThat(delete(memory, 1)).isSubstringOf(memory.ok("list_changes"));
    assertThat(state).doesNotExist();
  }

  @Test
  void aChangeIsDeletedAfterSevenDays() throws IOException {
    Server server = serve("--db", file);
    List<String> ids = List.of(delete(server, 1), delete(server, 2));
    for (int i = 0; i < 2; i++) {
      Path record = recordOf(ids.get(i));
      long micros = Instant.now().minus(Duration.ofHours(169 - 2 * i)).toEpochMilli() * 1000;
      Files.move(record, folder.resolve(micros + record.getFileName().toString().substring(16)));
    }
    assertThat(server.error("undo", "change_id", ids.get(0)))
        .startsWith("Not found:")
        .contains("7 days");
    assertThat(folder.toFile().list()).hasSize(1);
    server.ok("undo", "change_id", ids.get(1));
  }

  @Test
  void theOldestGoFirstPastTheNumberOrTheSizeAndOtherFilesStay() throws IOException {
    Server server = serve("--db", file);
    List<String> ids = IntStream.range(10, 15).mapToObj(id -> delete(server, id)).toList();
    Path other = Files.writeString(folder.resolve("notes.txt"), "");
    FileRecordStore store = new FileRecordStore(folder);
    assertThat(new ChangeLog(store, 4, 1 << 20).prune()).hasSize(4);
    new ChangeLog(store, 4, Files.size(recordOf(ids.getLast())) * 5 / 2).prune();
    assertThat(store.sizes().keySet().stream().map(folder::resolve))
        .containsExactlyInAnyOrder(other, recordOf(ids.get(3)), recordOf(ids.get(4)));
  }

  @Test
  void aDamagedRecordIsRefusedAndTheOthersWork() throws IOException {
    Server server = serve("--db", file);
    List<String> ids =
        List.of(delete(server, 17), delete(server, 18), delete(server, 19), delete(server, 20));
    List<List<String>> edits =
        List.of(
            List.of("n17", "n71"), List.of("{", "["), List.of("\"version\":1", "\"version\":2"));
    for (int i = 0; i < edits.size(); i++) {
      Path record = recordOf(ids.get(i));
      Files.writeString(
          record,
          Files.readString(record, ISO_8859_1).replace(edits.get(i).get(0), edits.get(i).get(1)),
          ISO_8859_1);
      assertThat(server.error("undo", "change_id", ids.get(i))).contains("its record is damaged");
    }
    server.ok("undo", "change_id", ids.getLast());
  }

  @Test
  void aServerSeesOnlyTheChangesOfDatabasesThatItMayWrite() {
    String id = delete(serve("--db", file), 1);
    Path config =
        harness.file("porthole.toml", "[databases.test]\npath = 'data/test.db'\nread_only = true");
    for (Server server :
        List.of(
            serve("--db", ":memory:"),
            serve("--db", file, "--mask", "t.name"),
            serve("--config", config),
            serve("--db", ":memory:", "--allow-dir", state))) {
      assertThat(server.ok("list_changes")).doesNotContain(id);
      assertThat(server.error("undo", "change_id", id, "dry_run", true)).doesNotContain("n1");
    }
    assertThat(harness.serve("--db", file).error("list_changes")).contains("--allow-writes");
    Server byPath = serve("--db", ":memory:", "--allow-dir", file.getParent());
    assertThat(byPath.ok("list_changes")).contains(id, file.toString());
    byPath.ok("undo", "change_id", id);
  }

  @Test
  void theListIsPagedAndHasChangesThatCannotBeUndone() {
    Server server = serve("--db", file, "--allow-schema-changes");
    List<String> ids = IntStream.rangeClosed(1, 20).mapToObj(id -> delete(server, id)).toList();
    server.ok("execute", "sql", "ALTER TABLE t\n  ADD COLUMN more");
    assertThat(server.ok("list_changes"))
        .contains(
            "saved; no undo, as it changes the schema | ALTER TABLE t ADD COLUMN more |",
            "offset=20")
        .containsSubsequence(ids.get(19), ids.get(1))
        .doesNotContain(ids.get(0));
    assertThat(server.ok("list_changes", "offset", 20)).contains(ids.get(0));
    assertThat(server.error("undo", "change_id", ids.getLast()))
        .contains("name t and cannot be undone");
  }

  @Test
  void oneCommandUndoesAnothers() {
    Harness.Output written =
        harness.run(
            "call",
            "execute",
            "statements=[{\"sql\": \"DELETE FROM t\"}]",
            "--db",
            file,
            "--allow-writes");
    String id = Json.MAPPER.readTree(written.out()).get("change_id").asString();
    assertThat(harness.run("call", "undo", "change_id=" + id, "--db", file, "--allow-writes").out())
        .contains("\"total_rows\":30");
  }

  @Test
  void aServerWithNoHomeFolderStillWritesAndSaysHowLongUndoLasts() {
    Path home = harness.folder().resolve("missing");
    harness.variables().remove("XDG_STATE_HOME");
    harness.variables().put("HOME", home.toString());
    Server server = harness.serve("--db", file, "--allow-writes");

    assertThat(server.ok("execute", "sql", "DELETE FROM t", "dry_run", true))
        .contains("only while the server runs", "--history-dir");
    server.ok("undo", "change_id", delete(server, 1));
    assertThat(home).doesNotExist();
  }

  @Test
  void aFlagOverrulesTheFileOnWhereHistoryIsKept() {
    Path off = harness.file("off.toml", "no_history = true");
    Path named = harness.file("etc/named.toml", "history_dir = 'kept'");

    delete(serve("--db", file, "--config", off), 1);
    delete(serve("--db", file, "--config", named, "--no-history"), 2);
    assertThat(harness.fingerprint()).hasSize(3);
    String first = delete(serve("--db", file, "--config", named), 3);
    String second = delete(serve("--db", file, "--config", off, "--history-dir", "etc/kept"), 4);

    assertThat(serve("--db", file, "--config", named).ok("list_changes")).contains(first, second);
    assertThat(state).doesNotExist();
  }

  @Test
  void theSelfCheckFailsOnAHistoryThatCannotBeWritten() {
    Harness.Output check =
        harness.run("--check", "--db", file, "--allow-writes", "--history-dir", file);
    assertThat(check.exit()).isOne();
    assertThat(check.out()).contains("Writes would be refused: the undo history in");
  }
}
