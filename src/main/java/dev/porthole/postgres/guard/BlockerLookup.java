package dev.porthole.postgres.guard;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.postgres.wire.Address;
import dev.porthole.postgres.wire.Pool;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Asks on a second connection whom a statement waits for, shortly before its time for locks ends.
 * Once the wait has failed, the server no longer knows.
 */
final class BlockerLookup implements AutoCloseable {
  private static final long LEAD_MILLIS = 400;
  private static final long PATIENCE_MILLIS = 250;

  private final CompletableFuture<String> found = new CompletableFuture<>();
  private final Deadline.Alarm alarm;
  private volatile boolean started;

  /** The backend is its pid and the start of its server, since a second login may reach another. */
  BlockerLookup(Address address, String backend, long lockMillis) {
    Duration delay = Duration.ofMillis(Math.max(lockMillis - LEAD_MILLIS, lockMillis / 2));
    alarm =
        new Deadline(delay)
            .onStop(
                () -> {
                  started = true;
                  Thread.startVirtualThread(() -> found.complete(ask(address, backend)));
                });
  }

  private static String ask(Address address, String backend) {
    try (Pool own = new Pool(address);
        Transaction transaction = Transaction.unwatched(own, new Deadline(Duration.ofSeconds(1)))) {
      return new Backends(transaction).blockersOf(backend);
    } catch (Failure e) {
      // The lock matters more than its holder.
      return "";
    }
  }

  /** A sentence, or nothing if the statement waited for nobody. */
  String result() {
    return started
        ? found.completeOnTimeout("", PATIENCE_MILLIS, TimeUnit.MILLISECONDS).join()
        : "";
  }

  @Override
  public void close() {
    alarm.close();
  }
}
