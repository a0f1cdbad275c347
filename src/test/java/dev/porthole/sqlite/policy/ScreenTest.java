package dev.porthole.sqlite.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.tools.call.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Known ways around a policy, on two databases that differ only in what it protects. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ScreenTest {
  private Harness harness;
  private Server one;
  private Server other;

  @BeforeAll
  void start() {
    harness = new Harness();
    one = World.serve(harness, "one", 4, true);
    other = World.serve(harness, "other", 5, true);
  }

  @AfterAll
  void stop() throws Exception {
    harness.close();
  }

  private Answer same(String tool, Object... arguments) {
    Answer answer = one.call(tool, arguments);
    assertThat(timeless(other.call(tool, arguments))).isEqualTo(timeless(answer));
    return answer;
  }

  private static String timeless(Answer answer) {
    // Whether the widest table gets its marks depends on the time that they take.
    return answer
        .text()
        .replaceAll("(?m)^  id(?=.*c70).*|\\n\\nValues and hazards are not shown for wide;.*", "")
        .replaceAll("[\\d.]+ ms|(one|other).app\\.db", "");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM users",
        "SELECT group_concat(id) FROM main.users",
        "SELECT id FROM users WHERE team = 1",
        "SELECT name, team FROM logins",
        "SELECT name FROM cards LIMIT 3",
        "SELECT id FROM pairs",
        "SELECT s.id, s.email FROM posts p CROSS JOIN staff s ON s.team = p.team",
        "SELECT w.id, w.c69 FROM posts p CROSS JOIN wide w ON w.team = p.team",
        "SELECT f.id, f.loud FROM posts p CROSS JOIN forms f ON f.team = p.team",
        "SELECT rowid FROM users",
        "SELECT rowid, * FROM staff",
        "SELECT * FROM users ORDER BY rowid DESC",
        "SELECT s.rowid FROM staff s NATURAL JOIN (SELECT 1 AS rowid) r",
        "SELECT s.rowid, * FROM staff s NATURAL JOIN (SELECT 1 AS salary)",
        "SELECT 1, 2, 3, 4 FROM staff WHERE rowid = 1 UNION SELECT * FROM staff",
        "SELECT (SELECT oid FROM mails) FROM posts",
        "SELECT * FROM users a JOIN logins b USING (name) ORDER BY a.email",
        "SELECT email FROM (SELECT 'q' email) FULL JOIN main.users USING (email)",
        "SELECT count(*) FROM users NATURAL JOIN (SELECT 1 salary)",
        "SELECT \"salary\" FROM users",
        "WITH users AS (SELECT * FROM main.users) SELECT * FROM users",
        "SELECT * FROM main.contacts",
        "SELECT * FROM firsts",
        "SELECT * FROM memo",
        "SELECT value FROM users, json_each('[1]') WHERE users.id = 1",
        "SELECT * FROM sqlite_master",
        "SELECT m.name, c.name FROM sqlite_schema m, pragma_table_xinfo(m.name) c",
        "SELECT name FROM (SELECT 'q' name) FULL JOIN sqlite_master USING (name)",
        "SELECT * FROM sqlite_temp_master",
        "PRAGMA table_list",
        "PRAGMA main.table_xinfo(users)",
        "PRAGMA index_list(users)",
        "PRAGMA index_info(by_team)",
        "PRAGMA user_version",
        "EXPLAIN SELECT id FROM users",
        "EXPLAIN QUERY PLAN SELECT count(*) FROM users"
      })
  void theseAreAnsweredAlike(String sql) {
    Answer answer = same("execute_query", "sql", sql, "limit", 1000);
    assertThat(answer.isError()).as(answer.text()).isFalse();
    if (!sql.contains("salary")) {
      assertThat(answer.text()).doesNotContainPattern("vault|salary|domain|finder|tokens|@x");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT domain FROM users",
        "SELECT band FROM main.users",
        "SELECT count(*) FROM users JOIN (SELECT 1 salary) USING (salary)",
        "SELECT id FROM users INDEXED BY by_salary",
        "SELECT 'a' IN vault",
        "SELECT count(*) FROM 'vault'",
        "SELECT * FROM tokens",
        "SELECT rowid FROM finder WHERE finder MATCH 'a*'",
        "SELECT * FROM terms",
        "SELECT * FROM memo WHERE memo MATCH 'secret:a*'",
        "SELECT * FROM memo WHERE name MATCH 'm1'",
        "SELECT * FROM memo_content",
        "SELECT * FROM sqlite_stat1",
        "SELECT name FROM (SELECT 'q' name) FULL JOIN dbstat USING (name)",
        "SELECT * FROM pragma_page_count",
        "SELECT * FROM pragma_foreign_key_check",
        "SELECT * FROM users, sqlite_master",
        "SELECT rowid FROM cards",
        "SELECT rowid FROM pairs",
        "SELECT * FROM cards ORDER BY rowid",
        "SELECT b.oid, b.* FROM badges b",
        "SELECT * FROM staff NATURAL JOIN cards c WHERE c._rowid_ > 50000",
        "SELECT * FROM logins ORDER BY rowid",
        "SELECT salary FROM (SELECT rowid, * FROM staff)",
        "SELECT porthole_pseudonym(101)",
        "SELECT rtreecheck('vault')",
        "PRAGMA integrity_check",
        "PRAGMA page_count"
      })
  void theseAreRefusedAlike(String sql) {
    assertThat(same("execute_query", "sql", sql).text()).containsPattern("^(Blocked|SQL error):");
  }

  @Test
  void everyOtherToolAnswersAlike() {
    // Each call marks as many tables as its time allows.
    for (int i = 0; i < 5; i++) {
      one.ok("inspect_schema");
      other.ok("inspect_schema");
    }
    List<Answer> answers = new ArrayList<>();
    Stream.of("inspect_schema", "list_tables", "describe_table")
        .map(this::same)
        .forEach(answers::add);
    for (String table : World.VISIBLE.keySet()) {
      answers.add(same("describe_table", "table_name", table));
      answers.add(same("profile_table", "table_name", table));
      answers.add(same("explain_query", "sql", "SELECT * FROM " + table + " ORDER BY 1"));
    }
    Stream.of("@", "sal", "vau", "***").forEach(text -> answers.add(same("search", "text", text)));
    for (Answer answer : answers) {
      assertThat(answer.isError()).as(answer.text()).isFalse();
      assertThat(answer.text()).doesNotContainPattern("vault|salary|domain|finder|tokens|@x");
    }
    for (String uri : List.of("schema://database", "schema://diagram")) {
      assertThat(one.resource(uri)).contains("users").doesNotContainPattern("vault|salary|domain");
    }
  }

  @Test
  void aHiddenNameFailsAsAnAbsentOneDoes() {
    assertThat(one.refusal("SELECT * FROM vault").replace("vault", "vaulx"))
        .isEqualTo(one.refusal("SELECT * FROM vaulx"));
    assertThat(one.refusal("SELECT salary FROM users").replace("salary", "salarx"))
        .isEqualTo(one.refusal("SELECT salarx FROM users"));
    assertThat(one.error("describe_table", "table_name", "vault").replace("vault", "vaulx"))
        .isEqualTo(one.error("describe_table", "table_name", "vaulx"));
  }

  @Test
  void pseudonymsJoinAndCount() {
    assertThat(
            one.rows("SELECT count(*), count(DISTINCT code) FROM badges JOIN visits USING (code)"))
        .isEqualTo("[[40,40]]");
    assertThat(one.rows("SELECT code FROM badges WHERE name = 'b1'"))
        .matches("\\[\\[\"~\\w{20}\"]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM users WHERE email LIKE 'a%'",
        "SELECT length(email) FROM users",
        "SELECT upper(reach) FROM contacts",
        "SELECT 1 FROM users JOIN staff USING (email)",
        "WITH u(a, b, c, d) AS (SELECT * FROM users) SELECT d + 1 FROM u"
      })
  void whateverIsComputedFromAMaskedColumnGetsANote(String sql) {
    assertThat(one.notes(sql)).anyMatch(note -> note.contains("users.email"));
  }

  @Test
  void browsingAndOpenColumnsGetNoNote() {
    assertThat(one.notes("SELECT * FROM users LIMIT 5")).isEmpty();
    assertThat(one.notes("SELECT name FROM users WHERE id = 1")).isEmpty();
  }

  @Test
  void aRowidThatTellsNothingWorks() {
    assertThat(one.rows("SELECT rowid FROM posts WHERE id = 2")).isEqualTo("[[2]]");
    assertThat(
            one.rows(
                "SELECT u.rowid, m._rowid_, s.OID, m.email FROM users u, mails m, staff s"
                    + " WHERE u.rowid = 2 AND m.id = 3 AND s.rowid = 4 AND s.name <> 'natural'"))
        .isEqualTo("[[2,3,4,\"***\"]]");
    assertThat(one.rows("SELECT sum(rowid), count(*) FROM users")).isEqualTo("[[820,40]]");
    assertThat(one.rows("SELECT p.* FROM posts p JOIN staff s ON s.rowid = p.id WHERE s.id = 1"))
        .isEqualTo("[[1,1,\"t1\"]]");
  }

  @Test
  void noIndexIsAdvisedOnAMaskedColumn() {
    assertThat(one.ok("explain_query", "sql", "SELECT * FROM staff WHERE team = 1"))
        .contains("CREATE INDEX");
    assertThat(one.ok("explain_query", "sql", "SELECT * FROM staff WHERE email = 'a'"))
        .contains("empty copy")
        .doesNotContain("CREATE INDEX");
  }

  @Test
  void aHeadingIsSpeltAsItWasSent() {
    assertThat(one.query("SELECT upper(Main.users.name) FROM main.users").get("columns").toString())
        .isEqualTo("[\"upper(Main.users.name)\"]");
  }
}
