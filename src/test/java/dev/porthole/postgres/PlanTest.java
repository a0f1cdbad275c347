package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Plan;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PlanTest {
  private static final String ORDERS =
      """
      CREATE TABLE orders(id int PRIMARY KEY, customer int, "placedAt" date, mail text, extra json);
      INSERT INTO orders SELECT i, i % 2000, date '2020-01-01' + i % 3000, 'M' || i, '{}' FROM generate_series(1, 20000) i;
      ANALYZE orders\
      """;

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();

  private Plan explain(String sql, Value... values) {
    try (Database database = Postgres.open(postgres.url("app"), Map.of(), false)) {
      return explain(database, new Query(sql, values));
    }
  }

  private static Plan explain(Database database, Query query) {
    return database.read(new Deadline(Duration.ofMinutes(1)), session -> session.explain(query));
  }

  private void installHypoPg() {
    assumeTrue(
        postgres
                .direct("SELECT count(*) FROM pg_available_extensions WHERE name = 'hypopg'")
                .equals("1")
            || PostgresServer.isRequired(),
        "Index advice is not tested: HypoPG is not installed.");
    postgres.asSuperuser(
        "CREATE SCHEMA extras; GRANT USAGE ON SCHEMA extras TO app; CREATE EXTENSION hypopg SCHEMA"
            + " extras");
  }

  @Test
  void withoutHypoPgTheScanIsNamedAndTheObviousIndexIsUntried() {
    postgres.direct(ORDERS);
    Plan plan = explain("SELECT count(*) FROM orders WHERE customer = $1", new Value.Int(5));
    assertThat(plan.steps()).extracting(Plan.Step::depth).containsExactly(0, 1);
    assertThat(plan.steps().getLast().detail())
        .startsWith("Seq Scan on orders")
        .endsWith("Filter: (customer = 5)");
    assertThat(plan.slow()).singleElement().asString().startsWith("orders is scanned");
    assertThat(plan.indexes()).singleElement().returns(false, Plan.Advice::tried);
    assertThat(plan.notes()).singleElement().asString().contains("HypoPG");
    assertThat(explain("SELECT * FROM orders WHERE id = 5").slow()).isEmpty();
  }

  @Test
  void anUntriedIndexIsGivenOnlyWhereItPlainlyHelps() {
    postgres.direct(ORDERS);
    Map.of(
            "SELECT * FROM orders WHERE \"placedAt\" > '2021-01-01' AND customer = 5",
            "(customer, \"placedAt\")",
            "SELECT * FROM orders ORDER BY \"placedAt\" DESC LIMIT 3",
            "(\"placedAt\" DESC)",
            "SELECT * FROM orders WHERE lower(mail) = 'm7'",
            "(lower(mail))",
            "SELECT * FROM orders a JOIN orders b ON b.customer = a.id WHERE a.id < 3",
            "(customer)",
            "UPDATE orders SET mail = $1 WHERE customer = $2",
            "(customer)",
            "SELECT count($3), extract($1 FROM \"placedAt\" + interval $4) FROM orders WHERE"
                + " customer IN ($5, $6) GROUP BY 2",
            "(customer)")
        .forEach(
            (sql, key) ->
                assertThat(explain(sql).indexes())
                    .as(sql)
                    .extracting(Plan.Advice::createIndex)
                    .containsExactly("CREATE INDEX ON orders " + key));
    for (String condition :
        List.of(
            "customer >= 0",
            "customer + 1 = 5",
            "customer = id",
            "mail LIKE '%7'",
            "customer = 1 OR mail = 'M7'")) {
      assertThat(explain("SELECT * FROM orders WHERE " + condition).indexes())
          .as(condition)
          .isEmpty();
    }
  }

  @Test
  void statementsArePlannedAsPgStatStatementsWritesThem() {
    postgres.direct("CREATE TABLE t(n int, s text, at timestamptz, j jsonb)");
    for (String sql :
        List.of(
            "SELECT sum(CASE WHEN s = $1 THEN $2 ELSE $3 END) FROM t",
            "SELECT date_trunc($1, at), count(*) FROM t GROUP BY date_trunc('day', at)",
            "SELECT j ->> $1, coalesce(s, $2) FROM t GROUP BY j ->> $3, coalesce(s, $4)",
            "SELECT * FROM t WHERE s = $1 AND n = ANY (ARRAY[$2, $3])",
            "SELECT * FROM t WHERE at > current_date - $1 AND n > $2 * $3",
            "SELECT * FROM generate_series($1, $2), unnest(ARRAY[$3, $4])",
            "SELECT * FROM t WHERE at > now() - interval $1 day")) {
      assertThat(explain(sql).steps()).as(sql).isNotEmpty();
    }
  }

  @Test
  void aGenericPlanKeepsItsPartitionsAndGetsTriedIndexes() {
    installHypoPg();
    postgres.direct(
        ORDERS
            + "; CREATE TABLE parts(n int) PARTITION BY LIST (n); CREATE TABLE one PARTITION OF"
            + " parts FOR VALUES IN (1); CREATE TABLE two PARTITION OF parts FOR VALUES IN (2)");
    assertThat(explain("SELECT * FROM parts WHERE n = $1").steps().toString())
        .contains("on one", "on two");
    assertThat(explain("SELECT * FROM orders WHERE customer = :who").indexes())
        .singleElement()
        .returns(true, Plan.Advice::tried);
  }

  @Test
  void aScanThatRunsForEachOuterRowIsCalledSo() {
    postgres.direct(ORDERS);
    assertThat(
            explain("SELECT (SELECT max(mail) FROM orders b WHERE b.customer = a.id) FROM orders a")
                .slow())
        .anyMatch(sentence -> sentence.contains("scanned again"));
    assertThat(explain("SELECT 1 FROM orders a, orders b WHERE a.mail < b.mail").slow())
        .anyMatch(sentence -> sentence.contains("gone through again"));
    assertThat(explain("SELECT id IN (SELECT customer FROM orders) FROM orders").slow())
        .noneMatch(sentence -> sentence.contains("again"));
  }

  @Test
  void anExplainAnalyzeIsNotRun() {
    assertThat(explain("EXPLAIN (ANALYZE) SELECT pg_sleep(600)").steps())
        .singleElement()
        .extracting(Plan.Step::detail)
        .asString()
        .startsWith("Result");
  }

  @Test
  void anAdvisedIndexIsUsedOnceItIsBuilt() {
    installHypoPg();
    postgres.direct(ORDERS);
    Map.of(
            "SELECT * FROM orders WHERE customer = 5 AND extra IS NOT NULL", "(customer)",
            "SELECT * FROM orders ORDER BY \"placedAt\" DESC LIMIT 3", "(\"placedAt\" DESC)",
            "SELECT * FROM orders WHERE lower(mail) = 'm7'", "(lower(mail))",
            "SELECT * FROM orders a JOIN orders b ON b.customer = a.id WHERE a.id < 3",
                "(customer)")
        .forEach(
            (sql, key) -> {
              assertThat(explain(sql).indexes())
                  .as(sql)
                  .extracting(Plan.Advice::createIndex)
                  .containsExactly("CREATE INDEX ON orders " + key);
              postgres.direct("CREATE INDEX built ON orders " + key);
              assertThat(explain(sql).steps().toString()).contains("built");
              postgres.direct("DROP INDEX built");
            });
    assertThat(explain("SELECT * FROM orders WHERE customer >= 0").indexes()).isEmpty();
  }

  @Test
  void aTriedIndexDoesNotReachTheNextCall() {
    installHypoPg();
    try (Database database = Postgres.open(postgres.database(ORDERS), Map.of(), false)) {
      Query query = new Query("SELECT * FROM orders WHERE customer = 5");
      Plan first = explain(database, query);
      assertThat(first.indexes()).hasSize(1);
      assertThat(explain(database, query).steps())
          .extracting(Plan.Step::detail)
          .containsExactly(first.steps().getFirst().detail());
    }
  }

  @Test
  void aPartitionedTableIsAdvisedAsAWhole() {
    installHypoPg();
    postgres.direct(
        """
        CREATE TABLE events(id int, kind int) PARTITION BY RANGE (id);
        CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10000); CREATE TABLE late PARTITION OF events DEFAULT;
        INSERT INTO events SELECT i, i FROM generate_series(1, 20000) i; ANALYZE events\
        """);
    assertThat(explain("SELECT * FROM events WHERE kind = 5").indexes())
        .extracting(Plan.Advice::createIndex)
        .containsExactly("CREATE INDEX ON events (kind)");
  }
}
