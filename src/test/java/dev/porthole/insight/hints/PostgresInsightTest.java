package dev.porthole.insight.hints;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Value;
import dev.porthole.postgres.PostgresFixture;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The same profiles and notes where types are strict and a failed probe could end the transaction.
 */
class PostgresInsightTest {
  private static final String SCRIPT =
      """
      CREATE TYPE mood AS ENUM ('good', 'bad');
      CREATE SCHEMA shop;
      CREATE TABLE "Users"(id int PRIMARY KEY, "Email" varchar(80), token uuid, mood mood, tags text[], prefs jsonb, height text, balance money);
      CREATE TABLE shop.sales(id bigserial PRIMARY KEY, user_id int, state text, amount numeric(10, 2), booked text, at timestamp, seen bigint);
      CREATE TABLE shop.lines(sale_id bigint REFERENCES shop.sales, units int);
      INSERT INTO "Users" SELECT i, 'u' || i || '@example.org', md5(i::text)::uuid, 'good', '{a,b}',
        jsonb_build_object('plan', CASE WHEN i % 5 = 0 THEN 'PRO' ELSE 'pro' END), 50 + i, 1000 + i FROM generate_series(1, 100) i;
      INSERT INTO shop.sales SELECT i, CASE WHEN i % 31 > 0 THEN 1 + i % 90 END,
        CASE WHEN i % 3 = 0 THEN 'open' WHEN i > 300 AND i % 7 = 1 THEN 'Done ' ELSE 'done' END, i % 200,
        to_char(t, CASE WHEN i > 300 AND i % 4 = 0 THEN 'MM/DD/YYYY' ELSE 'YYYY-MM-DD' END), t, extract(epoch FROM t) * 1000
        FROM generate_series(1, 1000) i, LATERAL (SELECT timestamp '2024-01-01' + i * interval '7 hours' AS t) x;
      INSERT INTO shop.lines SELECT id, n FROM shop.sales, generate_series(1, 2) n;
      CREATE VIEW done AS SELECT id, amount FROM shop.sales WHERE state = 'done';
      """;

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  private Server serve() {
    return harness.serve("--db", postgres.database(SCRIPT), "--timeout", 120);
  }

  @Test
  void misleadingQueriesGetNotes() {
    Examined shop = new Examined(serve());
    assertThat(
            shop.notes("SELECT count(*) FROM shop.sales WHERE state = $1", new Value.Text("done")))
        .singleElement()
        .asString()
        .startsWith("shop.sales.state holds 'Done '");
    Map.ofEntries(
            Map.entry(
                "SELECT count(*) FROM shop.sales s WHERE s.state::text = ANY (ARRAY['done', 'x'])",
                "'Done '"),
            Map.entry(
                "SELECT count(*) FILTER (WHERE state ILIKE $$done$$) FROM shop.sales", "'Done '"),
            Map.entry("SELECT sum(amount) FROM done", "'Done '"),
            Map.entry(
                "SELECT count(*) FROM public.\"Users\" WHERE prefs->>'plan' = 'pro'", "'PRO'"),
            Map.entry(
                "SELECT id FROM \"Users\" WHERE \"Email\" = 'U17@example.org'",
                "'u17@example.org'"),
            Map.entry("SELECT id FROM \"Users\" WHERE \"Email\" LIKE 'U17@%'", "ILIKE"),
            Map.entry("SELECT count(*) FROM \"Users\" WHERE height > '90'", "as text"),
            Map.entry(
                "SELECT count(*) FROM \"Users\" WHERE id NOT IN (SELECT user_id FROM shop.sales)",
                "NULL (32 rows)"),
            Map.entry(
                "SELECT count(*) FROM \"Users\" WHERE id <> ALL (SELECT user_id FROM shop.sales)",
                "NULL"),
            Map.entry("SELECT count(*) FROM shop.sales WHERE booked >= '2024-06-01'", "MM/DD/YYYY"),
            Map.entry(
                "SELECT date_trunc('month', to_timestamp(seen)) FROM shop.sales",
                "to_timestamp(seen / 1000)"),
            Map.entry(
                "SELECT count(*) FROM shop.sales WHERE seen > extract(epoch FROM now() - interval"
                    + " '7 days')",
                "milliseconds"),
            Map.entry(
                "SELECT count(*) FROM shop.sales WHERE at BETWEEN '2024-06-01' AND '2024-06-30'",
                "times on 2024-06-30"),
            Map.entry(
                "SELECT sum(amount) FROM shop.sales s JOIN shop.lines l ON l.sale_id = s.id",
                "every row of lines"))
        .forEach(
            (sql, evidence) ->
                assertThat(String.join(" ", shop.notes(sql))).as(sql).contains(evidence));
  }

  @Test
  void soundQueriesGetNone() {
    Examined shop = new Examined(serve());
    for (String sql :
        List.of(
            "SELECT count(*) FROM shop.sales WHERE lower(trim(state)) = 'done'",
            "SELECT count(*) FROM shop.sales WHERE lower(trim(BOTH FROM state)) = 'done'",
            "SELECT count(*) FROM shop.sales WHERE state = 'done' AND id < 300",
            "SELECT extract(year FROM at), max(at), sum(amount) FROM shop.sales WHERE at >= DATE"
                + " '2024-06-01' AND at < '2024-07-01T00:00' GROUP BY 1",
            "SELECT count(*) FROM shop.sales WHERE at::date <= '2024-06-30' AND amount > 5",
            "SELECT to_timestamp(seen / 1000.0), booked::date FROM shop.sales",
            "SELECT mood, max(balance) FROM \"Users\" WHERE mood = 'bad' OR token ="
                + " 'C4CA4238-A0B9-2382-0DCC-509A6F75849B' OR 'a' = ANY (tags) GROUP BY 1",
            "SELECT sum(units * amount) FROM shop.sales s JOIN shop.lines l ON l.sale_id = s.id",
            "SELECT sum(amount) FROM shop.sales s, LATERAL (SELECT units FROM shop.lines WHERE"
                + " sale_id = s.id LIMIT 1) l")) {
      assertThat(shop.notes(sql)).as(sql).isEmpty();
    }
  }

  @Test
  void aProfileShowsHazardsInTextAndNoneInStrictTypes() {
    Server server = serve();
    assertThat(server.ok("profile_table", "table_name", "shop.sales"))
        .contains(
            "Joins \"Users\".id (undeclared), no orphans",
            "'done' / 'Done '",
            "MM/DD/YYYY",
            "to_timestamp(seen / 1000)");
    assertThat(
            server.ok(
                "profile_table",
                "table_name",
                "Users",
                "columns",
                List.of("token", "mood", "tags", "prefs", "balance")))
        .contains("JSON keys: plan")
        .doesNotContain("!");
  }
}
