package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TypesTest {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  private Server serve() {
    return harness.serve("--db", postgres.url("app"), "--timeout", 60);
  }

  @Test
  void everyTypeKeepsTheServersOwnText() {
    assertThat(
            serve()
                .rows(
                    """
                    SELECT 123456789012345678.90, 'NaN'::numeric, 0.1::real, '-Infinity'::float8, true, '\\x00ff'::bytea,
                      'infinity'::date, '0044-03-15 12:00:00.000001 BC'::timestamp, interval '1 mon 2 days', '24:00'::time,
                      ARRAY['a b', NULL], '{"n": 1.10}'::jsonb, 'a'::char(2), int4range(1, 3)\
                    """))
        .isEqualTo(
            """
            [["123456789012345678.90","NaN",0.1,"-Infinity",true,{"bytes":2,"hex":"00ff"},"infinity",\
            "0044-03-15 12:00:00.000001 BC","1 mon 2 days","24:00:00","{\\"a b\\",NULL}","{\\"n\\": 1.10}","a ","[1,3)"]]\
            """);
  }

  @Test
  void theDatabasesSettingsChangeNeitherValuesNorLexing() {
    for (String setting :
        List.of(
            "standard_conforming_strings = off",
            "bytea_output = escape",
            "extra_float_digits = -5")) {
      postgres.direct("ALTER DATABASE " + postgres.name() + " SET " + setting);
    }
    assertThat(serve().rows("SELECT '\\', 'a'::bytea, 0.1::float8 + 0.2"))
        .isEqualTo("[[\"\\\\\",{\"bytes\":1,\"hex\":\"61\"},0.30000000000000004]]");
  }

  @Test
  void theTimeZoneIsTheDatabasesAndNeverThisMachines() {
    String sql = "SELECT timestamptz '2025-03-31 23:30Z'";
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
    try {
      assertThat(serve().rows(sql)).contains("2025-03-31 23:30:00+00");
      postgres.direct("ALTER DATABASE " + postgres.name() + " SET timezone = 'America/New_York'");
      assertThat(serve().rows(sql)).contains("2025-03-31 19:30:00-04");
      assertThat(serve().ok("inspect_schema")).contains("America/New_York");
      harness.variables().put("PGTZ", "Europe/Paris");
      assertThat(serve().rows(sql)).contains("2025-04-01 01:30:00+02");
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void textThatIsNotUtf8IsRefusedWithAWayToItsBytes() {
    String name = postgres.name() + "_ascii";
    postgres.asSuperuser(
        "CREATE DATABASE " + name + " OWNER app ENCODING 'SQL_ASCII' TEMPLATE template0");
    Server server = harness.serve("--db", PostgresServer.shared().url("app", name));
    assertThat(server.refusal("SELECT chr(255)"))
        .startsWith("SQL error:")
        .contains("convert_to(column, 'SQL_ASCII')");
    assertThat(server.rows("SELECT convert_to(chr(255), 'SQL_ASCII')")).contains("\"hex\":\"ff\"");
  }

  @Test
  void aBoundValueActsAsItsLiteralWould() {
    assertThat(
            serve()
                .rows(
                    "SELECT date '2025-01-02' > $1, substr('abc', $2), 3 > $3, '{\"k\": 1}'::jsonb"
                        + " ?| $4, $5::jsonb -> 0, NOT $6",
                    "params",
                    List.of(
                        "2025-01-01",
                        2,
                        new BigDecimal("2.5"),
                        List.of("k", "\"x\\"),
                        List.of(7),
                        true)))
        .isEqualTo("[[true,\"bc\",true,true,\"7\",false]]");
  }

  @Test
  void aRepeatedPlaceholderIsOneValue() {
    assertThat(
            serve()
                .rows(
                    "SELECT (ARRAY[5, 6])[:n], i % :m FROM generate_series(1, 4) i, abs(1) n GROUP"
                        + " BY n, i % :m ORDER BY 2",
                    "params", Map.of("m", 2)))
        .isEqualTo("[[\"{5}\",0],[\"{5}\",1]]");
  }

  @Test
  void aValueOverTheLimitIsRefusedAndTheNextCallWorks() {
    Server server = serve();
    assertThat(server.refusal("SELECT repeat(repeat('x', 1000), 50001)")).startsWith("Too large:");
    assertThat(server.refusal("SELECT repeat(repeat('x', 1000), 110000)")).startsWith("Too large:");
    assertThat(server.rows("SELECT repeat(repeat('x', 1000), 3000) FROM generate_series(1, 60)"))
        .contains("(3000000 chars)");
  }

  @Test
  void mistakesGetPostgresqlsOwnWay() {
    postgres.direct(
        "CREATE SCHEMA sales; CREATE TABLE sales.lines(\"unitPrice\" float8); CREATE TABLE"
            + " \"myTable\"(a text)");
    Server server = serve();
    assertThat(server.refusal("SELECT * FROM myTable"))
        .contains("Did you mean \"myTable\"? Keep the double quotes.");
    assertThat(server.refusal("TABLE lines")).contains("Did you mean sales.lines?");
    assertThat(
            server.refusal(
                "SELECT :long_name, l.unitPrice FROM sales.lines l",
                "params",
                Map.of("long_name", 1)))
        .contains("column 20", "\"unitPrice\"");
    assertThat(server.refusal("SELECT round(\"unitPrice\", 2) FROM sales.lines"))
        .contains("::numeric");
    postgres.direct("CREATE TYPE mood AS ENUM ('new', 'paid'); CREATE TABLE orders(status mood)");
    assertThat(server.refusal("SELECT 1 FROM orders WHERE status = 'PAID'"))
        .endsWith("It is ENUM ('new', 'paid').");
    assertThat(server.refusal("SELECT strftime('%Y', now())")).contains("to_char");
    assertThat(server.refusal("SELECT a FROM \"myTable\" WHERE a = \"paid\""))
        .contains("single quotes");
    assertThat(server.refusal("SELECT 1 WHERE 1 = ?", "params", List.of(1))).contains("$1");
    assertThat(server.refusal("SELECT $1", "params", List.of("a\0")))
        .startsWith("Invalid argument:")
        .contains("NUL");
  }
}
