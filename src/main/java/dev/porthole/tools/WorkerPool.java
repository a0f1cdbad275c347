package dev.porthole.tools;

import java.time.Duration;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Platform threads for calls: an idle one if there is one, else a new one, else a queue. */
final class WorkerPool implements AutoCloseable {
  static final int MAX_THREADS = 64;
  private static final int MAX_WAITING = 10_000;
  private static final Duration WINDING_UP = Duration.ofMillis(1500);

  /** SQLite recurses on nested SQL, and overflowing in C ends the process. Unused stack is free. */
  private static final long STACK_BYTES = 128L << 20;

  /** Takes work only when a thread is waiting, which makes the pool grow before it queues. */
  private static final class HandoffQueue extends LinkedTransferQueue<Runnable> {
    @Override
    public boolean offer(Runnable work) {
      return tryTransfer(work);
    }
  }

  private final AtomicInteger unfinished = new AtomicInteger();
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          1,
          MAX_THREADS,
          30,
          TimeUnit.SECONDS,
          new HandoffQueue(),
          Thread.ofPlatform().name("porthole-call-", 1).daemon().stackSize(STACK_BYTES).factory(),
          (work, executor) -> ((HandoffQueue) executor.getQueue()).put(work));

  /** Says whether the work was taken. */
  synchronized boolean offer(Runnable work) {
    if (pool.isShutdown() || unfinished.get() >= MAX_THREADS + MAX_WAITING) {
      return false;
    }
    unfinished.incrementAndGet();
    pool.execute(
        () -> {
          try {
            work.run();
          } finally {
            unfinished.decrementAndGet();
          }
        });
    return true;
  }

  @Override
  public void close() {
    synchronized (this) {
      pool.shutdown();
    }
    try {
      pool.awaitTermination(WINDING_UP.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
