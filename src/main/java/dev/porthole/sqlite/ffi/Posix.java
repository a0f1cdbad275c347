package dev.porthole.sqlite.ffi;

import java.io.File;
import java.lang.foreign.MemorySegment;

/** What the C library knows of locks and users, and Java does not. */
public final class Posix {
  public static final boolean PRESENT = File.separatorChar == '/';

  private static final int SEEK_SET = 0;
  private static final int F_TEST = 3;

  /** Looked up on first use, which Windows never makes. */
  private static final class LibcFunctions {
    static final MemorySegment LSEEK = NativeCalls.LINKER.defaultLookup().findOrThrow("lseek");
    static final MemorySegment LOCKF = NativeCalls.LINKER.defaultLookup().findOrThrow("lockf");
    static final MemorySegment GETEUID = NativeCalls.LINKER.defaultLookup().findOrThrow("geteuid");
  }

  private Posix() {}

  /** Whether another process has locked a byte. It only asks: no lock is taken or dropped. */
  static boolean isLockedByOthers(int descriptor, long offset) {
    return PRESENT
        && NativeCalls.call(LibcFunctions.LSEEK, descriptor, offset, SEEK_SET) == offset
        && (int) NativeCalls.call(LibcFunctions.LOCKF, descriptor, F_TEST, 1) != 0;
  }

  /** geteuid. */
  public static int userId() {
    return (int) NativeCalls.call(LibcFunctions.GETEUID);
  }
}
