package dev.porthole.sqlite.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rowid of a protected table, beside a {@code *} and in natural joins. */
class RowidTest {
  private static final String OPEN =
      """
      CREATE TABLE o(oid, team, "a ""b"); INSERT INTO o VALUES (7, 1, 'x'), (8, 3, 'y');
      CREATE VIEW whole AS SELECT * FROM u;
      CREATE VIEW numbered AS SELECT rowid AS n, * FROM u;
      """;

  @RegisterExtension final Harness harness = new Harness();
  private final Server screened =
      harness.serve(
          "--mask",
          "*.email",
          "--hide",
          "*.salary",
          "--mask",
          "k.id",
          "--db",
          harness.database(
              """
              CREATE TABLE u(Name TEXT COLLATE NOCASE, email, team INT); CREATE INDEX by_email ON u(email);
              INSERT INTO u(rowid, name, email, team) VALUES (5, 'b', 'z@x', 1), (9, 'A', NULL, 2), (2, 'b', 'y@x', 1);
              CREATE TABLE h(salary, team INT, city); INSERT INTO h VALUES (90, 2, 'Oslo'), (10, 1, 'Rome'), (50, 4, 'Bern');
              CREATE TABLE k(id INTEGER PRIMARY KEY, team); INSERT INTO k VALUES (4711, 1);
              CREATE VIEW paid AS SELECT rowid, * FROM h; CREATE VIEW keyed AS SELECT rowid, * FROM k;
              """
                  + OPEN));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM u ORDER BY rowid",
        "SELECT*FROM main.u ORDER BY _rowid_ DESC;",
        "SELECT rowid, * FROM u WHERE oid > 2 ORDER BY 1",
        "SELECT *, rowid * 2, * FROM h ORDER BY \"ROWID\"",
        "SELECT [x y].*, [x y].rowid FROM u AS [x y] ORDER BY name, 4",
        "SELECT DISTINCT * FROM u WHERE rowid > 0 ORDER BY 1",
        "SELECT * FROM u JOIN h ON h.rowid = u.team ORDER BY team, u.rowid",
        "SELECT * FROM u JOIN h USING (team) ORDER BY u.rowid",
        "SELECT * FROM u FULL JOIN h USING (team) ORDER BY u.rowid, h.rowid",
        "SELECT * FROM u JOIN h USING (team), o ORDER BY u.rowid, o.oid",
        "SELECT * FROM u NATURAL JOIN h ORDER BY u.rowid, h.rowid",
        "SELECT * FROM u a NATURAL JOIN u b ORDER BY a.rowid, b.rowid",
        "SELECT h.rowid, * FROM h LEFT NATURAL JOIN u NATURAL LEFT JOIN o ORDER BY 1, u.rowid",
        "SELECT u.rowid, * FROM u NATURAL JOIN (SELECT 1 AS rowid) s ORDER BY 1",
        "SELECT * FROM u, json_each('[1]') ORDER BY u.rowid",
        "SELECT * FROM (SELECT rowid AS n, * FROM u ORDER BY rowid LIMIT 2) ORDER BY n",
        "WITH w AS (SELECT 1 AS team) SELECT * FROM w NATURAL JOIN u ORDER BY u.rowid",
        "WITH u AS (SELECT rowid AS n, * FROM main.u) SELECT * FROM u ORDER BY n",
        "SELECT * FROM u WHERE rowid = 9 UNION SELECT * FROM u WHERE rowid < 9 ORDER BY 1",
        "SELECT EXISTS (SELECT * FROM u WHERE u.rowid = h.team) FROM h ORDER BY h.rowid",
        "SELECT team IS DISTINCT FROM 1, count(*), * FROM u GROUP BY rowid",
        "SELECT * /* all */ FROM u -- of them\n ORDER BY rowid",
        "SELECT * FROM whole JOIN u USING (name) ORDER BY u.rowid",
        "SELECT * FROM numbered ORDER BY n"
      })
  void itGivesTheAnswerOfADatabaseStoredAsItIsSeen(String sql) {
    String seen =
        """
        CREATE TABLE u(Name TEXT COLLATE NOCASE, email, team INT);
        INSERT INTO u(rowid, name, email, team) VALUES (5, 'b', '***', 1), (9, 'A', NULL, 2), (2, 'b', '***', 1);
        CREATE TABLE h(team INT, city); INSERT INTO h VALUES (2, 'Oslo'), (1, 'Rome'), (4, 'Bern');
        """;
    Server oracle = harness.serve("--db", harness.database("seen.db", seen + OPEN));
    for (String part : List.of("columns", "rows")) {
      assertThat(screened.query(sql).get(part)).isEqualTo(oracle.query(sql).get(part));
    }
  }

  @Test
  void boundValuesKeepTheirPlaces() {
    assertThat(
            screened.rows(
                "SELECT ?, * FROM u JOIN h ON city = ? WHERE u.rowid = ?",
                "params",
                List.of(1, "Rome", 9)))
        .isEqualTo("[[1,\"A\",null,2,1,\"Rome\"]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM k ORDER BY rowid",
        "SELECT k.*, k.oid FROM k",
        "SELECT u.rowid, * FROM u NATURAL JOIN k WHERE k._rowid_ = 4711"
      })
  void aRowidThatIsAProtectedKeyStaysRefused(String sql) {
    assertThat(screened.refusal(sql)).startsWith("Blocked: the rowid of k is not available");
  }

  @ParameterizedTest
  @ValueSource(strings = {"paid", "keyed"})
  void aViewOfAHiddenColumnOrAProtectedRowidStaysHidden(String view) {
    assertThat(screened.refusal("SELECT * FROM " + view)).startsWith("SQL error: no such table");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT u.rowid FROM u, o JOIN o p USING (oid)",
        "SELECT u.rowid, o.oid FROM u, o NATURAL JOIN o p",
        "SELECT u.rowid FROM (u NATURAL JOIN h)",
        "SELECT * FROM u, (SELECT 1 AS team) ORDER BY u.rowid"
      })
  void whatCannotBeWrittenOutIsRefused(String sql) {
    assertThat(screened.refusal(sql)).startsWith("Blocked:").contains("Name the columns");
  }
}
