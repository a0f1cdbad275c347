package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RolesTest {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SUPERUSER",
        "CREATEROLE",
        "REPLICATION",
        "NOINHERIT IN ROLE boss",
        "IN ROLE pg_read_server_files",
        "IN ROLE pg_execute_server_program",
        "IN ROLE pg_signal_backend"
      })
  void aRoleThatReachesBeyondTheDataNeedsTheOwnersWord(String attributes) {
    String url = postgres.url(postgres.role(attributes));
    Server server = harness.serve("--db", url, "--allow-writes");
    assertThat(
            List.of(
                server.refusal("SELECT 1"),
                server.error("execute", "sql", "DELETE FROM t"),
                server.error("inspect_schema")))
        .allSatisfy(
            text -> assertThat(text).startsWith("Blocked:").contains("--allow-privileged-role"));
    assertThat(harness.serve("--db", url, "--allow-privileged-role").rows("SELECT 1"))
        .isEqualTo("[[1]]");
  }

  @Test
  void aPowerGrantedLaterIsNoticedByTheNextCall() {
    String role = postgres.role("");
    Server server = harness.serve("--db", postgres.url(role));
    assertThat(server.rows("SELECT 1")).isEqualTo("[[1]]");
    postgres.asSuperuser("GRANT EXECUTE ON FUNCTION pg_read_file(text) TO " + role);
    assertThat(server.refusal("SELECT 1")).contains("can reach the server's files");
  }

  @Test
  void theSqlInTheRefusalMakesARoleThatReadsAndCannotWrite() {
    postgres.direct("CREATE TABLE t(a int); INSERT INTO t VALUES (1)");
    String refusal = harness.serve("--db", postgres.url("boss")).refusal("SELECT 1");
    postgres.asSuperuser(
        refusal
            .substring(refusal.indexOf("CREATE ROLE"))
            .replace("choose a long one", PostgresServer.PASSWORD));
    Server server = harness.serve("--db", postgres.url("porthole_reader"), "--allow-writes");
    assertThat(server.rows("SELECT a FROM t")).isEqualTo("[[1]]");
    assertThat(server.error("execute", "sql", "DELETE FROM t"))
        .startsWith("Blocked:")
        .contains("permission denied", "GRANT");
  }

  @Test
  void whatIsNotGrantedIsNotListed() {
    String role = postgres.role("");
    postgres.direct(
        "CREATE TABLE people(id int PRIMARY KEY, tax_id text UNIQUE CHECK (tax_id <> '')); CREATE"
            + " TABLE vault(a int); CREATE INDEX ON people(lower(tax_id)); CREATE INDEX ON"
            + " people(id) WHERE tax_id > 'a'; INSERT INTO people VALUES (1, 'x'); GRANT SELECT"
            + " (id) ON people TO "
            + role);
    Server server = harness.serve("--db", postgres.url(role));
    assertThat(server.ok("inspect_schema") + server.resource("schema://database"))
        .contains("people (1 row)")
        .doesNotContain("tax_id", "vault");
    assertThat(server.ok("describe_table", "table_name", "people")).contains("| 1 |");
    assertThat(server.ok("profile_table", "table_name", "people")).contains("id integer");
    assertThat(server.ok("describe_table", "table_name", "people"))
        .contains("| id |\n|---|\n| 1 |");
  }

  @Test
  void harmlessNamesAndFunctionsRaiseNoAlarm() {
    Server server =
        harness.serve(
            "--db",
            postgres.database(
                """
                CREATE TABLE dblinks(lo_bound int, "into" int, update int); INSERT INTO dblinks VALUES (1, 2, 3);
                CREATE FUNCTION lo_score(int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN $1 + 1; END'\
                """));
    assertThat(
            server.rows(
                """
                SELECT lo_score(d.lo_bound), d.into, (update), 'set_config(' AS into, random() < 2, gen_random_uuid() IS NULL,
                  pg_total_relation_size('dblinks') > 0 FROM dblinks d TABLESAMPLE bernoulli (100) -- pg_terminate_backend(1)\
                """))
        .isEqualTo("[[2,2,3,\"set_config(\",true,false,true]]");
  }
}
