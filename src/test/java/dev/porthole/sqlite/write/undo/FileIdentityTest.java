package dev.porthole.sqlite.write.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sqlite.ffi.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A restored or different database is never undone into, and a busy one still is. */
class FileIdentityTest {
  private static final String NEW_ROW = "INSERT INTO t VALUES (100, 'new')";
  private static final String DELETE = "DELETE FROM t WHERE id = 100";

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.folder().resolve("test.db");
  private final Path backup = harness.folder().resolve("backup.db");
  private final Server server = harness.serve("--db", file, "--allow-writes");

  private void create(String journalMode) throws IOException {
    harness.database("PRAGMA journal_mode = " + journalMode + ";" + Harness.numbers(20));
    Files.copy(file, backup);
    Harness.direct(file, NEW_ROW);
  }

  private String write(String sql) {
    return server.json("execute", "sql", sql).get("change_id").asString();
  }

  private void assertRefused(String id, String reason) {
    List<String> before = Contents.of(file);
    assertThat(server.error("undo", "change_id", id)).startsWith("Blocked:").contains(reason);
    assertThat(Contents.of(file)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE", "WAL"})
  void anOlderBackupIsRefusedEvenOnceItHasBeenWrittenAgain(String mode) throws IOException {
    create(mode);
    String id = write(DELETE);
    Files.write(file, Files.readAllBytes(backup));
    assertRefused(id, "older backup");
    List<String> later =
        IntStream.range(0, 4)
            .mapToObj(i -> write("INSERT INTO t VALUES (20" + i + ", 'x')"))
            .toList();
    assertRefused(id, "older backup");
    server.ok("undo", "change_id", later.getFirst());
  }

  @Test
  void aCopyThatIsMovedIntoPlaceIsRefused() throws IOException {
    create("DELETE");
    String id = write(DELETE);
    Files.copy(file, backup, StandardCopyOption.REPLACE_EXISTING);
    Files.move(backup, file, StandardCopyOption.REPLACE_EXISTING);
    assertRefused(id, "replaced");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE", "WAL"})
  void aRestoreThroughSqliteIsRefused(String mode) throws IOException {
    create(mode);
    String id = write(DELETE);
    try (Connection target = Harness.connect(file);
        Connection source = Harness.connect(backup)) {
      target.copyFrom(source, "main");
    }
    assertRefused(id, "rewritten");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE", "WAL"})
  void aBusierDatabaseOfTheSameSchemaIsRefused(String mode) throws IOException {
    create(mode);
    String id = write(DELETE);
    Harness.direct(backup, "UPDATE t SET name = name || 'x';".repeat(5));
    for (int i = 0; i < 5; i++) {
      Harness.direct(backup, "PRAGMA user_version = 0");
    }
    Files.write(file, Files.readAllBytes(backup));
    assertRefused(id, "another database");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE", "WAL"})
  void anApplicationsWritesCheckpointsAndMigrationsLeaveUndoAlone(String mode) throws IOException {
    create(mode);
    List<String> ids = new ArrayList<>();
    try (Connection application = Harness.connect(file)) {
      for (String sql :
          List.of(
              "INSERT INTO t VALUES (101, zeroblob(50000))",
              "PRAGMA wal_checkpoint(RESTART)",
              "UPDATE t SET name = 'edited' WHERE id = 1",
              "CREATE TABLE u(a)",
              "PRAGMA wal_checkpoint(TRUNCATE)",
              "DELETE FROM t WHERE id = 101")) {
        ids.add(write("DELETE FROM t WHERE id = " + (8 + ids.size())));
        Harness.direct(application, sql);
      }
      server.ok("undo", "change_id", ids.removeFirst());
    }
    ids.forEach(id -> server.ok("undo", "change_id", id));
    assertThat(server.rows("SELECT count(*) FROM t")).isEqualTo("[[21]]");
  }

  @Test
  void afterVacuumAChangeWhoseRowsAreThereIsStillUndone() throws IOException {
    create("DELETE");
    String id = write("UPDATE t SET name = 'x' WHERE id = 100");
    Harness.direct(file, "VACUUM");
    server.ok("undo", "change_id", id);
    assertThat(server.rows("SELECT name FROM t WHERE id = 100")).isEqualTo("[[\"new\"]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "VACUUM",
        "CREATE VIEW v AS SELECT 1; DROP VIEW v",
        "UPDATE t SET seen = seen + 1",
        "DELETE FROM t WHERE id < 5; VACUUM"
      })
  void ordinaryUpkeepLeavesTheUndoOfADeleteAlone(String upkeep) {
    harness.database(Harness.numbers(20) + "ALTER TABLE t ADD seen; UPDATE t SET seen = id");
    String id = write("DELETE FROM t WHERE id = 10");
    Harness.direct(file, upkeep);
    server.ok("undo", "change_id", id);
    assertThat(server.rows("SELECT name FROM t WHERE id = 10")).isEqualTo("[[\"n10\"]]");
  }

  @Test
  void anEmptiedTableComesBackAfterVacuumIfTheOthersAreAsTheyWere() {
    harness.database(Harness.numbers(20) + "CREATE TABLE u AS SELECT * FROM t");
    String id = write("DELETE FROM t");
    Harness.direct(file, "VACUUM");
    assertThat(server.ok("undo", "change_id", id)).contains("\"total_rows\":20");
  }

  @Test
  void portholesOwnLaterChangesAreNoSignOfAnotherDatabase() throws IOException {
    create("DELETE");
    String id = write(DELETE);
    write("UPDATE t SET name = 'done'");
    assertThat(server.ok("undo", "change_id", id)).contains("\"name\":\"new\"");
  }

  @Test
  void aTableThatAnotherDatabaseSharesDoesNotVouchForIt() throws IOException {
    harness.database(Harness.numbers(20) + "CREATE TABLE migrations AS SELECT * FROM t");
    Files.copy(file, backup);
    String id = write("DELETE FROM t WHERE id = 10");
    Harness.direct(
        backup, "DELETE FROM t WHERE id = 10;" + "UPDATE t SET name = name || 'x';".repeat(5));
    Files.write(file, Files.readAllBytes(backup));
    assertRefused(id, "another database");
  }

  @Test
  void aChangeWhoseRowsAreThereIsUndoneThoughEveryOtherRowHasChanged() throws IOException {
    create("WAL");
    String id = write("UPDATE t SET name = 'x' WHERE id = 100");
    Harness.direct(file, "UPDATE t SET name = NULL WHERE id <> 100");
    assertThat(server.ok("undo", "change_id", id)).contains("\"name\":\"new\"");
  }
}
