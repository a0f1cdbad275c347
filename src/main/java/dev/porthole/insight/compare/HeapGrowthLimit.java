package dev.porthole.insight.compare;

/**
 * Keeps the heap flat during a scan. A driver's batch of rows outlives a young collection, and the
 * serial collector grows the heap to its maximum before it collects such garbage.
 */
final class HeapGrowthLimit {
  private static final long MAX_GROWTH_BYTES = 32L << 20;

  private long baseline = used();

  void check() {
    if (used() - baseline > Math.max(MAX_GROWTH_BYTES, baseline)) {
      System.gc();
      baseline = used();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
