package dev.porthole.insight.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A 64-bit hash that is quick without the optimising compiler. It is not cryptographic. */
final class Hash64 {
  private Hash64() {}

  /**
   * Adds a part to a hash. A change to one part always changes the result, and the first part added
   * to 0 is itself, so integer keys keep their order.
   */
  static long add(long hash, long part) {
    return mix(hash) + part;
  }

  /** SplitMix64's finalizer, which is a bijection. */
  static long mix(long bits) {
    long mixed = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }

  /** The kind keeps equal bits of different meaning apart. */
  static long of(char kind, long bits) {
    return mix(add(kind, bits));
  }

  static long of(char kind, String text) {
    return of(kind, text.getBytes(UTF_8));
  }

  static long of(char kind, byte[] bytes) {
    long hash = of(kind, bytes.length);
    for (int at = 0; at < bytes.length; ) {
      long word = 0;
      for (int end = Math.min(at + Long.BYTES, bytes.length); at < end; at++) {
        word = word << Byte.SIZE | (bytes[at] & 0xff);
      }
      hash = mix(hash + word);
    }
    return hash;
  }
}
