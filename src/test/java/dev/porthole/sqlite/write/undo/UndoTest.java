package dev.porthole.sqlite.write.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UndoTest {
  private static final String FAMILY =
      """
      CREATE TABLE parent(id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE ON CONFLICT REPLACE);
      CREATE TABLE child(id INTEGER PRIMARY KEY, parent REFERENCES parent ON DELETE CASCADE);
      INSERT INTO parent VALUES (1, 'a'), (2, 'b');
      INSERT INTO child VALUES (1, 1), (2, 404);
      """;

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(FAMILY);
  private Server server =
      harness.serve("--db", file, "--allow-writes", "--timeout", 300, "--confirm-above", 1_000_000);

  private String write(String sql) {
    return server.json("execute", "sql", sql).get("change_id").asString();
  }

  private void assertUndone(String sql) {
    List<String> before = Contents.of(file);
    String change = write(sql);
    assertThat(Contents.of(file)).as(sql).isNotEqualTo(before);
    server.ok("undo", "change_id", change);
    assertThat(Contents.of(file)).as(sql).isEqualTo(before);
  }

  @Test
  void awkwardNamesAndValuesComeBackByteForByte() {
    Harness.direct(file, Harness.AWKWARD);
    assertUndone("DELETE FROM \"select\"");
    assertUndone("UPDATE \"[a]/b; --\" SET rowid = 'y', \"%\" = 1");
    assertUndone("REPLACE INTO \"Bob's\" VALUES ('k', 9007199254740993, -0.0)");
    assertUndone("INSERT INTO sqliteusers VALUES ('a' || char(0) || 'b')");
  }

  @Test
  void aRowOlderThanItsColumnOrItsCheckComesBack() {
    Harness.direct(
        file,
        "ALTER TABLE child ADD n REAL DEFAULT 7; CREATE TABLE t(a CHECK (a > 0)); PRAGMA"
            + " ignore_check_constraints = ON; INSERT INTO t VALUES (-1)");
    assertUndone("DELETE FROM child");
    assertUndone("UPDATE t SET a = 1");
  }

  @Test
  void mendingOrphansCanBeUndone() {
    assertUndone("DELETE FROM child WHERE parent = 404");
    assertUndone("UPDATE child SET parent = 2 WHERE parent = 404");
    assertUndone("INSERT INTO parent VALUES (404, 'found')");
    assertUndone("REPLACE INTO parent VALUES (404, 'found'), (404, 'again')");
  }

  @Test
  void rowsThatSwappedUniqueValuesComeBack() {
    Harness.direct(
        file,
        """
        CREATE TABLE seats(n UNIQUE); INSERT INTO seats VALUES (1), (2); CREATE TABLE swaps(a);
        CREATE TRIGGER swap AFTER INSERT ON swaps BEGIN UPDATE seats SET n = -n; UPDATE seats SET n = 3 + n; END
        """);
    assertUndone("INSERT INTO swaps VALUES (1)");
  }

  @Test
  void aRowThatTakesAnothersKeyAndRefersToItselfComesBack() {
    Harness.direct(
        file,
        "CREATE TABLE tree(id INTEGER PRIMARY KEY, up REFERENCES tree ON UPDATE CASCADE); INSERT"
            + " INTO tree VALUES (1, 1), (2, 1)");
    assertUndone("UPDATE OR REPLACE tree SET id = 2 WHERE id = 1");
  }

  @Test
  void aTableCalledNewDoesNotConfuseReplace() {
    Harness.direct(file, "CREATE TABLE new(a UNIQUE, b); INSERT INTO new VALUES (1, 1), (2, 2)");
    assertUndone("REPLACE INTO new VALUES (2, 3)");
    assertUndone("UPDATE OR REPLACE new SET a = 1 WHERE a = 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          UPDATE parent SET name = upper(name) | UPDATE parent SET name = 'z' WHERE id = 2 | row of parent with id 2 was changed
          UPDATE parent SET name = 'z' WHERE id = 2 | DELETE FROM parent WHERE id = 2 | was deleted
          DELETE FROM parent WHERE id = 2 | INSERT INTO parent VALUES (2, 'z') | was added
          DELETE FROM parent WHERE id = 2 | INSERT INTO parent VALUES (3, 'b') | UNIQUE
          UPDATE parent SET name = 'z' WHERE id = 2 | INSERT INTO parent VALUES (3, 'b') | UNIQUE
          INSERT INTO parent VALUES (7, 'g') | INSERT INTO child VALUES (9, 7) | rows of child now refer
          INSERT INTO parent VALUES (404, 'g') | INSERT INTO child VALUES (9, 404) | rows of child now refer
          INSERT INTO parent VALUES (7, 'g') | CREATE TABLE t(p REFERENCES parent); INSERT INTO t VALUES ('7') | rows of t now refer
          DELETE FROM child WHERE id = 1 | DELETE FROM parent WHERE id = 1 | has since gone
          DELETE FROM child WHERE id = 1 | DROP TABLE parent | has since gone
          DELETE FROM child | ALTER TABLE child ADD more | definition
          DELETE FROM child | DROP TABLE child | definition
          """)
  void aLaterChangeInTheWayIsNeverOverwritten(String change, String later, String reason) {
    String id = write(change);
    Harness.direct(file, later);
    List<String> before = Contents.of(file);
    assertThat(server.error("undo", "change_id", id)).startsWith("Blocked:").contains(reason);
    assertThat(Contents.of(file)).isEqualTo(before);
  }

  @Test
  void aRefusedUndoWorksOnceTheWayIsClearAndThenNoMore() {
    String first = write("UPDATE parent SET name = 'x' WHERE id = 1");
    String second = write("UPDATE parent SET name = 'y' WHERE id = 1");
    server.error("undo", "change_id", first);
    server.ok("undo", "change_id", second);
    server.ok("undo", "change_id", first);
    assertThat(server.error("undo", "change_id", first)).startsWith("Not found:");
  }

  @Test
  void anUnrelatedLaterChangeStaysAndSoDoesItsCounter() {
    String first = write("INSERT INTO parent(name) VALUES ('c')");
    write("INSERT INTO parent(name) VALUES ('d')");
    write("DELETE FROM parent WHERE name = 'd'");
    server.ok("undo", "change_id", first);
    write("INSERT INTO parent(name) VALUES ('e')");
    assertThat(server.rows("SELECT id FROM parent ORDER BY id")).isEqualTo("[[1],[2],[5]]");
  }

  @Test
  void anIdFindsItsOwnDatabaseAndNoOther() {
    server.ok(
        "create_table",
        "database",
        ":memory:",
        "table_name",
        "t",
        "columns",
        List.of(Map.of("name", "a", "type", "TEXT")));
    String id =
        server
            .json("insert_record", "database", ":memory:", "table_name", "t", "data", Map.of())
            .get("change_id")
            .asString();
    assertThat(server.error("undo", "change_id", id, "database", "test")).startsWith("Not found:");
    server.ok("undo", "change_id", id);
    assertThat(server.rows("SELECT count(*) FROM t", "database", ":memory:")).isEqualTo("[[0]]");
  }

  @Test
  void inMemoryOnlyTheLatestHundredChangesAreKept() {
    server = harness.serve("--db", file, "--allow-writes", "--no-history", "--no-hints");
    List<String> ids =
        Stream.generate(() -> write("DELETE FROM child WHERE false")).limit(101).toList();
    assertThat(server.error("undo", "change_id", ids.getFirst()))
        .startsWith("Not found:")
        .contains(ids.getLast());
    server.ok("undo", "change_id", ids.get(1));
  }

  @Test
  void theHistoryIsBoundedInBytesAndAPreviewSaysWhatIsTooLarge() {
    server = harness.serve("--db", file, "--allow-writes", "--no-history", "--timeout", 300);
    Harness.direct(file, "CREATE TABLE big(b)");
    String insert = "INSERT INTO big VALUES (zeroblob(34000000))";
    String first = write(insert);
    write(insert);
    assertThat(server.error("undo", "change_id", first)).startsWith("Not found:");
    assertThat(server.ok("execute", "sql", "DELETE FROM big", "dry_run", true))
        .contains("\"total_rows\":2", "cannot be undone", "64 MB");
  }
}
