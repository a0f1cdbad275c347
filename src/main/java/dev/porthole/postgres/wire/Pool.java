package dev.porthole.postgres.wire;

import dev.porthole.database.Deadline;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * A bounded set of connections, opened on demand and closed when idle. A caller connects on its own
 * thread and in its own time, so a wrong password or a stopped server is reported at once and is
 * never retried in the background.
 */
public final class Pool implements AutoCloseable {
  public static final int MOST_CONNECTIONS = 16;
  private static final Duration IDLE = Duration.ofSeconds(30);
  private static final Duration PAUSE = Duration.ofMillis(25);
  private static final int PAUSES_PER_ATTEMPT = 20;
  private static final String TOO_MANY_CONNECTIONS = "53300";

  private final Address address;
  private final Semaphore free = new Semaphore(MOST_CONNECTIONS, true);
  private final LinkedHashMap<Wire, Deadline.Alarm> idle = new LinkedHashMap<>();

  private boolean closed;

  public Pool(Address address) {
    this.address = address;
  }

  public Address address() {
    return address;
  }

  /** A connection, to be given back. An idle one may prove to be lost. */
  public Wire take(Deadline deadline) {
    try {
      // In short waits, since cancelling a call does not interrupt its thread.
      while (!free.tryAcquire(PAUSE.toMillis(), TimeUnit.MILLISECONDS)) {
        deadline.check();
      }
      try {
        return idleOrNew(deadline);
      } catch (RuntimeException | Error | InterruptedException e) {
        free.release();
        throw e;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      deadline.cancel();
      throw deadline.failure();
    }
  }

  private Wire idleOrNew(Deadline deadline) throws InterruptedException {
    for (int pauses = 0; ; pauses++) {
      synchronized (this) {
        if (idle.pollLastEntry() instanceof Map.Entry<Wire, Deadline.Alarm> latest) {
          latest.getValue().close();
          return latest.getKey();
        }
      }
      deadline.check();
      if (pauses % PAUSES_PER_ATTEMPT == 0) {
        try {
          return new Wire(address, deadline.remaining());
        } catch (ServerError e) {
          // At the role's or the server's limit, another call's connection is worth waiting for.
          if (!e.is(TOO_MANY_CONNECTIONS) || isAlone() || deadline.remaining().toSeconds() < 1) {
            throw e;
          }
        }
      }
      Thread.sleep(PAUSE);
    }
  }

  private synchronized boolean isAlone() {
    return free.availablePermits() == MOST_CONNECTIONS - 1 && idle.isEmpty();
  }

  public void give(Wire wire) {
    boolean kept;
    synchronized (this) {
      kept = !closed && wire.isReusable();
      if (kept) {
        idle.put(
            wire, new Deadline(IDLE).onStop(() -> Thread.startVirtualThread(() -> expire(wire))));
      }
    }
    if (!kept) {
      wire.close();
    }

    free.release();
  }

  private synchronized void expire(Wire wire) {
    Deadline.Alarm alarm = idle.remove(wire);
    if (alarm != null) {
      alarm.close();
      wire.close();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    List.copyOf(idle.keySet()).forEach(this::expire);
  }
}
