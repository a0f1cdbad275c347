package dev.porthole.sqlite.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sql.Names;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExposureTest {
  private static final String USERS =
      """
      CREATE TABLE users(id INTEGER PRIMARY KEY, name TEXT, email TEXT, salary INT);
      INSERT INTO users VALUES (1, 'Ann', 'a@x', 10), (2, 'Bo', NULL, 20);
      CREATE TABLE vault(token); CREATE TABLE notes(body);
      """;

  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String script, String... rules) {
    return harness.serve(
        Stream.concat(Stream.of("--db", harness.database(script)), Stream.of(rules)).toArray());
  }

  private Server serveUsers(String more) {
    return serve(
        USERS + more, "--hide", "vault", "--hide", "users.salary", "--mask", "users.email");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW x AS SELECT * FROM users",
        "CREATE VIEW x AS SELECT \"salary\" AS pay FROM users",
        "CREATE VIEW x AS SELECT count(*) FROM main.vault",
        "CREATE VIEW x AS SELECT name FROM users JOIN (SELECT 10 salary) USING (salary)",
        "CREATE VIEW x AS SELECT name FROM users NATURAL JOIN (SELECT 10 salary)",
        "CREATE VIEW y AS SELECT 1 AS id, group_concat(name) AS names FROM users;"
            + " CREATE VIRTUAL TABLE x USING fts5(names, content=y, content_rowid=id)",
        "CREATE VIRTUAL TABLE x USING fts5(token)",
        "CREATE VIRTUAL TABLE x USING fts5(sql, content=sqlite_master)",
        "CREATE VIRTUAL TABLE VaultSearch USING fts5(a); CREATE VIRTUAL TABLE x USING"
            + " fts5vocab(VaultSearch, row)",
        "CREATE VIEW y AS SELECT token FROM vault; CREATE VIEW x AS SELECT 1 FROM y",
        "CREATE VIRTUAL TABLE x USING fts5(name, email, content='users')",
        "CREATE VIRTUAL TABLE x USING fts5(token, c=vault)",
        "CREATE VIRTUAL TABLE x USING fts5(name, content=users, content_rowid=salary)",
        "CREATE VIRTUAL TABLE x USING fts4(content=users)",
        "CREATE VIEW y AS SELECT id, email AS e FROM users; CREATE VIRTUAL TABLE x USING fts5(e,"
            + " content=y, content_rowid=id)",
        "CREATE VIRTUAL TABLE x USING fts5(all_of, content=''); CREATE TRIGGER feed AFTER INSERT ON"
            + " users BEGIN INSERT INTO x VALUES (new.name || new.email); END",
        "CREATE VIRTUAL TABLE x USING rtree(id, a, b); CREATE TRIGGER feed AFTER INSERT ON users"
            + " BEGIN INSERT INTO x VALUES (new.id, new.salary, new.salary); END",
        "CREATE VIRTUAL TABLE x USING fts5(name, email)",
        "CREATE VIRTUAL TABLE vault_fts USING fts5(a); CREATE VIRTUAL TABLE x USING"
            + " fts5vocab(vault_fts, row)",
        "CREATE VIRTUAL TABLE y USING fts4(email); CREATE VIRTUAL TABLE x USING fts4aux(y)"
      })
  void whatIsMadeFromSomethingProtectedIsHidden(String script) {
    Server server = serveUsers(script);
    assertThat(server.refusal("SELECT * FROM x")).startsWith("SQL error: no such table: x");
    assertThat(server.resource("schema://database")).doesNotContainPattern("\\bx\\b|salary|vault");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW shops_x AS SELECT rowid AS n FROM users",
        "CREATE TABLE pets(name, kind); CREATE VIEW shops_x AS SELECT kind FROM users NATURAL JOIN"
            + " pets",
        "CREATE INDEX by_name ON users(name); CREATE VIEW shops_x AS SELECT name FROM users INDEXED"
            + " BY by_name",
        "CREATE TABLE shops(email); CREATE VIRTUAL TABLE shops_x USING fts5(email)",
        "CREATE VIRTUAL TABLE shops_x USING fts5(token, meaning)"
      })
  void whatOnlyLiesNearSomethingProtectedIsKept(String script) {
    assertThat(serveUsers(script).ok("execute_query", "sql", "SELECT * FROM shops_x"))
        .contains("row(s)");
  }

  @Test
  void aMaskedTextKeyLeavesTheRowidThatAFullTextIndexGoesBy() {
    Server server =
        serve(
            """
            CREATE TABLE til(path TEXT PRIMARY KEY, body); INSERT INTO til VALUES ('p', 'one'), ('q', 'two');
            CREATE VIRTUAL TABLE x USING fts5(body, content=til); INSERT INTO x(x) VALUES ('rebuild')
            """,
            "--mask",
            "til.path");
    assertThat(
            server.rows(
                "SELECT path, til.body FROM til JOIN x ON x.rowid = til.rowid WHERE x MATCH 'two'"))
        .isEqualTo("[[\"***\",\"two\"]]");
  }

  @Test
  void aHiddenNameOfSeveralWordsLeavesCommentsAndAnIndexOfItsNamesakeStays() {
    Server server =
        serve(
            """
            CREATE TABLE "Pay Slips"(a); CREATE TABLE kind(a);
            CREATE TABLE t(kind, -- As in Pay Slips.
              b); CREATE INDEX sorts ON t(kind)
            """,
            "--hide",
            "pay slips",
            "--hide",
            "kind");
    assertThat(server.resource("schema://database")).contains("sorts").doesNotContain("Slips");
  }

  @Test
  void aStoredDefinitionThatIsNoDefinitionIsNotRun() {
    Path stray = harness.folder().resolve("stray.db");
    Server server =
        serveUsers(
            """
            PRAGMA writable_schema = 1;
            INSERT INTO sqlite_master VALUES ('view', 'v', 'v', 0, 'CREATE VIEW v AS SELECT FROM'),
              ('trigger', 'odd', 'notes', 0, %s)
            """
                .formatted(Names.literal("VACUUM INTO " + Names.literal(stray.toString()))));
    assertThat(server.rows("SELECT name FROM sqlite_master"))
        .isEqualTo("[[\"notes\"],[\"users\"]]");
    assertThat(stray).doesNotExist();
  }

  @Test
  void aValuePastTheLimitOnLengthIsMaskedLikeAnyOther() {
    Server server =
        serve(
            "CREATE TABLE t(a, v); INSERT INTO t VALUES (1, zeroblob(50000001))", "--mask", "t.v");
    assertThat(server.rows("SELECT * FROM t")).isEqualTo("[[1,\"***\"]]");
  }

  @Test
  void aFullTextIndexOfOpenColumnsStillMatches() {
    Server server =
        serveUsers(
            """
            CREATE VIRTUAL TABLE x USING fts5(name, content=users, content_rowid=id);
            CREATE TRIGGER feed AFTER INSERT ON users BEGIN INSERT INTO x(rowid, name) VALUES (new.id, new.name); END;
            INSERT INTO x(x) VALUES ('rebuild')
            """);
    assertThat(
            server.rows(
                "SELECT x.name, email FROM x JOIN users ON id = x.rowid WHERE x MATCH 'ann'"))
        .isEqualTo("[[\"Ann\",\"***\"]]");
    assertThat(server.refusal("SELECT * FROM x, x_data")).startsWith("Blocked:");
  }

  @Test
  void definitionsKeepWhatIsVisibleAndStillRun() {
    Server server =
        serveUsers(
            """
            CREATE TABLE posts( -- What users wrote.
              id INTEGER PRIMARY KEY AUTOINCREMENT, -- Also in the vault.
              author INT REFERENCES users ON DELETE CASCADE, lock REFERENCES vault(token), pay REFERENCES users(salary),
              day TEXT DEFAULT (date('now')) CHECK (day > ''), UNIQUE (author, day));
            CREATE TRIGGER spill AFTER INSERT ON notes BEGIN INSERT INTO vault VALUES (1); END;
            CREATE VIEW names AS /* no salary here */ SELECT name FROM users -- by name
            """);
    String ddl = server.resource("schema://database");
    assertThat(ddl)
        .contains(
            "What users wrote.",
            "REFERENCES users(id) ON DELETE CASCADE",
            "CHECK (day > '')",
            "UNIQUE (author, day)")
        .doesNotContainPattern("vault|salary|spill");
    Path copy = harness.database("copy.db", ddl);
    assertThat(Harness.direct(copy, "SELECT * FROM names, posts")).isEmpty();
  }

  @Test
  void aRuleOnBothAViewAndItsTableGivesOnePseudonym() {
    Server server =
        serve(
            USERS + "CREATE VIEW v AS SELECT email FROM users ORDER BY id DESC",
            "--mask",
            "*.EMAIL=HASH");
    assertThat(server.rows("SELECT name FROM v JOIN users USING (email)")).isEqualTo("[[\"Ann\"]]");
    assertThat(server.rows("SELECT email IS NULL FROM v")).isEqualTo("[[1],[0]]");
  }

  @Test
  void aRuleOnAViewsColumnHoldsThere() {
    Server server =
        serve(
            USERS + "CREATE VIEW v(who, reach) AS SELECT name, email FROM users",
            "--mask",
            "v.reach");
    assertThat(server.rows("SELECT * FROM main.v")).isEqualTo("[[\"Ann\",\"***\"],[\"Bo\",null]]");
  }

  @Test
  void pseudonymsAreEqualJustWhereValuesAre() {
    Server server =
        serve(
            "CREATE TABLE t(v); INSERT INTO t VALUES (1), (1.0), (1.5), ('1'), (x'31'), (''),"
                + " (x''), (NULL)",
            "--mask",
            "t=hash");
    assertThat(server.rows("SELECT count(v), count(DISTINCT v) FROM t")).isEqualTo("[[7,6]]");
  }

  @Test
  void aKeyThatDiffersOnlyInCaseFindsItsOwnRow() {
    Server server =
        serve(
            """
            CREATE TABLE t(k TEXT COLLATE NOCASE, v, PRIMARY KEY (k COLLATE BINARY)) WITHOUT ROWID;
            INSERT INTO t VALUES ('A', NULL), ('a', 1)
            """,
            "--mask",
            "t.v");
    assertThat(server.rows("SELECT * FROM t")).isEqualTo("[[\"A\",null],[\"a\",\"***\"]]");
  }

  @Test
  void columnsNamedAfterTheRowidAreColumns() {
    Server server =
        serve(
            "CREATE TABLE t(ROWID, oid, _rowid_, s); INSERT INTO t VALUES (7, 8, 9, 1)",
            "--mask",
            "t.s");
    assertThat(server.rows("SELECT rowid, oid, s FROM t")).isEqualTo("[[7,8,\"***\"]]");
  }

  @Test
  void onlyHidesTheRestAndTablesThatAppearLater() {
    Server server = serve(USERS, "--only", "USERS", "--only", "log_*", "--mask", "*.ip");
    assertThat(server.rows("SELECT count(*) FROM users")).isEqualTo("[[2]]");
    Harness.direct(
        harness.folder().resolve("test.db"),
        "CREATE TABLE later(a); CREATE TABLE log_1(ip); INSERT INTO log_1 VALUES ('1.2')");
    assertThat(server.rows("SELECT * FROM log_1")).isEqualTo("[[\"***\"]]");
    assertThat(server.rows("SELECT name FROM sqlite_master"))
        .isEqualTo("[[\"log_1\"],[\"users\"]]");
  }

  @Test
  void awkwardNamesSurviveAPolicy() {
    Server server =
        serve(
            Harness.AWKWARD,
            "--mask",
            "*.a b",
            "--hide",
            "select.1st",
            "--mask",
            "[a]/b; --.%=hash",
            "--mask",
            "bob's.a");
    for (String table : Harness.AWKWARD_TABLES) {
      assertThat(server.ok("describe_table", "table_name", table))
          .doesNotContain("No sample", "1st", "twice");
    }
    assertThat(server.rows("SELECT \"a b\" FROM \"order\"")).isEqualTo("[[\"***\"],[\"***\"]]");
  }

  @Test
  void aLargeProtectedTableIsSampledOverItsWholeRange() {
    String script =
        Harness.numbers(200_000)
            + "ALTER TABLE t ADD s; CREATE TABLE k(s PRIMARY KEY, n) WITHOUT ROWID; INSERT INTO k"
            + " SELECT name, id FROM t";
    Server server = serve(script, "--mask", "*.s", "--timeout", "60");
    assertThat(server.ok("profile_table", "table_name", "t")).containsPattern("200,?000");
    assertThat(server.ok("profile_table", "table_name", "k"))
        .containsPattern("to (19\\d|200)\\d{3}")
        .doesNotContain("n1");
  }
}
