package dev.porthole.postgres.write;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.database.change.Written;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.text.Wording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A preview really runs its statements. This keeps its waits short, and says which locks it held.
 */
public final class PreviewLocks {
  private static final Duration MAX_WAIT = Duration.ofMillis(500);
  private static final int MAX_NAMED = 5;

  /** The modes that hold other sessions up, the strongest first. */
  private enum LockMode {
    ACCESS_EXCLUSIVE("reads and writes"),
    EXCLUSIVE("writes"),
    SHARE_ROW_EXCLUSIVE("writes"),
    SHARE("writes"),
    SHARE_UPDATE_EXCLUSIVE("VACUUM and schema changes"),
    ROW_EXCLUSIVE("writes to the same rows"),
    ROW_SHARE("some writes to the rows that it locked or refers to");

    private final String blocks;

    LockMode(String blocks) {
      this.blocks = blocks;
    }
  }

  private static final String HELD =
      """
      SELECT coalesce(json_agg(json_build_object('relation', relation, 'mode', mode)), '[]') FROM pg_locks
      WHERE pid = pg_backend_pid() AND locktype = 'relation'\
      """;

  /** Asked after the rollback, which brings dropped tables back and takes new ones away. */
  private static final String NAMED =
      """
      SELECT c.oid::regclass::text, upper(l.mode) FROM json_to_recordset($1::json) l(relation oid, mode text)
      JOIN pg_class c ON c.oid = l.relation
      WHERE c.relnamespace <> 'pg_catalog'::regnamespace
        AND (c.relkind IN ('r', 'p', 'v', 'm', 'f') OR c.relkind = 'S' AND l.mode <> 'RowExclusiveLock')
      ORDER BY 1\
      """;

  private PreviewLocks() {}

  /** Does the work, rolls it back, and adds the note. */
  public static Written report(Transaction transaction, Function<Transaction, Written> work) {
    transaction.limitLockWait(MAX_WAIT);
    long start = System.nanoTime();
    Written written;
    try {
      written = work.apply(transaction);
    } catch (Failure e) {
      // Waiting for a lock has its own message.
      throw e.kind() == Failure.Kind.TIMED_OUT
              || (e.kind() != Failure.Kind.UNAVAILABLE
                  && System.nanoTime() - start > MAX_WAIT.toNanos())
          ? new Failure(
              e.kind(),
              e.reason()
                  + " Until then the preview held its locks, and other sessions may have waited.")
          : e;
    }
    String held = transaction.value(HELD).asText();
    transaction.abandon();
    List<List<Value>> locks = transaction.select(NAMED, held);
    long millis = Math.ceilDiv(System.nanoTime() - start, 1_000_000);

    Set<String> named = new HashSet<>();
    List<String> parts = new ArrayList<>();
    for (LockMode mode : LockMode.values()) {
      List<String> tables =
          locks.stream()
              .filter(lock -> lock.get(1).asText().equals(mode.name().replace("_", "") + "LOCK"))
              .map(lock -> lock.getFirst().asText())
              .filter(named::add)
              .toList();
      if (!tables.isEmpty()) {
        parts.add(
            "%s on %s (blocks %s)"
                .formatted(
                    mode.name().replace('_', ' '), Wording.some(tables, MAX_NAMED), mode.blocks));
      }
    }
    return parts.isEmpty()
        ? written
        : written.noting(
            "The preview held locks for up to "
                + Wording.count(millis)
                + " ms: "
                + String.join("; ", parts)
                + ".");
  }
}
