package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.database.schema.RowCount;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CatalogTest {
  private static final String EVENTS =
      """
      CREATE SCHEMA sales;
      CREATE TABLE sales.events(id int, kind int, PRIMARY KEY (id)) PARTITION BY RANGE (id);
      CREATE TABLE sales.early PARTITION OF sales.events FOR VALUES FROM (0) TO (10000);
      CREATE TABLE sales.late PARTITION OF sales.events DEFAULT;
      INSERT INTO sales.events SELECT i, i % 1000 FROM generate_series(1, 20000) i; ANALYZE sales.events;
      """;

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String script) {
    return harness.serve("--db", postgres.database(script), "--timeout", 60);
  }

  @Test
  void whatPartitionsDeclareIsShownOnTheirTableAndMakesNoKeyOfIt() {
    Server server =
        serve(
            """
            CREATE TABLE customer(id int PRIMARY KEY); CREATE TABLE pay(id int, who int) PARTITION BY RANGE (id);
            CREATE TABLE a PARTITION OF pay (PRIMARY KEY (id), FOREIGN KEY (who) REFERENCES customer) FOR VALUES FROM (0) TO (9);
            CREATE TABLE b (gone int, who int REFERENCES customer, id int); ALTER TABLE b DROP gone; ALTER TABLE pay ATTACH PARTITION b DEFAULT;
            CREATE INDEX ON a(who); CREATE INDEX ON b(who); CREATE INDEX everywhere ON pay(id, who)\
            """);
    assertThat(server.ok("inspect_schema", "table_name", "pay"))
        .contains(
            "id integer, who integer -> customer.id within 2 partitions",
            "PRIMARY KEY (id) within 1 partition",
            "indexes: everywhere(id, who), a_who_idx(who) within 2 partitions\n",
            "ALTER TABLE b ADD FOREIGN KEY");
    assertThat(server.ok("inspect_schema", "table_name", "customer"))
        .contains("referred to by: pay.who");
  }

  @Test
  void functionsAreListedFoundAndShown() {
    Server server =
        serve(
            """
            CREATE FUNCTION in_stock(item varchar) RETURNS boolean LANGUAGE sql AS 'SELECT true'; COMMENT ON FUNCTION in_stock IS 'On a shelf?';
            CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'; CREATE EXTENSION pg_trgm\
            """);
    assertThat(server.ok("inspect_schema"))
        .endsWith("Functions:\nin_stock(item varchar) -> boolean: On a shelf?");
    assertThat(server.ok("search", "text", "shelf") + server.ok("search", "text", "stamp"))
        .contains("in_stock(", "(trigger function)");
    assertThat(
            List.of(
                server.ok("describe_table", "table_name", "IN_STOCK()"),
                server.resource("schema://database")))
        .allMatch(text -> text.contains("SELECT true"));
  }

  @Test
  void typesAndDefaultsAreBriefAndAGeometrySaysHowToReadIt() {
    Server server =
        serve(
            """
            CREATE TYPE geometry AS ENUM ('0101'); CREATE SEQUENCE s;
            CREATE TABLE t(id serial, a varchar(9) DEFAULT 'it''s', b timestamptz(3), c timestamp, d char(2), e int DEFAULT nextval('s'), g geometry)\
            """);
    assertThat(server.ok("inspect_schema"))
        .contains(
            "id integer NOT NULL serial, a varchar(9) DEFAULT 'it''s', b timestamptz(3), c"
                + " timestamp, d char(2), e integer DEFAULT nextval('s')",
            "ST_AsText");
    assertThat(server.notes("SELECT id, g AS \"Shape\" FROM t").toString())
        .contains("ST_AsText(\"Shape\")");
  }

  @Test
  void commentsEnumsArraysAndGeneratedColumnsAreShown() {
    Server server =
        serve(
            """
            CREATE TYPE mood AS ENUM ('new', 'it''s'); CREATE DOMAIN size AS int CHECK (VALUE > 0);
            CREATE TABLE t(id int GENERATED ALWAYS AS IDENTITY, m mood[], s size, gone int, twice int GENERATED ALWAYS AS (id * 2) STORED);
            ALTER TABLE t DROP gone; CREATE INDEX by_mood ON t USING gin (m) WHERE s > 1;
            COMMENT ON TABLE t IS 'Things.'; COMMENT ON COLUMN t.s IS E'In cm.\\nDROP TABLE t;';
            CREATE MATERIALIZED VIEW v AS SELECT 1 AS a; CREATE MATERIALIZED VIEW w AS SELECT 1 AS a WITH NO DATA\
            """);
    assertThat(server.ok("inspect_schema"))
        .contains(
            "t (0 rows): Things.",
            "m mood[] ENUM ('new', 'it''s')",
            "DOMAIN (integer CHECK (VALUE > 0))",
            "In cm.",
            "GENERATED ALWAYS AS (id * 2) STORED",
            "by_mood USING gin (m) WHERE",
            "v (materialized view, 1 row)",
            "REFRESH")
        .doesNotContain("gone", "pg_class");
    String ddl = server.resource("schema://database");
    postgres.direct("DROP SCHEMA public CASCADE; CREATE SCHEMA public; " + ddl);
    assertThat(server.resource("schema://database"))
        .isEqualTo(ddl.replace("-- Things.\n", "").replaceAll(" -- In cm.*", ""));
  }

  @Test
  void partitionsAreFoldedUnderTheirParent() {
    Server server = serve(EVENTS + "CREATE TABLE notes(event int REFERENCES sales.events)");
    assertThat(server.ok("inspect_schema"))
        .contains("PARTITION BY RANGE (id) in 2 partition(s)", "event integer -> sales.events.id")
        .containsPattern("sales.events \\(~?20,000 rows")
        .doesNotContain("early", "late");
    assertThat(server.ok("describe_table", "table_name", "events"))
        .contains("sales.late PARTITION OF sales.events DEFAULT");
    assertThat(server.ok("describe_table", "table_name", "sales.early")).contains("9,999 rows");
  }

  @Test
  void namesThatDifferInCaseOrSchemaStayApart() {
    Server server =
        serve(
            "CREATE TABLE t(lower_one int); CREATE TABLE \"T\"(upper_one int); CREATE SCHEMA \"B"
                + " b\"; CREATE TABLE \"B b\".t(other_one int)");
    Map.of("t", "lower_one", "T", "upper_one", "public.t", "lower_one", "\"B b\".t", "other_one")
        .forEach(
            (name, column) ->
                assertThat(server.ok("describe_table", "table_name", name)).contains(column));
  }

  @Test
  void aLargeTableIsEstimatedAndSampledWhetherAnalysedOrNot() {
    String url =
        postgres.database(
            "CREATE TABLE t(id int, pad char(800)) WITH (fillfactor = 10); INSERT INTO t SELECT"
                + " generate_series(1, 3000), ''");
    try (Database database = Postgres.open(url, Map.of(), false)) {
      for (String step : List.of("SELECT 1", "ANALYZE t")) {
        postgres.direct(step);
        List<Value> sample =
            database.read(
                new Deadline(Duration.ofMinutes(1)),
                session -> {
                  RowCount count = session.count(session.tables()).getFirst();
                  assertThat(count.accuracy()).isEqualTo(RowCount.Accuracy.ESTIMATE);
                  assertThat(count.rows()).isBetween(2_400L, 3_600L);
                  String rows = session.sample(session.tables().getFirst(), List.of("id"), 100);
                  return session
                      .query(new Query("SELECT count(*), max(id) - min(id) FROM " + rows + " s"))
                      .all()
                      .getFirst();
                });
        assertThat(sample.get(0).asLong()).isBetween(60L, 140L);
        assertThat(sample.get(1).asLong()).isGreaterThan(2_500);
      }
    }
  }

  @Test
  void aSlowOrBrokenViewCostsOnlyItsCount() {
    Server server =
        serve(
            "CREATE VIEW slow AS SELECT pg_sleep(600)::text; CREATE VIEW broken AS SELECT 1 WHERE 1"
                + " / (random() * 0)::int = 1; CREATE TABLE t()");
    assertThat(server.ok("list_tables"))
        .contains("slow (view, too slow to count)", "broken (view, unreadable)", "t (0 rows)");
  }
}
