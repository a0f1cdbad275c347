package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** REPLACE deletes rows without firing a trigger. */
class ReplaceTest {
  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database("CREATE TABLE other(a)");
  private final Server server = harness.serve("--db", file, "--allow-writes", "--timeout", 300);

  /** Counts every row, and then either undoes exactly or has said that it cannot. */
  private boolean undoes(String script, String sql, int total) {
    Harness.direct(file, script);
    List<String> before = Contents.of(file);
    JsonNode result = server.json("execute", "sql", sql);
    assertThat(result.get("total_rows").asInt()).isEqualTo(total);
    if (!result.has("change_id")) {
      assertThat(result.get("notes").toString()).contains("cannot be undone");
      return false;
    }
    server.ok("undo", "change_id", result.get("change_id").asString());
    assertThat(Contents.of(file)).isEqualTo(before);
    return true;
  }

  @Test
  void aRowInTheWayOfADefaultIsCounted() {
    assertThat(
            undoes(
                "CREATE TABLE t(a TEXT NOT NULL DEFAULT 'x' UNIQUE, b); INSERT INTO t VALUES ('x',"
                    + " 1)",
                "REPLACE INTO t VALUES (NULL, 2)",
                2))
        .isFalse();
  }

  @Test
  void aRowInTheWayOfARandomRowidIsNeverLostByUndo() {
    undoes(Harness.numbers(300), "REPLACE INTO t(rowid) VALUES (151 + random() % 150)", 2);
  }

  @Test
  void aRowThatABeforeTriggerPutsInTheWayIsCounted() {
    assertThat(
            undoes(
                """
                CREATE TABLE t(a, b, UNIQUE (a, b)); INSERT INTO t VALUES (1, 1), (2, 2);
                CREATE TRIGGER x BEFORE UPDATE OF a ON t BEGIN UPDATE t SET b = 2 WHERE rowid = old.rowid; END
                """,
                "UPDATE OR REPLACE t SET a = 2 WHERE a = 1",
                3))
        .isFalse();
  }

  @Test
  void aRowThatABeforeTriggerAddsAndReplaceRemovesIsUndone() {
    assertThat(
            undoes(
                """
                CREATE TABLE t(id INTEGER PRIMARY KEY, v);
                CREATE TRIGGER x INSERT ON t BEGIN INSERT INTO t VALUES (new.id, 'inner'); END
                """,
                "REPLACE INTO t VALUES (1, 'outer')",
                3))
        .isTrue();
  }

  @Test
  void oneRowCanReplaceAsManyAsThereAreUniqueKeys() {
    String script =
        IntStream.range(0, 30)
                .mapToObj(i -> "c" + i + " UNIQUE")
                .collect(joining(", ", "CREATE TABLE t(", ");"))
            + IntStream.range(0, 30)
                .mapToObj(i -> "INSERT INTO t(c" + i + ") VALUES (1);")
                .collect(joining());
    assertThat(undoes(script, "REPLACE INTO t VALUES (1" + ", 1".repeat(29) + ")", 31)).isTrue();
  }

  @Test
  void theOldRowIsShownFirstAndEachRowOnce() {
    Harness.direct(
        file, "CREATE TABLE t(id INTEGER PRIMARY KEY, v); INSERT INTO t VALUES (1, 'a')");
    assertThat(
            server
                .json("execute", "sql", "REPLACE INTO t VALUES (1, 'b'), (1, 'c')")
                .get("changes")
                .toString())
        .isEqualTo(
            """
            [{"table":"t","op":"delete","before":{"id":1,"v":"a"},"after":null},\
            {"table":"t","op":"insert","before":null,"after":{"id":1,"v":"c"}}]\
            """);
  }

  @Test
  void aReplacedRowThatTakesItsSuccessorWithItIsUndone() {
    assertThat(
            undoes(
                "CREATE TABLE t(id INTEGER PRIMARY KEY, a UNIQUE, up REFERENCES t ON DELETE"
                    + " CASCADE); INSERT INTO t VALUES (1, 1, NULL), (2, 2, 1)",
                "UPDATE OR REPLACE t SET a = 1 WHERE id = 2",
                2))
        .isTrue();
  }
}
