package dev.porthole.sqlite.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.database.Deadline;
import dev.porthole.sqlite.ffi.Connection;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatchdogTest {
  @RegisterExtension final Harness harness = new Harness();

  @Test
  void aSliceThatRunsOutLeavesTheConnectionUsable() {
    try (Connection connection = Harness.connect(harness.file("test.db", ""));
        Watchdog watchdog = new Watchdog(connection, new Deadline(Duration.ofMinutes(1)))) {
      assertThat(
              watchdog.within(
                  Duration.ofMillis(5), () -> Harness.direct(connection, Harness.ENDLESS)))
          .isEmpty();
      assertThat(Harness.direct(connection, "SELECT 1")).hasSize(1);
    }
  }
}
