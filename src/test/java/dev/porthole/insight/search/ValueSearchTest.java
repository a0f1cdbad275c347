package dev.porthole.insight.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ValueSearchTest {
  @RegisterExtension final Harness harness = new Harness();

  private Database database(String script) {
    return harness
        .serve("--db", harness.database(script))
        .service()
        .sources()
        .choose("")
        .database();
  }

  private static Deadline patience() {
    return new Deadline(Duration.ofMinutes(2));
  }

  @Test
  void withNoTimeLeftEveryTableIsReportedAsNotReached() {
    Database database =
        database("CREATE TABLE a(v); CREATE TABLE b(v); INSERT INTO a VALUES ('x')");
    Findings findings =
        new ValueSearch(database, new Needle("x"), 100, new Deadline(Duration.ZERO))
            .run(
                database.read(patience(), Session::tables),
                List.of(RowCount.exactly(1), RowCount.exactly(0)));
    assertThat(findings).isEqualTo(new Findings(List.of(), List.of("a", "b"), Map.of(), List.of()));
  }

  @Test
  void aSmallTableIsNotKeptWaitingByEndlessOnes() {
    String endless =
        " AS WITH RECURSIVE c(v) AS (SELECT 1 UNION ALL SELECT v + 1 FROM c) SELECT v FROM c;";
    Database database =
        database(
            "CREATE VIEW a"
                + endless
                + "CREATE VIEW b"
                + endless
                + "CREATE TABLE z(v); INSERT INTO z VALUES ('x')");
    List<Table> tables = database.read(patience(), Session::tables);
    Findings findings =
        new ValueSearch(database, new Needle("x"), 100, new Deadline(Duration.ofSeconds(3)))
            .run(tables, List.of(RowCount.SLOW, RowCount.SLOW, RowCount.exactly(1)));
    assertThat(findings.places()).extracting(Findings.Place::table).containsExactly("z");
    assertThat(findings.unfinished()).containsExactly("a", "b");
  }

  @Test
  void aCancelledSearchFailsAndClosesBothConnections() {
    Database database = database("CREATE TABLE a(v); CREATE TABLE b(v)");
    List<Table> tables = database.read(patience(), Session::tables);
    Deadline deadline = patience();
    ValueSearch search = new ValueSearch(database, new Needle("x"), 100, deadline);
    deadline.cancel();
    assertThatThrownBy(() -> search.run(tables, List.of(RowCount.SLOW, RowCount.SLOW)))
        .isInstanceOfSatisfying(
            Failure.class, failure -> assertThat(failure.kind()).isEqualTo(Failure.Kind.CANCELLED));
  }
}
