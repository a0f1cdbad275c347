package dev.porthole.sqlite.ffi;

import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Upcalls from C into Java. SQLite is given one shared entry point and a key as its context
 * pointer, because every new entry point is costly and is never freed.
 */
final class Callbacks {
  /** A callback's words after the context pointer; those that C does not pass hold garbage. */
  interface Callback {
    long run(long[] words);
  }

  /** SQLITE_DENY to the authorizer and "stop" to the progress handler. */
  private static final long REFUSE = 1;

  private static final Map<Long, Callback> TARGETS = new ConcurrentHashMap<>();
  private static final AtomicLong KEYS = new AtomicLong();

  /** For every callback whose first argument is its context pointer. */
  static final long ENTRY = entry();

  /** Returns 0, which is SQLITE_OK, and does nothing else. */
  static final long NO_OP = stub(find("succeed", long.class, 6), 7);

  /** For a second method of an object whose address is a key already: it finds the key plus 1. */
  static final long SECOND_ENTRY = stub(find("dispatchSecond", long.class, 6), 7);

  private Callbacks() {}

  /** For a method of a C object, which is given that object's address in place of a context. */
  static void register(long address, Callback target) {
    TARGETS.put(address, target);
  }

  static long register(Callback target) {
    long key = KEYS.incrementAndGet();
    TARGETS.put(key, target);
    return key;
  }

  static void forget(long key) {
    TARGETS.remove(key);
  }

  /** An exception that left this method would end the JVM. */
  static long dispatch(long key, long a, long b, long c, long d, long e, long f) {
    try {
      Callback target = TARGETS.get(key);
      return target == null ? REFUSE : target.run(new long[] {a, b, c, d, e, f});
    } catch (Throwable failure) {
      return REFUSE;
    }
  }

  static long dispatchSecond(long key, long a, long b, long c, long d, long e, long f) {
    return dispatch(key + 1, a, b, c, d, e, f);
  }

  static long succeed(long key, long a, long b, long c, long d, long e, long f) {
    return 0;
  }

  /** An entry point for SQL functions, whose key is found through their first argument. */
  static long functionEntry(Library library) {
    return stub(
        MethodHandles.insertArguments(find("dispatchFunction", Library.class, 3), 0, library), 3);
  }

  static long dispatchFunction(Library library, long context, long count, long values) {
    try {
      return dispatch(
          library.call(NativeFunction.USER_DATA, context), context, count, values, 0, 0, 0);
    } catch (Throwable failure) {
      return REFUSE;
    }
  }

  private static long entry() {
    return stub(find("dispatch", long.class, 6), 7);
  }

  private static MethodHandle find(String name, Class<?> first, int words) {
    try {
      MethodType type = NativeCalls.words(words).toMethodType().insertParameterTypes(0, first);
      return MethodHandles.lookup().findStatic(Callbacks.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static long stub(MethodHandle target, int words) {
    return NativeCalls.LINKER
        .upcallStub(target, NativeCalls.words(words), Arena.global())
        .address();
  }
}
