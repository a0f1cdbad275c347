package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class ParallelAggregateTest {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  /** Workers are free here, and the leader takes no rows while it has any. */
  private Server server() {
    return harness.serve(
        "--db",
        postgres.database(
            """
            CREATE TABLE t AS SELECT generate_series(1, 30000) n; ANALYZE t;
            CREATE FUNCTION reader() RETURNS int LANGUAGE plpgsql PARALLEL SAFE AS 'BEGIN RETURN pg_backend_pid(); END';
            ALTER DATABASE %1$s SET parallel_setup_cost = 0; ALTER DATABASE %1$s SET min_parallel_table_scan_size = 0;
            ALTER DATABASE %1$s SET parallel_leader_participation = off; ALTER DATABASE %1$s SET parallel_tuple_cost = 0\
            """
                .formatted(postgres.name())));
  }

  @Test
  void anAggregateGetsWorkersAndKeepsItsColumns() {
    Server server = server();
    JsonNode answer =
        server.query(
            "SELECT count(*) AS a, true AS a FROM t WHERE n > $1 AND reader() <> (SELECT reader())"
                + " -- end",
            "params",
            List.of(0));
    assertThat(answer.get("rows")).hasToString("[[30000,true]]");
    assertThat(answer.get("columns")).hasToString("[\"a\",\"a\"]");
    assertThat(server.refusal("SELECT sum(1 / (n - 7)) FROM t")).contains("division by zero");
  }

  @Test
  void aResultFarLargerThanExpectedIsStillWhole() {
    assertThat(
            server()
                .rows(
                    "SELECT n, count(*) FROM t WHERE n + 0 = n GROUP BY 1 ORDER BY 1",
                    "offset",
                    29_999))
        .isEqualTo("[[30000,1]]");
  }

  @Test
  void aResultTooWideForOneFetchStillGivesItsFirstPage() {
    assertThat(
            server()
                .query(
                    "SELECT n, repeat('x', max(n) * 0 + 50000) FROM t WHERE n + 0 = n AND n < 2500"
                        + " GROUP BY 1 ORDER BY 1",
                    "limit",
                    2)
                .get("rows"))
        .hasSize(2);
  }
}
