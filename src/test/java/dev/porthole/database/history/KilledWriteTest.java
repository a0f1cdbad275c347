package dev.porthole.database.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Engine;
import dev.porthole.database.Query;
import dev.porthole.database.change.Write;
import dev.porthole.policy.Policy;
import dev.porthole.postgres.Postgres;
import dev.porthole.postgres.PostgresFixture;
import dev.porthole.sqlite.Sqlite;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stops a write or an undo before and after each thing that it stores, with no chance to clean up.
 */
class KilledWriteTest {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();

  /** Nothing in the source catches it, and the transaction ends as a lost connection's does. */
  private static final class Killed extends Error {}

  private record DyingStore(RecordStore real, AtomicInteger stepsLeft) implements RecordStore {
    private void step() {
      if (stepsLeft.decrementAndGet() < 0) {
        throw new Killed();
      }
    }

    @Override
    public void create(String name, byte[] header, byte[] body) throws IOException {
      for (byte[] part : List.of(Arrays.copyOf(header, header.length / 2), header)) {
        step();
        real.create(name, part, new byte[0]);
        step();
        real.delete(name);
      }
      real.create(name, header, body);
      step();
    }

    @Override
    public void update(String name, byte first, long maxLength) throws IOException {
      step();
      real.update(name, first, maxLength);
      step();
    }

    @Override
    public Map<String, Long> sizes() throws IOException {
      return real.sizes();
    }

    @Override
    public void requireRoom(long bytes) {}

    @Override
    public InputStream open(String name) throws IOException {
      return real.open(name);
    }

    @Override
    public void delete(String name) throws IOException {
      real.delete(name);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void historyAndDatabaseAgreeAfterAKillAtEachStep(boolean onPostgres) {
    String script =
        "CREATE TABLE t(id INTEGER PRIMARY KEY); INSERT INTO t VALUES "
            + IntStream.rangeClosed(1, 20).mapToObj(id -> "(" + id + ")").collect(joining(", "));
    String target = onPostgres ? postgres.database(script) : harness.database(script).toString();
    Set<String> outcomes = new TreeSet<>();
    boolean killed = true;
    for (int steps = 0; killed; steps++) {
      Path folder = harness.folder().resolve("history" + steps);
      ChangeLog log =
          new ChangeLog(
              new DyingStore(
                  new FileRecordStore(folder.resolve("undo-history")), new AtomicInteger(steps)),
              10,
              1 << 20);
      Engine engine =
          onPostgres
              ? new Postgres(Map.of(), false, log)
              : new Sqlite(() -> Harness.SQLITE, true, log);
      String where = " FROM t WHERE id = " + (steps + 1);
      try (Database database = engine.open(target, Map.of(), () -> Policy.NONE, _ -> {})) {
        Write write =
            new Write(new Query("DELETE" + where), false, OptionalLong.empty(), 10, false, 100);
        Deadline deadline = new Deadline(Duration.ofMinutes(1));
        database.undo(database.write(write, deadline).changeId(), deadline);
        killed = false;
      } catch (Killed e) {
        outcomes.add(
            outcome(
                harness.serve("--db", target, "--allow-writes", "--history-dir", folder), where));
      }
    }
    assertThat(outcomes)
        .containsExactlyInAnyOrder(
            "row there, not listed",
            "row there, not known to be saved, refused",
            "row gone, not known to be saved, " + (onPostgres ? "undone" : "refused"),
            "row gone, saved, undone",
            "row gone, saved; its undo did not report back, undone",
            "row there, saved; its undo did not report back, refused",
            "row there, undone, refused");
  }

  private static String outcome(Server server, String where) {
    Supplier<String> row =
        () -> server.rows("SELECT 1" + where).equals("[]") ? "row gone" : "row there";
    String before = row.get();
    Matcher listed =
        Pattern.compile("(?m)^\\| (\\w{12}) \\|.* 1 \\| (.*) \\| DELETE")
            .matcher(server.ok("list_changes"));
    if (!listed.find()) {
      return before + ", not listed";
    }
    if (before.equals("row there") && listed.group(2).startsWith("not known")) {
      // The caller saw no answer and sends it again. Undoing the first try must not undo this one.
      server.ok("execute", "sql", "DELETE" + where);
    }
    String then = row.get();
    boolean refused = server.call("undo", "change_id", listed.group(1)).isError();
    assertThat(row.get()).isEqualTo(refused ? then : "row there");
    return before + ", " + listed.group(2) + ", " + (refused ? "refused" : "undone");
  }
}
