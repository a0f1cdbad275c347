package dev.porthole.sqlite.storage;

import java.time.Duration;

/**
 * Leaves a gap between overlapping reads while a WAL keeps growing. The application can start its
 * WAL afresh only after a checkpoint that no reader holds up, and otherwise it grows without end.
 */
final class WalReadThrottle {
  /** Twice the size at which SQLite checkpoints by default. */
  static final long LARGE_WAL_BYTES = 8L << 20;

  private static final long PAUSE_NANOS = Duration.ofMillis(150).toNanos();
  private static final long INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

  private long lastWalBytes = Long.MAX_VALUE;
  private long lastRead = System.nanoTime();
  private long lastPause = System.nanoTime() - INTERVAL_NANOS;

  /** Asked before each read. */
  synchronized boolean holdsBackReaders(long walBytes) {
    long now = System.nanoTime();
    boolean growing = walBytes > Math.max(LARGE_WAL_BYTES, lastWalBytes);
    if (growing && now - lastRead < INTERVAL_NANOS && now - lastPause >= INTERVAL_NANOS) {
      lastPause = now;
    }
    lastWalBytes = walBytes;
    lastRead = now;
    return now - lastPause < PAUSE_NANOS;
  }
}
