package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.tools.Runner;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConnectionTest {
  private static final String SLEEPERS =
      "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname ="
          + " current_database()";

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  @Test
  void aWrongPasswordIsNamedButNeverShown() {
    String url = postgres.url("app").replace(PostgresServer.PASSWORD, "hunter2");
    Harness.Output output = harness.run("--check", "--db", url);
    assertThat(output.out() + output.err())
        .contains("Unavailable:", "password authentication failed")
        .doesNotContain("hunter2");
  }

  @Test
  void thePasswordMayComeFromTheEnvironment() {
    String url = postgres.url("app").replace(":" + PostgresServer.PASSWORD, "");
    harness.variables().put("PGPASSWORD", PostgresServer.PASSWORD);
    assertThat(harness.serve("--db", url).rows("SELECT current_user")).isEqualTo("[[\"app\"]]");
  }

  @Test
  void aMissingDatabaseOrTlsIsExplained() {
    assertThat(harness.serve("--db", postgres.url("app") + "x").refusal("SELECT 1"))
        .startsWith("Unavailable:")
        .contains("does not exist");
    assertThat(harness.serve("--db", postgres.url("app") + "?sslmode=require").refusal("SELECT 1"))
        .startsWith("Unavailable:")
        .contains("SSL");
  }

  @Test
  void aUnixSocketServes() {
    String url = postgres.url("app") + "?host=" + PostgresServer.shared().home();
    assertThat(harness.serve("--db", url).rows("SELECT inet_client_addr()")).isEqualTo("[[null]]");
  }

  @Test
  void aHostThatNeverAnswersIsUnavailableAndLeavesTimeForTheNext() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      String host = "127.0.0.1:" + silent.getLocalPort();
      assertThat(
              harness
                  .serve("--db", "postgresql://app@" + host + "/a", "--timeout", 1)
                  .refusal("SELECT 1"))
          .matches("(Unavailable|Timed out):.*");
      String url =
          postgres.url("app").replace("@", "@" + host + ",") + "?connect_timeout=4&sslmode=disable";
      assertThat(harness.serve("--db", url, "--timeout", 60).rows("SELECT 1")).isEqualTo("[[1]]");
    }
  }

  @Test
  void aRestartIsSurvivedAndTheHostIsNotPassedOver() throws IOException {
    Server server = harness.serve("--db", postgres.url("app"));
    assertThat(server.rows("SELECT 1")).isEqualTo("[[1]]");
    PostgresServer.shared().stop();
    String down = server.call("execute_query", "sql", "SELECT 1").text();
    PostgresServer.shared().start();
    assertThat(down)
        .startsWith("Unavailable:")
        .contains("unreachable")
        .doesNotContain(PostgresServer.PASSWORD);
    try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      String both =
          postgres.url("app").replace("/test", ",127.0.0.1:" + silent.getLocalPort() + "/test");
      assertThat(harness.serve("--db", both).rows("SELECT 1")).isEqualTo("[[1]]");
    }
    assertThat(server.rows("SELECT 2")).isEqualTo("[[2]]");
  }

  @Test
  void aLostConnectionFailsOnlyTheCallThatIsUsingIt() {
    Server server = harness.serve("--db", postgres.url("app"), "--timeout", 600);
    Runner.Running running = server.start("execute_query", "sql", "SELECT pg_sleep(600)");
    postgres.await("1", SLEEPERS);
    server.rows("SELECT 1");
    postgres.asSuperuser(
        "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE usename = 'app' AND"
            + " datname = current_database()");
    assertThat(running.answer().join().text()).startsWith("Unavailable:").contains("was lost");
    assertThat(server.rows("SELECT 2")).isEqualTo("[[2]]");
  }

  @Test
  void cancellingStopsTheBackendEvenInALaterFetch() {
    Server server = harness.serve("--db", postgres.url("app"), "--timeout", 600);
    Runner.Running running =
        server.start(
            "execute_query", "sql", "SELECT pg_sleep(i / 9 * 600) FROM generate_series(1, 9) i");
    postgres.await("1", SLEEPERS);
    running.cancel().run();
    assertThat(running.answer().join().text()).startsWith("Cancelled:");
    postgres.await("0", SLEEPERS);
  }

  @Test
  void aTimeoutStopsTheBackend() {
    assertThat(
            harness
                .serve("--db", postgres.url("app"), "--timeout", 1)
                .refusal("SELECT pg_sleep(600)"))
        .startsWith("Timed out:");
    postgres.await("0", SLEEPERS);
  }

  @Test
  void theServersStricterTimeLimitStands() {
    postgres.direct("ALTER DATABASE " + postgres.name() + " SET statement_timeout = '500ms'");
    assertThat(
            harness
                .serve("--db", postgres.url("app"), "--timeout", 600)
                .refusal("SELECT pg_sleep(600)"))
        .startsWith("Timed out:")
        .contains("statement_timeout");
  }

  @Test
  void callsShareWhatConnectionsTheServerAllows() {
    postgres.direct("ALTER DATABASE " + postgres.name() + " CONNECTION LIMIT 2");
    Server server = harness.serve("--db", postgres.url("app"), "--timeout", 120);
    server.rows("SELECT 1");
    List<Runner.Running> calls =
        Stream.generate(() -> server.start("execute_query", "sql", "SELECT pg_sleep(0.05)"))
            .limit(8)
            .toList();
    assertThat(calls)
        .allSatisfy(call -> assertThat(call.answer().join().text()).contains("1 row(s)"));
  }

  @Test
  void aLockedTableIsNamedAndCostsOnlyItself() throws SQLException {
    String url =
        postgres.database(
            """
            CREATE TABLE busy(id serial PRIMARY KEY, n int CHECK (n > 0)); CREATE INDEX ON busy(n); CREATE TABLE calm(a int);
            CREATE VIEW over_busy AS TABLE busy; CREATE VIEW higher AS TABLE over_busy\
            """);
    postgres.direct("ALTER DATABASE " + postgres.name() + " SET lock_timeout = '200ms'");
    Server server = harness.serve("--db", url, "--timeout", 60);
    try (Connection owner = postgres.connect()) {
      owner.setAutoCommit(false);
      owner.createStatement().execute("LOCK busy");
      assertThat(server.ok("inspect_schema"))
          .contains("busy (unreadable: locked", "calm (0 rows)", "id integer PK");
      assertThat(server.refusal("TABLE busy")).startsWith("Unavailable:").contains("locked");
    }
  }
}
