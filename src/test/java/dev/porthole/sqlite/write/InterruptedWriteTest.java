package dev.porthole.sqlite.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Value;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.tools.Runner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A write that is stopped, one way or another, when the file is already half changed. */
class InterruptedWriteTest {
  /** The blobs outgrow the page cache, so pages reach the file before the statement hangs. */
  private static final String HANGS =
      "UPDATE t SET name = CASE WHEN id < 900 THEN zeroblob(10000) ELSE ("
          + Harness.ENDLESS
          + ") END";

  private static final String CONTENTS = "SELECT count(*), sum(length(name)) FROM t";

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(Harness.numbers(1000));
  private final List<List<Value>> before = Harness.direct(file, CONTENTS);

  private void awaitSpill(BooleanSupplier stillRunning) throws Exception {
    while (Files.size(file) < 2_000_000) {
      assertThat(stillRunning.getAsBoolean()).as("the write is still running").isTrue();
      Thread.sleep(10);
    }
  }

  private void assertUnchanged() {
    assertThat(Harness.direct(file, "PRAGMA integrity_check"))
        .containsExactly(List.of(new Value.Text("ok")));
    assertThat(Harness.direct(file, CONTENTS)).isEqualTo(before);
  }

  @Test
  void aKilledProcessLeavesASoundDatabase() throws Exception {
    Process process =
        harness
            .process(
                "call", "execute", "sql=" + HANGS, "--db", file, "--allow-writes", "--timeout", 300)
            .start();
    try {
      awaitSpill(process::isAlive);
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(file.resolveSibling("test.db-journal")).isNotEmptyFile();
    assertUnchanged();
  }

  @Test
  void aCancelledWriteRollsBack() throws Exception {
    Runner.Running write =
        harness
            .serve("--db", file, "--allow-writes", "--timeout", 300)
            .start("execute", "sql", HANGS);
    awaitSpill(() -> !write.answer().isDone());
    write.cancel().run();
    assertThat(write.answer().join().text()).startsWith("Cancelled:");
    assertUnchanged();
  }

  @Test
  void theAnswerSaysSavedExactlyWhenItWasWheneverTheCancellationComes() {
    Server server = harness.serve("--db", file, "--allow-writes", "--timeout", 300);
    long saved = 0;
    for (int step = 0; step < 60; step++) {
      Runner.Running write = server.start("execute", "sql", "INSERT INTO t(name) VALUES ('late')");
      LockSupport.parkNanos(step * 200_000L);
      write.cancel().run();
      saved += write.answer().join().isError() ? 0 : 1;
    }
    assertThat(server.rows("SELECT count(*) FROM t WHERE name = 'late'"))
        .isEqualTo("[[" + saved + "]]");
  }

  @Test
  void aCommitThatAReaderHoldsUpIsNotSaved() {
    try (Connection reader = Harness.connect(file)) {
      Harness.direct(reader, "BEGIN; SELECT count(*) FROM t");
      assertThat(
              harness
                  .serve("--db", file, "--allow-writes", "--timeout", 0.3)
                  .error("execute", "sql", "DELETE FROM t"))
          .containsAnyOf("Unavailable:", "Timed out:");
    }
    assertUnchanged();
  }
}
