package dev.porthole.sqlite.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.database.Deadline;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowidRangesTest {
  @RegisterExtension final Harness harness = new Harness();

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
