package dev.porthole.sqlite.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.database.Deadline;
import dev.porthole.sqlite.ffi.Connection;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatchTest {
  @RegisterExtension final Harness harness = new Harness();

  @Test
  void aSortThatFillsTheDiskIsStopped() {
    String sort = Harness.ENDLESS.replace("count(*)", "n, zeroblob(100)") + " ORDER BY -n";
    try (Connection connection = Harness.connect(harness.file("test.db", ""));
        Watch watch = new Watch(connection, new Deadline(Duration.ofMinutes(1)), 1 << 20)) {
      assertThatThrownBy(() -> Harness.direct(connection, sort)).hasMessage("interrupted");
      assertThat(watch.hasSpilled()).isTrue();
    }
  }

  @Test
  void aSliceThatRunsOutLeavesTheConnectionUsable() {
    try (Connection connection = Harness.connect(harness.file("test.db", ""));
        Watch watch = new Watch(connection, new Deadline(Duration.ofMinutes(1)), Long.MAX_VALUE)) {
      assertThat(
              watch.within(Duration.ofMillis(5), () -> Harness.direct(connection, Harness.ENDLESS)))
          .isEmpty();
      assertThat(Harness.direct(connection, "SELECT 1")).hasSize(1);
    }
  }
}
