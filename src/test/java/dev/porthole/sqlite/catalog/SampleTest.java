package dev.porthole.sqlite.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SampleTest {
  @RegisterExtension final Harness harness = new Harness();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a, b)",
        "(a, b, PRIMARY KEY (a)) WITHOUT ROWID",
        "(a, b, PRIMARY KEY (b, a)) WITHOUT ROWID"
      })
  void aSampleReachesFromTheFirstRowToTheLast(String definition) {
    Path file =
        harness.database(
            Harness.numbers(30_000)
                + "CREATE TABLE s"
                + definition
                + "; INSERT INTO s SELECT id, 'it''s ' || (10 + id / 1000) FROM t");
    Database database = harness.serve("--db", file).service().sources().choose("").database();
    List<Value> found =
        database.read(
            new Deadline(Duration.ofMinutes(1)),
            session ->
                session
                    .query(
                        new Query(
                            "SELECT min(a), max(a), count(DISTINCT b), count(*) FROM "
                                + session.sample(
                                    session.table("s").orElseThrow(), List.of("a", "b"), 1000)))
                    .all()
                    .getFirst());
    assertThat(found.stream().map(Value::asLong).limit(3)).containsExactly(1L, 30_000L, 31L);
    assertThat(found.getLast().asLong()).isBetween(700L, 1000L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "i",
        "i * i",
        "1700000000000 + i * 997",
        "i + i / 25000 * 1000000000000",
        "(i - 25000) * 300000000000000"
      })
  void anEstimateIsCloseHoweverTheRowidsAreSpread(String rowid) {
    Path file =
        harness.database(
            "CREATE TABLE t(id INTEGER PRIMARY KEY); WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL"
                + " SELECT i + 1 FROM s WHERE i < 50000) INSERT INTO t SELECT "
                + rowid
                + " FROM s");
    try (GuardedConnection connection =
        new GuardedConnection(
            Harness.SQLITE,
            file.toUri().toASCIIString(),
            Connection.READ_ONLY,
            "test",
            new Deadline(Duration.ofMinutes(1)))) {
      connection.enforce(_ -> Optional.empty());
      assertThat(new RowidRanges(connection, "t", "rowid").estimate()).isBetween(45_000L, 55_000L);
    }
  }
}
