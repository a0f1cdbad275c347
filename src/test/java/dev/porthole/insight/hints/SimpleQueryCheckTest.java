package dev.porthole.insight.hints;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.insight.Messy;
import dev.porthole.sql.Dialect;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SimpleQueryCheckTest {
  @RegisterExtension final Harness harness = new Harness();

  @Test
  void onlyListingsByAnIntegerKeyGoUnparsed() {
    Database database =
        new Examined(harness.serve("--db", harness.database(Messy.SCRIPT))).database();
    Predicate<Query> harmless =
        query ->
            database.read(
                new Deadline(Examined.AMPLE),
                session ->
                    SimpleQueryCheck.is(
                        session, query, Dialect.SQLITE.tokens(query.sql()), List.of()));
    assertThat(
            List.of(
                new Query("SELECT count(*) AS n FROM \"visit\""),
                new Query(
                    "SELECT id, state FROM visit WHERE ID >= 7 ORDER BY id DESC LIMIT 5 OFFSET 5"),
                new Query("SELECT * FROM visit WHERE id = ?", new Value.Int(7)),
                new Query("SELECT 1 + 1")))
        .allMatch(harmless);
    assertThat(
            List.of(
                new Query("SELECT * FROM done_visits"),
                new Query("SELECT * FROM visit WHERE fee > 7"),
                new Query("SELECT * FROM visit ORDER BY booked"),
                new Query("SELECT * FROM visit WHERE id > 1717200000"),
                new Query("SELECT * FROM visit WHERE id > ?", new Value.Text("2024-01-01")),
                new Query("SELECT fee * 2 FROM visit")))
        .noneMatch(harmless);
  }
}
