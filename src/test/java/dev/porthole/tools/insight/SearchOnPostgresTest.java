package dev.porthole.tools.insight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.postgres.PostgresFixture;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SearchOnPostgresTest {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String script) {
    return harness.serve("--db", postgres.database(script), "--timeout", 120);
  }

  @Test
  void textIsFoundInEveryTypeThatSpellsIt() {
    Server server =
        serve(
            """
            CREATE SCHEMA sales;
            CREATE TYPE city AS ENUM ('São Paulo');
            CREATE TABLE sales."My ""T" ("50%" text, c char(12), e city, j jsonb, a varchar(20)[], b bytea, f boolean, n int, p point);
            INSERT INTO sales."My ""T" VALUES ('SAO PAULO', 'sao paulo', 'São Paulo', '{"to": "São Paulo"}', '{sao paulo}', 'sao paulo', true, 1, '(1,2)');
            CREATE MATERIALIZED VIEW kept AS SELECT e FROM sales."My ""T";
            COMMENT ON COLUMN kept.e IS 'Only São Paulo so far.';
            """);
    assertThat(server.ok("search", "text", "sao paulo"))
        .contains(
            ".50%, 1 row: 'SAO PAULO'",
            ".c, 1 row",
            ".e, 1 row: 'São Paulo'",
            ".j, 1 row",
            ".a, 1 row",
            ".b, 1 row: 'sao paulo' in a BLOB",
            "kept.e, 1 row",
            "kept.e (city): Only")
        .doesNotContain(".f,", "Note:");
  }

  @Test
  void partOfATimeOrAUuidIsFound() {
    Server server =
        serve(
            "CREATE TABLE t(d date, s timestamp(3), u uuid); INSERT INTO t VALUES ('2025-03-04',"
                + " '2025-03-04 05:06', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11')");
    assertThat(server.ok("search", "text", "2025-03")).contains("t.d, 1 row", "t.s, 1 row");
    assertThat(server.ok("search", "text", "A0EEBC99-9")).contains("t.u, 1 row");
  }

  @Test
  void theTextIsLiteralAndANumberWhole() {
    Server server =
        serve(
            """
            CREATE TABLE n(i int, d numeric(6, 2), r real); INSERT INTO n VALUES (42, 42, 0.1), (420, 0.1, 4.2);
            CREATE TABLE t(v text); INSERT INTO t VALUES ('abc'), ('a%_c!\\ $1 ?');
            """);
    assertThat(server.ok("search", "text", "42"))
        .contains("n.i, 1 row: 42", "n.d, 1 row: 42.00")
        .doesNotContain("Note:");
    assertThat(server.ok("search", "text", "0.1")).contains("n.r, 1 row: 0.1", "n.d, 1 row: 0.10");
    assertThat(server.ok("search", "text", "-" + "9".repeat(31)))
        .contains("Values: no match.")
        .doesNotContain("Note:");
    for (String text : List.of("A%_C", "%", "!\\", "$1 ?")) {
      assertThat(server.ok("search", "text", text))
          .as(text)
          .contains("t.v, 1 row")
          .doesNotContain("Note:");
    }
  }

  @Test
  void aPartitionedRowIsCountedOnceAndAFailureSpoilsNoOtherTable() {
    Server server =
        serve(
            """
            CREATE TABLE whole(v text) PARTITION BY LIST (v); CREATE TABLE piece PARTITION OF whole DEFAULT;
            INSERT INTO whole VALUES ('found');
            CREATE MATERIALIZED VIEW a AS SELECT 'x' v WITH NO DATA; CREATE MATERIALIZED VIEW b AS SELECT 'x' v WITH NO DATA;
            """);
    assertThat(server.ok("search", "text", "found"))
        .contains("whole.v, 1 row", "Could not read a (")
        .doesNotContain("piece");
  }
}
