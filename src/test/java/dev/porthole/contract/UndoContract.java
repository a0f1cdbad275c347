package dev.porthole.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.Server;
import dev.porthole.database.Engine;
import dev.porthole.render.Json;
import dev.porthole.tools.Runner;
import dev.porthole.tools.call.Answer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Undo outlasts the server, and is exact or refused. */
interface UndoContract extends EngineFixture {
  private Supplier<Server> restarting(String script) {
    assumeTrue(has(Engine.Capability.UNDO));
    String target = database(script);
    return () ->
        harness().serve("--db", "shop=" + target, "--allow-writes", "--no-hints", "--timeout", 60);
  }

  private static String write(Server server, String sql) {
    return server.json("execute", "sql", sql).get("change_id").asString();
  }

  private static List<String> contents(Server server, String... tables) {
    return Stream.of(tables)
        .map(table -> server.rows("SELECT * FROM " + table + " ORDER BY 1, 2", "limit", 1000))
        .toList();
  }

  @Test
  default void aScriptIsListedPreviewedAndUndoneByAnotherServer() {
    Supplier<Server> start = restarting(shop());
    Server first = start.get();
    List<String> before = contents(first, "customers", "orders");
    String id =
        first.json("execute", "statements", ScriptContract.MERGE).get("change_id").asString();
    List<String> after = contents(first, "customers", "orders");

    Server second = start.get();
    assertThat(second.ok("list_changes"))
        .contains("| " + id + " |", "| shop | 3 | saved | UPDATE orders SET");
    assertThat(second.ok("undo", "change_id", id, "dry_run", true))
        .startsWith("{\"saved\":false,\"affected_rows\":3,")
        .contains(
            "\"op\":\"insert\",\"before\":null,\"after\":{\"id\":1,\"name\":\"Ana\",\"country\":\"PT\"}");
    assertThat(contents(second, "customers", "orders")).isEqualTo(after);
    second.ok("undo", "change_id", id);
    assertThat(contents(second, "customers", "orders")).isEqualTo(before);
    assertThat(first.ok("list_changes")).contains("| undone |");
    assertThat(first.error("undo", "change_id", id))
        .startsWith("Not found:")
        .contains("already undone");
  }

  @Test
  default void aRefusalNamesTheChangeInTheWayAndNoOther() {
    Server server = restarting(shop()).get();
    for (List<String> pair :
        List.of(
            List.of(
                "UPDATE orders SET status = 'a' WHERE id = 1",
                "UPDATE orders SET total = 1 WHERE id = 1"),
            List.of("DELETE FROM orders WHERE id = 1", "INSERT INTO orders(id) VALUES (1)"),
            List.of(
                "INSERT INTO customers VALUES (7, 'Di', NULL)",
                "INSERT INTO orders(id, customer_id) VALUES (7, 7)"),
            List.of("DELETE FROM orders WHERE id = 3", "DELETE FROM customers WHERE id = 2"),
            List.of(
                "UPDATE customers SET name = 'C' WHERE id = 3",
                "INSERT INTO customers VALUES (7, 'Çelik', NULL)"))) {
      String first = write(server, pair.get(0));
      String second = write(server, pair.get(1));
      List<String> before = contents(server, "customers", "orders");
      assertThat(server.error("undo", "change_id", first))
          .as(pair.toString())
          .startsWith("Blocked:")
          .contains("first: " + second + ".");
      assertThat(contents(server, "customers", "orders")).isEqualTo(before);
      server.ok("undo", "change_id", second);
      server.ok("undo", "change_id", first);
    }
    String id = write(server, "UPDATE orders SET status = 'a' WHERE id = 1");
    String other = write(server, "UPDATE orders SET status = 'a' WHERE id = 2");
    direct("UPDATE orders SET status = 'b' WHERE id = 1");
    assertThat(server.error("undo", "change_id", id))
        .contains("orders with id 1", "another program")
        .doesNotContain(other);
  }

  @Test
  default void ofSeveralServersThatUndoAtOnceOneSucceeds() {
    Supplier<Server> start = restarting(shop());
    List<Server> servers = Stream.generate(start).limit(4).toList();
    String id = write(servers.getFirst(), "DELETE FROM orders");
    List<Runner.Running> calls =
        servers.stream().map(server -> server.start("undo", "change_id", id)).toList();
    assertThat(calls.stream().map(call -> call.answer().join().text()))
        .satisfiesOnlyOnce(text -> assertThat(text).startsWith("{\"saved\":true"))
        .filteredOn(text -> !text.startsWith("{"))
        .allMatch(text -> text.startsWith("Not found:") || text.startsWith("Blocked:"));
    assertThat(servers.getFirst().rows("SELECT count(*) FROM orders")).isEqualTo("[[3]]");
    assertThat(servers.getFirst().ok("list_changes")).contains("| undone |");
  }

