package dev.porthole.tools.insight;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.postgres.PostgresFixture;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class CompareDatabasesTest {
  private static final String TOOL = "compare_databases";

  @RegisterExtension final Harness harness = new Harness();
  @RegisterExtension final PostgresFixture staging = new PostgresFixture();
  @RegisterExtension final PostgresFixture production = new PostgresFixture();

  private Server serve(String before, String after, Object... options) {
    return harness.serve(
        Stream.concat(
                Stream.of(
                    "--db",
                    harness.database("old.db", before),
                    "--db",
                    harness.database("new.db", after)),
                Stream.of(options))
            .toArray());
  }

  private static JsonNode rows(Server server, String table) {
    return server.json(TOOL, "other", "new", "table_name", table);
  }

  private static String counts(JsonNode found) {
    return found.get("added") + " " + found.get("removed") + " " + found.get("changed");
  }

  @Test
  void itIsListedOnlyWhereThereIsSomethingToCompareWith() {
    Predicate<Server> lists =
        server ->
            server.service().toolbox().listed().stream()
                .anyMatch(tool -> tool.definition().name().equals(TOOL));
    assertThat(lists)
        .rejects(harness.serve())
        .accepts(serve("", ""), harness.serve("--allow-dir", harness.folder()));
  }

  @Test
  void definitionsAreComparedByWhatTheySay() {
    Server server =
        serve(
            """
            CREATE TABLE p(id INTEGER PRIMARY KEY); CREATE VIEW v AS SELECT 1 AS a; CREATE VIEW same AS SELECT 1 AS a;
            CREATE TABLE t(a INT, b TEXT DEFAULT 'x', c TEXT, d REFERENCES p, e, UNIQUE (c));
            CREATE INDEX one ON t(a, b); CREATE INDEX two ON t(b); CREATE TRIGGER g AFTER DELETE ON t BEGIN SELECT 1; END
            """,
            """
            CREATE TABLE P(ID integer); CREATE VIEW v AS SELECT 2 AS a; create view "same" as /* why */ select 1 as a;
            CREATE TABLE t(a INTEGER NOT NULL, b TEXT DEFAULT 'X', c REAL, d); CREATE UNIQUE INDEX u ON t(c);
            CREATE INDEX other_name ON t("A" ASC,b); CREATE INDEX two ON t(b) WHERE a > 0;
            CREATE TRIGGER g AFTER DELETE ON t BEGIN SELECT 2; END
            """);
    assertThat(server.ok(TOOL, "other", "new").lines().skip(1))
        .containsExactly(
            "p: removed primary key (id)",
            "t: removed column e; a nullable -> NOT NULL; b default 'x' -> 'X'; c type TEXT ->"
                + " REAL; changed trigger g; removed foreign key (d) references p(id); removed"
                + " index (b); added index (b) WHERE a > 0",
            "v: its query differs",
            "Equal row counts do not mean equal rows: pass table_name to compare them.");
  }

  @Test
  void postgresIsComparedWithItselfAndWithSqlite() {
    String table =
        "CREATE TABLE t(id int PRIMARY KEY, code %s, at %s, s varchar(%s)); CREATE INDEX ON"
            + " t(lower(s)) WHERE s <> 'x'; INSERT INTO t VALUES (1, 'a', '2025-01-01 12:00+00',"
            + " 's');";
    Server server =
        harness.serve(
            "--db",
            "old="
                + staging.database(
                    "CREATE DOMAIN moment AS timestamptz;"
                        + table.formatted("char(3)", "moment", 5)),
            "--db",
            "new=" + production.database(table.formatted("char(3)", "timestamptz", 9)),
            "--db",
            harness.database(
                "copy.db",
                "CREATE TABLE t(id INTEGER PRIMARY KEY, code TEXT, at TEXT, s TEXT); CREATE INDEX i"
                    + " ON t(lower(s)) WHERE s <> 'x'; INSERT INTO t VALUES (1, 'a',"
                    + " '2025-01-01T13:00:00+01:00', 's')"));
    assertThat(server.ok(TOOL, "other", "new")).contains("s type varchar(5) -> varchar(9)");
    assertThat(counts(rows(server, "t"))).isEqualTo("0 0 0");
    assertThat(server.ok(TOOL, "other", "copy")).contains("no differences found");
    assertThat(counts(server.json(TOOL, "other", "copy", "table_name", "t"))).isEqualTo("0 0 0");
  }

  @Test
  void aTableLargerThanTheBuffersIsCountedExactlyAndShowsOnlyWhatChanged() {
    String table =
        Harness.numbers(70_000)
            + "ALTER TABLE t ADD same DEFAULT 1; CREATE VIEW bag AS SELECT name FROM t;";
    Server server =
        serve(
            table,
            table
                + "DELETE FROM t WHERE id % 7 = 0; UPDATE t SET name = NULL WHERE id = 69999;"
                + " INSERT INTO t VALUES (-1, 'x', 2)",
            "--timeout",
            60);
    assertThat(rows(server, "t").toString())
        .startsWith("{\"added\":1,\"removed\":10000,\"changed\":1,")
        .contains(
            "{\"op\":\"changed\",\"key\":{\"id\":69999},\"before\":{\"name\":\"n69999\"},\"after\":{\"name\":null}}",
            "{\"op\":\"added\",\"key\":{\"id\":-1},\"after\":{\"name\":\"x\",\"same\":2}}");
    assertThat(counts(rows(server, "bag"))).isEqualTo("2 10001 0");
  }

  @Test
  void duplicatesCountInABagAndAKeyMayBeNullOrOfMixedTypes() {
    String tables = "CREATE TABLE bag(a, b); CREATE TABLE k(id PRIMARY KEY, v);";
    Server server =
        serve(
            tables
                + "INSERT INTO bag VALUES (1, 2), (1, 2), (1, 2), ('ab', 'c'); INSERT INTO k VALUES"
                + " (NULL, 1), (NULL, 2), (1, 'n'), ('1', 't')",
            tables
                + "INSERT INTO bag VALUES (1.0, 2), ('a', 'bc'); INSERT INTO k VALUES (NULL, 2),"
                + " ('1', 'n'), (1, 't')");
    JsonNode bag = rows(server, "bag");
    assertThat(counts(bag)).isEqualTo("1 3 0");
    assertThat(bag.toString()).contains("\"times\":2", "no primary key");
    JsonNode keyed = rows(server, "k");
    assertThat(counts(keyed)).isEqualTo("0 1 2");
    assertThat(keyed.toString()).contains("not unique");
  }

  @Test
  void longValuesAreComparedToTheirEnd() {
    String table =
        "CREATE TABLE t(id INTEGER PRIMARY KEY, s, b); INSERT INTO t VALUES (1, hex(zeroblob(9000))"
            + " || %s, 0), (2, '', CAST(hex(zeroblob(9000)) || %1$s AS BLOB))";
    JsonNode found = rows(serve(table.formatted(1), table.formatted(2)), "t");
    assertThat(counts(found)).isEqualTo("0 0 2");
    assertThat(found.toString()).contains("differs after the part").hasSizeLessThan(800);
  }

  @Test
  void dataFilesAreMatchedByTheOtherSidesKeyOrWithEachOther() {
    harness.file("t.csv", "ID,name,extra\n2,n2,x\n1,changed,x\n2,again,x\n");
    harness.file("later.csv", "ID,name,extra\n2,n2,x\n");
    Server server =
        harness.serve(
            "--db",
            harness.database(Harness.numbers(3)),
            "--allow-dir",
            harness.folder(),
            "--timeout",
            60);
    JsonNode found = server.json(TOOL, "other", "t.csv", "table_name", "t");
    assertThat(counts(found)).isEqualTo("1 1 1");
    assertThat(found.get("notes").toString())
        .contains("only in t: extra", "primary key only in test");
    assertThat(
            counts(server.json(TOOL, "database", "t.csv", "other", "later.csv", "table_name", "t")))
        .isEqualTo("0 2 0");
    assertThat(server.ok(TOOL, "database", "t.csv", "other", "later.csv"))
        .contains("t: rows 3 -> 1\n");
  }

  @Test
  void whatAPolicyProtectsIsNeitherShownNorCompared() {
    String tables =
        "CREATE TABLE t(id TEXT PRIMARY KEY, email, tax, v); INSERT INTO t VALUES ('secret',"
            + " 'secret%s', 'secret%1$s', 0); CREATE TABLE secret%1$s(a)";
    Server server =
        serve(
            tables.formatted(1),
            tables.formatted(2),
            "--mask",
            "t.email",
            "--mask",
            "t.id=hash",
            "--hide",
            "t.tax",
            "--hide",
            "secret*");
    JsonNode found = rows(server, "t");
    assertThat(counts(found)).isEqualTo("0 0 0");
    assertThat(found.toString())
        .contains("masked: id, email", "whole rows")
        .doesNotContain("secret", "tax");
    assertThat(server.ok(TOOL, "other", "new")).contains("no differences found in 1 table.");
  }

  @Test
  void answersKeepTheirShapeAtAnyBudget() {
    String many =
        IntStream.range(0, 60)
            .mapToObj("CREATE TABLE t%s(a, b, c, d);"::formatted)
            .collect(joining());
    serve(
        Harness.numbers(9) + many,
        Harness.numbers(5).replace("'n'", "'m'")
            + "ALTER TABLE t ADD x;"
            + many.replace("(a, b, c, d)", "(z)"));
    for (int max : List.of(100, 150, 300, 600)) {
      Server server = harness.serve("--db", "old.db", "--db", "new.db", "--max-output-chars", max);
      assertThat(counts(rows(server, "t"))).isEqualTo("0 4 5");
      if (max == 600) {
        assertThat(server.ok(TOOL, "other", "new"))
            .contains("61 of 61 tables", "For the rest")
            .endsWith("compare them.");
      }
    }
  }

  @Test
  void runningOutOfTimeGivesNoCounts() {
    String endless =
        "CREATE VIEW t AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n"
            + " FROM c";
    Server server = serve(endless, "CREATE TABLE t(n)", "--timeout", 1);
    assertThat(server.error(TOOL, "other", "new", "table_name", "t")).startsWith("Timed out:");
    assertThat(server.ok(TOOL, "other", "new"))
        .contains("kind view -> table", "Row counts not compared");
  }

  @Test
  void aFailureOnOneSideStopsTheOtherAndIsTheOneReported() {
    Server server =
        serve(
            "CREATE VIEW t(n) AS " + Harness.ENDLESS + "; CREATE TABLE only_old(a)",
            "CREATE VIEW t(n) AS SELECT json('{')",
            "--timeout",
            60);
    assertThat(server.error(TOOL, "other", "new", "table_name", "t")).startsWith("SQL error:");
    assertThat(server.error(TOOL, "other", "new", "table_name", "only_old"))
        .startsWith("Not found: database new");
    assertThat(server.error(TOOL, "other", "nwe")).startsWith("Not found:");
    assertThat(server.error(TOOL, "other", " ")).startsWith("Invalid argument: other");
    assertThat(server.error(TOOL, "other", harness.database("third.db", "").toString()))
        .startsWith("Blocked:");
    assertThat(server.ok(TOOL, "database", ":memory:", "other", ":memory:"))
        .contains("the same database");
  }
}
