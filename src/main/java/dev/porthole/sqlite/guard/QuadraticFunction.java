package dev.porthole.sqlite.guard;

import dev.porthole.sql.Names;
import dev.porthole.sqlite.ffi.NativeValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A built-in function whose time can be the product of its first two arguments' lengths. */
enum QuadraticFunction {
  INSTR(100, 5_000_000_000L),
  REPLACE(100, 5_000_000_000L),
  LIKE(16, 300_000_000),
  GLOB(16, 300_000_000),
  TRIM(10, 300_000_000),
  LTRIM(10, 300_000_000),
  RTRIM(10, 300_000_000),
  UNHEX(10, 300_000_000),
  JSON_PATCH(1000, 30_000_000_000L),
  JSONB_PATCH(1000, 30_000_000_000L);

  /** With a constant of up to this length, even the largest value takes only a second or two. */
  final int shortLength;

  /** So many steps take about a second. */
  private final long maxSteps;

  QuadraticFunction(int shortLength, long maxSteps) {
    this.shortLength = shortLength;
    this.maxSteps = maxSteps;
  }

  static Optional<QuadraticFunction> named(String name) {
    return Stream.of(values())
        .filter(function -> function.name().equalsIgnoreCase(name))
        .findFirst();
  }

  String sqlName() {
    return Names.fold(name());
  }

  boolean takesPattern() {
    return this == LIKE || this == GLOB;
  }

  List<Integer> arities() {
    return this == LIKE ? List.of(2, 3) : List.of(this == REPLACE ? 3 : 2);
  }

  /** Most large arguments are harmless: a search is slow only where it keeps matching in part. */
  boolean isQuick(NativeValue first, NativeValue second, Runnable checkDeadline) {
    long product = (long) first.size() * second.size();
    if (product <= maxSteps) {
      return true;
    }
    long steps =
        switch (this) {
          case INSTR, REPLACE -> searchSteps(bytes(first), bytes(second), checkDeadline);
          case LIKE -> patternSteps(bytes(second), bytes(first), '%', checkDeadline);
          case GLOB -> patternSteps(bytes(second), bytes(first), '*', checkDeadline);
          case TRIM, LTRIM, RTRIM -> trimSteps(bytes(first), bytes(second));
          case UNHEX, JSON_PATCH, JSONB_PATCH -> product;
        };
    return steps <= maxSteps;
  }

  private static byte[] bytes(NativeValue value) {
    ByteBuffer view = value.blob();
    byte[] bytes = new byte[view.remaining()];
    view.get(bytes);
    return bytes;
  }

  private long searchSteps(byte[] text, byte[] sought, Runnable checkDeadline) {
    int length = sought.length;
    long steps = 0;
    for (int at = 0; at + length <= text.length && steps <= maxSteps; at++) {
      if (text[at] == sought[0]) {
        checkDeadline.run();
        int mismatch = Arrays.mismatch(text, at, at + length, sought, 0, length);
        steps += mismatch < 0 ? length : mismatch;
        at += mismatch < 0 ? length - 1 : 0;
      }
    }
    return steps;
  }

  /** What follows each wildcard is tried at every position of the text. */
  private long patternSteps(byte[] text, byte[] pattern, char wildcard, Runnable checkDeadline) {
    long steps = 0;
    for (int start = 1; start < pattern.length && steps <= maxSteps; start++) {
      if (pattern[start - 1] == wildcard) {
        checkDeadline.run();
        // Any punctuation may be an escape or stand for other characters, so the rest may match.
        int letters = 0;
        while (start + letters < pattern.length && isLiteral(pattern[start + letters])) {
          letters++;
        }
        for (int at = 0; at < text.length && steps <= maxSteps; at++) {
          int same = 0;
          while (same < letters
              && at + same < text.length
              && (text[at + same] | 0x20) == (pattern[start + same] | 0x20)) {
            same++;
          }
          steps += same == letters ? pattern.length - start : same + 1;
        }
      }
    }
    return steps;
  }

  private static boolean isLiteral(byte letter) {
    return letter < 0 || letter == ' ' || Character.isLetterOrDigit(letter);
  }

  /** Each byte that may be trimmed is looked for among all of the characters. */
  private static long trimSteps(byte[] text, byte[] characters) {
    boolean[] trimmed = new boolean[256];
    for (int i = 0; i < characters.length; i++) {
      trimmed[characters[i] & 0xff] = true;
    }
    int start = 0;
    int end = text.length;
    while (start < end && trimmed[text[start] & 0xff]) {
      start++;
    }
    while (start < end && trimmed[text[end - 1] & 0xff]) {
      end--;
    }
    return (2L + start + text.length - end) * characters.length;
  }
}