  @Test
  default void aHistoryThatCannotBeWrittenIsSaidBeforeTheWrite() {
    assumeTrue(has(Engine.Capability.UNDO));
    Server server = serve(shop(), "--allow-writes", "--history-dir", harness().file("a file", ""));
    assertThat(server.ok("execute", "sql", "DELETE FROM orders", "dry_run", true))
        .contains("This cannot be saved", "--no-history");
    assertThat(server.error("execute", "sql", "DELETE FROM orders"))
        .startsWith("Unavailable: the undo history in")
        .endsWith("Nothing was saved.");
    assertThat(server.rows("SELECT count(*) FROM orders")).isEqualTo("[[3]]");
  }

  /** Seeded. Each change is one statement or a script, and the server restarts at random. */
  @Test
  default void randomHistoriesUnwindAcrossRestarts() {
    Supplier<Server> start =
        restarting(
            """
            CREATE TABLE parent(id INTEGER PRIMARY KEY, a TEXT UNIQUE, b DOUBLE PRECISION);
            CREATE TABLE child(id INTEGER, a TEXT, b INTEGER REFERENCES parent, PRIMARY KEY (id, a));
            INSERT INTO parent VALUES (1, 'a', 0.1), (2, 'b', NULL), (3, NULL, 3);
            INSERT INTO child VALUES (1, 'a', 1), (2, '', 1), (3, 'b', NULL);
            """);
    Random random = new Random(20261229);
    Server server = start.get();
    record Saved(List<String> sql, String id, List<String> before) {}
    Deque<Saved> history = new ArrayDeque<>();
    List<String> contents = contents(server, "parent", "child");
    for (int saved = 0; saved < 50 || !history.isEmpty(); ) {
      server = random.nextInt(15) == 0 ? start.get() : server;
      if (saved == 50 || (!history.isEmpty() && random.nextInt(6) == 0)) {
        Saved last = history.pop();
        assertThat(server.call("undo", "change_id", last.id()).text())
            .as(last.toString())
            .startsWith("{\"saved\":true");
        contents = last.before();
      } else {
        List<String> sql =
            Stream.generate(() -> statement(random)).limit(1 + random.nextInt(4)).toList();
        Answer answer =
            sql.size() == 1
                ? server.call("execute", "sql", sql.getFirst())
                : server.call("execute", "statements", sql);
        if (!answer.isError()) {
          assertThat(answer.text()).as(sql.toString()).contains("change_id");
          history.push(
              new Saved(
                  sql, Json.MAPPER.readTree(answer.text()).get("change_id").asString(), contents));
          contents = contents(server, "parent", "child");
          saved++;
          continue;
        }
      }
      assertThat(contents(server, "parent", "child")).isEqualTo(contents);
    }
  }

  private static String statement(Random random) {
    List<String> texts =
        List.of("'a'", "'b'", "''", "'NULL'", "'(x, \"y\")'", "'it''s \\ é'", "'{}'", "NULL");
    String table = random.nextBoolean() ? "parent" : "child";
    String text = texts.get(random.nextInt(texts.size()));
    String where = " WHERE id " + (random.nextBoolean() ? "= " : ">= ") + (1 + random.nextInt(6));
    String insert =
        "INSERT INTO %s VALUES (%s, %s, %s)"
            .formatted(table, 1 + random.nextInt(6), text, 1 + random.nextInt(3));
    String key = table.equals("parent") ? "(id)" : "(id, a)";
    return switch (random.nextInt(10)) {
      case 0 -> "DELETE FROM " + table + where;
      case 1 -> "UPDATE " + table + " SET a = " + text + where;
      case 2 -> "UPDATE " + table + " SET b = b + 1" + where;
      case 3 -> "UPDATE " + table + " SET id = id + " + (random.nextInt(5) - 2) + where;
      case 4 -> insert + " ON CONFLICT " + key + " DO UPDATE SET b = excluded.b";
      case 5 -> insert + " ON CONFLICT " + key + " DO UPDATE SET id = excluded.id, a = excluded.a";
      case 6 -> insert + " ON CONFLICT DO NOTHING";
      default -> insert;
    };
  }
}
