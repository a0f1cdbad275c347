package dev.porthole.sqlite.ffi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.database.Value;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VfsTest {

  @RegisterExtension final Harness harness = new Harness();

  @Test
  void onlyAConnectionsOwnOpenTemporaryFilesCountTowardsItsLimit() {
    try (Connection limited = Harness.connect(harness.file("test.db", ""));
        Connection other = Harness.connect(harness.file("other.db", ""))) {
      limited.vfs().limitTemporaryFiles(20_000_000);
      Harness.direct(other, "CREATE TEMP TABLE big AS SELECT zeroblob(30000000)");
      for (int i = 0; i < 4; i++) {
        assertThat(Harness.direct(limited, distinct(6000)))
            .containsExactly(List.of(new Value.Int(6000)));
      }
      assertThat(limited.vfs().hasOverflowed()).isFalse();
      assertThatThrownBy(() -> Harness.direct(limited, distinct(60_000)))
          .hasMessageContaining("full");
      assertThat(limited.vfs().hasOverflowed()).isTrue();
    }
  }

  @Test
  void aSortOnSeveralThreadsIsStoppedAtTheLimit() {
    try (Connection connection = Harness.connect(harness.file("test.db", ""))) {
      connection.vfs().limitTemporaryFiles(10_000_000);
      String sort = Harness.ENDLESS.replace("count(*)", "n, zeroblob(100)") + " ORDER BY -n";
      assertThatThrownBy(() -> Harness.direct(connection, "PRAGMA threads = 2;" + sort))
          .hasMessageContaining("full");
    }
  }

  private static String distinct(int rows) {
    return "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT "
        + rows
        + ") SELECT count(DISTINCT n || hex(zeroblob(400))) FROM c";
  }

  @Test
  void noDatabaseFileIsClosedWhileAnotherIsBeingLocked() throws InterruptedException {
    Connection connection = Harness.connect(harness.database("CREATE TABLE t(a)"));
    Thread closing = new Thread(connection::close);
    synchronized (Vfs.LOCKING_OR_CLOSING) {
      closing.start();
      while (closing.isAlive() && closing.getState() != Thread.State.BLOCKED) {
        Thread.onSpinWait();
      }
      assertThat(closing.isAlive()).isTrue();
    }
    closing.join();
  }
}
