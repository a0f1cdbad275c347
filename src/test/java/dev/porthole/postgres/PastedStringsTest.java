package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Other clients' connection strings, in each place that takes one. */
class PastedStringsTest {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();
  private String url;
  private String pairs;
  private String jdbc;

  @BeforeEach
  void create() {
    url =
        postgres.database(
            "CREATE SCHEMA \"Sales\"; CREATE TABLE \"Sales\".t AS SELECT 2 amount; CREATE TABLE t"
                + " AS SELECT 1 n");
    int port = PostgresServer.shared().port();
    pairs = "host=127.0.0.1 port=%d dbname=%s user=app".formatted(port, postgres.name());
    jdbc = "jdbc:postgresql://127.0.0.1:%d/%s?user=app".formatted(port, postgres.name());
  }

  @Test
  void eachFormWorksWhereverAUrlDoes() {
    for (String text :
        List.of(
            pairs + " password=s3cret",
            jdbc + "&password=s3cret&prepareThreshold=0",
            url.replace("postgresql:", "postgresql+psycopg2:") + "?options=-c timezone=UTC")) {
      harness.variables().put("PORTHOLE_DB", text);
      harness.file("p.toml", "databases.shop.url = '" + text + "'");
      assertThat(
              List.of(
                  harness.serve().rows("TABLE t", "database", postgres.name()),
                  harness.serve("--db", text).rows("TABLE t", "database", postgres.name()),
                  harness.serve("--db", "readonly=" + text).rows("TABLE t", "database", "readonly"),
                  harness.serve("--config", "p.toml").rows("TABLE t", "database", "shop")))
          .containsOnly("[[1]]");
    }
  }

  @Test
  void aVariableInThePasswordsPlaceNeedsNoEscaping() {
    postgres.asSuperuser("CREATE ROLE odd LOGIN PASSWORD 'a b''c\\&d=+%'");
    harness.variables().put("SECRET", "a b'c\\&d=+%");
    for (String text :
        List.of(
            pairs + " password=${SECRET} user=odd",
            pairs + " password='${SECRET}' user=odd",
            jdbc + "&password=${SECRET}&user=odd")) {
      harness.file("p.toml", "databases.shop.url = \"" + text + "\"");
      assertThat(harness.serve("--config", "p.toml").rows("SELECT user")).contains("odd");
    }
  }

  @Test
  void aKeywordStillNamesAFile() {
    harness.database("data", Harness.numbers(2));
    assertThat(
            harness
                .serve("--db", "service=data")
                .rows("SELECT count(*) FROM t", "database", "service"))
        .isEqualTo("[[2]]");
  }

  @Test
  void aSchemaHoldsForWritesAndTheirErrorsToo() {
    Server server = harness.serve("--db", url + "?schema=Sales", "--allow-writes");
    assertThat(server.call("execute", "sql", "UPDATE t SET amont = 3").text())
        .contains("amount")
        .doesNotContain("Sales");
    server.ok("execute", "sql", "UPDATE t SET amount = 3");
    String listed = jdbc + "&password=s3cret&currentSchema=none,%22Sales%22";
    assertThat(harness.serve("--db", listed).rows("TABLE t")).isEqualTo("[[3]]");
  }

  @Test
  void readOnlyForbidsWrites() {
    Server server =
        harness.serve("--db", jdbc + "&password=s3cret&readOnly=true", "--allow-writes");
    assertThat(server.call("execute", "sql", "DELETE FROM t").text()).startsWith("Blocked:");
    assertThat(server.rows("TABLE t")).isEqualTo("[[1]]");
  }

  @Test
  void aZoneThatTheServerLacksDoesNotStopTheLogin() {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(new SimpleTimeZone(0, "Nowhere/Land"));
    try {
      assertThat(harness.serve("--db", url).rows("SHOW timezone")).contains("UTC");
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void theSchemaZoneAndDateOrderHoldThroughPgBouncer() throws Exception {
    assumeTrue(PostgresServer.find("pgbouncer").isPresent(), "needs pgbouncer");
    PostgresServer server = PostgresServer.shared();
    postgres.direct("ALTER DATABASE " + postgres.name() + " SET datestyle = SQL, DMY");
    postgres.asSuperuser("ALTER DATABASE " + postgres.name() + " SET timezone = 'Asia/Tokyo'");
    int port = PostgresServer.freePort();
    Path settings = server.home().resolve("pgbouncer.ini");
    Files.writeString(
        settings,
        """
        [databases]
        shop = host=127.0.0.1 port=%d dbname=%s user=app password=s3cret
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 1
        """
            .formatted(server.port(), postgres.name(), port));
    Process pooler = server.command("pgbouncer", settings.toString()).start();
    try (BufferedReader log = pooler.inputReader()) {
      assertThat(log.lines().anyMatch(line -> line.contains("process up"))).isTrue();
      String pooled = "postgres://app@127.0.0.1:" + port + "/shop?pgbouncer=true";
      Server sales = harness.serve("--db", pooled + "&schema=Sales&TimeZone=UTC");
      Server plain = harness.serve("--db", pooled);
      String sql = "SELECT *, '03/04/2025'::timestamptz FROM t";
      for (int i = 0; i < 2; i++) {
        assertThat(sales.rows(sql)).isEqualTo("[[2,\"2025-04-03 00:00:00+00\"]]");
        assertThat(plain.rows(sql)).isEqualTo("[[1,\"2025-04-03 00:00:00+09\"]]");
      }
    } finally {
      pooler.destroyForcibly().waitFor();
    }
  }
}
