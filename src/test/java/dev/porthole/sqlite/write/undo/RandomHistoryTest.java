package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Value;
import dev.porthole.render.Json;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.tools.call.Answer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Random writes and scripts across restarts, each compared with what SQLite does unwatched, then
 * unwound one by one.
 */
class RandomHistoryTest {
  private static final String SCHEMA =
      """
      CREATE TABLE keyed(a INTEGER PRIMARY KEY AUTOINCREMENT, b UNIQUE, c REAL, twice AS (c * 2) STORED);
      CREATE TABLE heap(a, half AS (b / 2), b TEXT, c NUMERIC);
      CREATE TABLE clustered(c, b REAL, a TEXT, PRIMARY KEY (a COLLATE NOCASE, b DESC)) WITHOUT ROWID;
      CREATE TABLE named(a TEXT PRIMARY KEY ON CONFLICT REPLACE, b, c);
      CREATE UNIQUE INDEX folded ON named(lower(b) DESC) WHERE c > 1;
      CREATE TABLE child(a REFERENCES keyed ON DELETE CASCADE ON UPDATE CASCADE, b REFERENCES keyed(b) ON DELETE SET NULL ON UPDATE SET NULL, c UNIQUE);
      CREATE TABLE tree(a INTEGER PRIMARY KEY, b REFERENCES tree ON DELETE SET NULL ON UPDATE CASCADE, c UNIQUE);
      CREATE VIEW front AS SELECT a, b, c FROM named;
      CREATE TRIGGER audit AFTER DELETE ON keyed BEGIN INSERT INTO heap VALUES (old.a, old.b, old.c); END;
      CREATE TRIGGER stamp AFTER UPDATE ON heap BEGIN UPDATE heap SET c = coalesce(c, 0) + 1 WHERE rowid = new.rowid; END;
      CREATE TRIGGER veto BEFORE DELETE ON clustered WHEN old.c = 2 BEGIN SELECT raise(IGNORE); END;
      CREATE TRIGGER mirror BEFORE INSERT ON child WHEN new.c NOTNULL BEGIN REPLACE INTO clustered VALUES (new.a, 1, new.c); END;
      CREATE TRIGGER through INSTEAD OF INSERT ON front BEGIN INSERT INTO named VALUES (new.a, new.b, new.c); END;
      INSERT INTO keyed VALUES (1, 1, 1), (2, 2, 2), (3, 'a', 3);
      INSERT INTO child VALUES (1, 1, 1), (2, 'a', 2), (4, 4, 3);
      INSERT INTO tree VALUES (1, 1, 1), (2, 1, 2), (3, 2, 3);
      INSERT INTO named VALUES ('a', 'a', 2), ('b', 'A', 1);
      """;
  private static final List<String> TABLES =
      List.of("keyed", "heap", "clustered", "named", "child", "tree", "front");
  private static final List<String> COLUMNS = List.of("a", "b", "c");
  private static final List<String> CONFLICTS =
      List.of("", "OR REPLACE", "OR REPLACE", "OR IGNORE");
  private static final List<String> VALUES =
      List.of(
          "1",
          "2",
          "3",
          "4",
          "1",
          "2",
          "3",
          "4",
          "NULL",
          "'a'",
          "'A'",
          "'1'",
          "''",
          "1.0",
          "2.5",
          "x''",
          "x'00ff'",
          "CAST(x'61ff00' AS TEXT)",
          "9007199254740993");

  @Property(tries = 8, seed = "20260101", shrinking = ShrinkingMode.OFF)
  void everyHistoryUnwindsToTheIdenticalContents(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    try (Harness harness = new Harness()) {
      Path file = harness.database(SCHEMA);
      Path unwatched = harness.database("unwatched.db", SCHEMA);
      Supplier<Server> start =
          () -> harness.serve("--db", file, "--allow-writes", "--timeout", 300);
      Server server = start.get();
      record Step(String sql, String id, List<String> before) {}
      Deque<Step> steps = new ArrayDeque<>();
      List<String> contents = Contents.of(file);
      while (steps.size() < 20) {
        server = random.nextInt(10) == 0 ? start.get() : server;
        List<String> script =
            Stream.generate(() -> statement(random)).limit(random.nextBoolean() ? 1 : 3).toList();
        String sql = String.join("; ", script);
        Answer answer =
            script.size() == 1
                ? server.call("execute", "sql", sql)
                : server.call("execute", "statements", script);
        if (answer.isError()) {
          assertThat(isWrong(unwatched, sql))
              .as("%s on %s: %s", sql, contents, answer.text())
              .isTrue();
        } else {
          Harness.direct(unwatched, "PRAGMA foreign_keys = ON; " + sql);
          assertThat(answer.text()).as(sql).contains("change_id");
          steps.push(
              new Step(
                  sql, Json.MAPPER.readTree(answer.text()).get("change_id").asString(), contents));
          contents = Contents.of(file);
          assertThat(contents).as(sql).isEqualTo(Contents.of(unwatched));
        }
      }
      for (Step step : steps) {
        server = random.nextInt(10) == 0 ? start.get() : server;
        assertThat(server.call("undo", "change_id", step.id()).text())
            .as(step.sql())
            .startsWith("{\"saved\":true");
        assertThat(Contents.of(file)).as(step.sql()).isEqualTo(step.before());
      }
      assertThat(Harness.direct(file, "PRAGMA integrity_check"))
          .containsExactly(List.of(new Value.Text("ok")));
    }
  }

  /** Unwatched, SQLite lets a REPLACE on a table that refers to itself leave an orphan. */
  private static boolean isWrong(Path file, String sql) {
    try {
      return !Harness.direct(
              file, "PRAGMA foreign_keys = ON; BEGIN; " + sql + "; PRAGMA foreign_key_check(tree)")
          .isEmpty();
    } catch (SqliteException e) {
      return true;
    }
  }

  private static String statement(Random random) {
    String table = pick(random, TABLES);
    String conflict = pick(random, CONFLICTS);
    String where =
        " WHERE "
            + pick(random, COLUMNS)
            + pick(random, List.of(" = ", " <= ", " IS NOT "))
            + pick(random, VALUES);
    String set =
        " SET "
            + pick(random, COLUMNS)
            + " = "
            + pick(
                random, random.nextBoolean() ? VALUES : List.of("a + 1", "c - 1", "upper(a)", "b"));
    String rows =
        Stream.generate(
                () ->
                    Stream.generate(() -> pick(random, VALUES))
                        .limit(3)
                        .collect(joining(", ", "(", ")")))
            .limit(1 + random.nextInt(3))
            .collect(joining(", ", " INTO " + table + "(a, b, c) VALUES ", ""));
    return switch (random.nextInt(7)) {
      case 0 -> "DELETE FROM " + table + where;
      case 1, 2 -> "UPDATE " + conflict + " " + table + set + where;
      case 3 -> "INSERT" + rows + " ON CONFLICT DO UPDATE" + set;
      default -> "INSERT " + conflict + rows;
    };
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
