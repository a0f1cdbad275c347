package dev.porthole.insight.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.database.Deadline;
import dev.porthole.database.schema.Table;
import dev.porthole.database.source.Source;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScannedRowsTest {
  @RegisterExtension final Harness harness = new Harness();

  @Test
  void aScanThatRunsAgainKeepsNothingOfTheFirst() {
    Source source =
        harness
            .serve("--db", harness.database(Harness.numbers(40_000)))
            .service()
            .sources()
            .choose("");
    Deadline deadline = new Deadline(Duration.ofMinutes(1));
    Table table = source.database().read(deadline, session -> source.table(session, "t"));
    ComparedColumns columns =
        new ComparedColumns(
            new Pair<>(table, table), new DatabasePair(new Pair<>(source, source), deadline));
    try (ScannedRows rows = new ScannedRows(table, table.columnNames(), columns)) {
      for (int run = 0; run < 2; run++) {
        source.database().read(deadline, session -> rows.scan(session, deadline));
      }
      for (long id = 1; id <= 40_000; id++) {
        assertThat(rows.row(rows.hashes().take()).getLast().shown().asText()).isEqualTo("n" + id);
      }
      assertThat(rows.hashes().peek()).isNull();
    }
  }
}
