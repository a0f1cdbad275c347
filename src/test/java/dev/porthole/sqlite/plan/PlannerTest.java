package dev.porthole.sqlite.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.ffi.Connection;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private static final String SHOP =
      """
      CREATE TABLE people(id INTEGER PRIMARY KEY, email TEXT);
      CREATE TABLE orders(id INTEGER PRIMARY KEY, person INTEGER, status TEXT, total REAL, placed TEXT, "the note" TEXT);
      CREATE VIEW paid AS SELECT o.id, o.person AS buyer FROM orders o WHERE status = "paid";
      WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 4000)
      INSERT INTO orders SELECT i, i % 500, iif(i % 2, 'paid', 'new'), i, date(2460000 + i), json_object('n', i) FROM s;
      INSERT INTO people SELECT id, 'p' || id FROM orders LIMIT 500;
      """;

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(SHOP);
  private final Server server = harness.serve("--db", file, "--timeout", 120);

  private String explain(String sql) {
    return server.ok("explain_query", "sql", sql);
  }

  private static List<String> advice(String text) {
    return text.lines().filter(line -> line.startsWith("CREATE INDEX")).toList();
  }

  @Test
  void theAnswerGivesThePlanWhatIsSlowAndTheIndex() {
    Map<Path, String> before = harness.fingerprint();
    assertThat(explain("SELECT id FROM orders o WHERE person = 7 ORDER BY placed DESC LIMIT 5"))
        .isEqualTo(
            """
            SCAN o [table: 4,000 rows]
            USE TEMP B-TREE FOR ORDER BY

            Slow:
            - Every row of orders is read.
            - The matching rows are sorted for ORDER BY; no index gives that order.

            The planner used these in a trial; nothing was created:
            CREATE INDEX orders_person_placed ON orders(person, placed);
              -- SEARCH o USING COVERING INDEX orders_person_placed (person=?), and no sort is needed.\
            """);
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              SELECT * FROM orders WHERE total > 5 AND person = 1 | orders(person, total)
              SELECT * FROM orders ORDER BY status, total DESC LIMIT 3 | orders(status, total DESC)
              SELECT status s, sum(total) FROM orders GROUP BY 1 | orders(status, total)
              SELECT * FROM orders o WHERE json_extract(o."the note", '$.n') = 5 | orders(json_extract("the note", '$.n'))
              SELECT * FROM orders WHERE placed LIKE '2024%' | orders(placed COLLATE NOCASE)
              SELECT max(total) FROM orders | orders(total)
              SELECT * FROM orders WHERE person = 1 OR total = 2 | orders(person) orders(total)
              SELECT o.* FROM orders o JOIN people p ON p.id = o.person WHERE p.email = 'p1' | orders(person) people(email)
              SELECT (SELECT max(total) FROM orders WHERE person = people.id) FROM people | orders(person
              SELECT * FROM orders o LEFT JOIN people p ON p.email = o.status | people(email)
          SELECT * FROM paid WHERE buyer = 3 | orders(person
          """)
  void whatIsOfferedIsUsedByTheRealDatabase(String sql, String expected) {
    List<String> advice = advice(explain(sql));
    assertThat(
            advice.stream()
                .map(line -> line.replaceAll(".* ON |;", ""))
                .sorted()
                .collect(joining(" ")))
        .startsWith(expected);
    Harness.direct(file, String.join("", advice));
    String plan = Harness.direct(file, "EXPLAIN QUERY PLAN " + sql).toString();
    assertThat(advice).allMatch(line -> plan.contains("INDEX " + line.split(" ", -1)[2]));
    assertThat(advice(explain(sql))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM orders WHERE id = 5", "SELECT * FROM orders ORDER BY id DESC LIMIT 5",
            "SELECT max(id) FROM orders",
        "SELECT 1", "WITH orders AS (SELECT 1) SELECT * FROM orders",
            "EXPLAIN QUERY PLAN SELECT * FROM orders WHERE id = ?"
      })
  void aSoundQueryDrawsNoRemark(String sql) {
    assertThat(explain(sql)).endsWith("Nothing in this plan looks slow.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(total) FROM orders",
        "SELECT * FROM orders o JOIN people p ON p.id = o.person",
        "SELECT * FROM orders WHERE placed LIKE '%05'"
      })
  void noIndexIsOfferedWhereEveryRowIsNeeded(String sql) {
    assertThat(explain(sql))
        .contains("Every row of orders is read.")
        .doesNotContain("CREATE INDEX");
  }

  @Test
  void aColumnOfFewValuesIsSaidToBeOne() {
    assertThat(explain("SELECT * FROM orders WHERE status = 'paid'"))
        .contains("only 2 different value(s)");
    Harness.direct(file, "CREATE INDEX orders_person ON orders(status)");
    assertThat(explain("SELECT * FROM orders WHERE status = 'paid' AND person = 1"))
        .contains("narrows orders little", "CREATE INDEX orders_person_");
  }

  @Test
  void anIndexThatTheStatisticsCondemnIsNotOfferedAgain() {
    Harness.direct(
        file,
        "CREATE INDEX by_person ON orders(person); ANALYZE; UPDATE sqlite_stat1 SET stat = '4000"
            + " 4000' WHERE idx = 'by_person'");
    assertThat(explain("SELECT * FROM orders WHERE person = 1"))
        .contains("Slow:")
        .doesNotContain("CREATE INDEX");
  }

  @Test
  void theQueryIsNeverRunAndASchemaChangeIsRefused() {
    assertThat(explain(Harness.ENDLESS)).contains("RECURSIVE STEP");
    assertThat(server.error("explain_query", "sql", "DROP TABLE orders")).startsWith("Blocked:");
    assertThat(server.error("explain_query", "sql", "SELECT totl FROM orders"))
        .contains("column 8", "Did you mean total?");
  }

  @Test
  void everyKindOfTableCanBeExplained() {
    Harness.direct(file, Harness.AWKWARD);
    for (String table : Harness.AWKWARD_TABLES) {
      assertThat(explain("SELECT * FROM " + Names.quote(table) + " ORDER BY 1"))
          .contains("[table: ")
          .doesNotContain("could be tried");
    }
    assertThat(advice(explain("SELECT * FROM \"select\" WHERE \"q\"\"uote\" = 1")))
        .containsExactly("CREATE INDEX select_q_uote ON \"select\"(\"q\"\"uote\");");
  }

  @Test
  void aTableThatCannotBeCopiedStillGetsItsPlan() {
    try (Connection owner = Harness.connect(file)) {
      owner.hooks().createFunction("valid", 1, _ -> 1L);
      Harness.direct(owner, "CREATE TABLE checked(a CHECK (valid(a)))");
    }
    assertThat(explain("SELECT * FROM checked WHERE a = 1"))
        .contains("SCAN checked", "No index could be tried");
  }

  @Test
  void aLongPlanGivesWayBeforeTheAdvice() {
    String sql =
        String.join(
            " UNION ALL ", Collections.nCopies(40, "SELECT * FROM orders WHERE person = 1"));
    assertThat(
            harness
                .serve("--db", file, "--timeout", 120, "--max-output-chars", 600)
                .ok("explain_query", "sql", sql))
        .hasSizeLessThanOrEqualTo(600)
        .contains("more steps", "ON orders(person);");
  }

  @Test
  void aStoredDefinitionThatIsNoDefinitionIsNotRun() {
    Harness.direct(
        file,
"""
PRAGMA writable_schema = 1;
INSERT INTO sqlite_master VALUES ('view', 'v', 'v', 0, 'CREATE VIEW v AS SELECT FROM'),
  ('index', 'odd', 'orders', 0, 'DROP TABLE orders')
""");
    assertThat(advice(explain("SELECT * FROM orders WHERE person = 7"))).hasSize(1);
  }
}
