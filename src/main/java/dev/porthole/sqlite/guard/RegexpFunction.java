package dev.porthole.sqlite.guard;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.porthole.sqlite.ffi.Hooks;
import dev.porthole.sqlite.ffi.NativeValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code text REGEXP pattern}, by RE2, whose time is linear in the text. */
final class RegexpFunction implements Hooks.Scalar {
  private static final int MAX_PATTERN_LENGTH = 10_000;

  /** RE2/J writes counted repeats out in full, so nested ones multiply. */
  private static final int MAX_EXPANSION = 200_000;

  private final BooleanSupplier mustStop;
  private @Nullable Pattern last;

  RegexpFunction(BooleanSupplier mustStop) {
    this.mustStop = mustStop;
  }

  @Override
  public @Nullable Object apply(List<NativeValue> arguments) {
    if (arguments.stream().anyMatch(value -> value.type() == NativeValue.NULL)) {
      return null;
    }
    Pattern pattern = compile(arguments.get(0).text());
    return pattern.matcher(new StoppableText(arguments.get(1).text(), mustStop)).find() ? 1L : 0L;
  }

  private Pattern compile(String source) {
    if (last != null && last.pattern().equals(source)) {
      return last;
    }
    if (source.length() > MAX_PATTERN_LENGTH || expansion(source) > MAX_EXPANSION) {
      throw new IllegalArgumentException(
          "the REGEXP pattern is too large. Shorten it, or use fewer {n} repeats");
    }
    try {
      last = Pattern.compile(source);
      return last;
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "REGEXP: %s at `%s`. The syntax is RE2's, which has no look-around or back-references"
              .formatted(e.getDescription(), e.getPattern()),
          e);
    }
  }

  /** About how long the pattern is once its counted repeats are written out. */
  private static double expansion(String pattern) {
    Deque<Double> outer = new ArrayDeque<>();
    double size = 0;
    double operand = 1;
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      int close = c == '{' ? pattern.indexOf('}', i) : -1;
      if (c == '(') {
        outer.push(size);
        size = 0;
      } else if (c == ')' && !outer.isEmpty()) {
        operand = size;
        size += outer.pop();
      } else if (close > 0 && pattern.substring(i + 1, close).matches("\\d{1,4}(,\\d{0,4})?")) {
        int times =
            Stream.of(pattern.substring(i + 1, close).split(",", 0))
                .mapToInt(Integer::parseInt)
                .max()
                .orElse(1);
        size += operand * times;
        operand *= times;
        i = close;
      } else {
        // An escaped or bracketed parenthesis is no group.
        i = c == '\\' ? i + 1 : c == '[' ? endOfClass(pattern, i) : i;
        operand = 1;
        size++;
      }
    }
    return size + outer.stream().mapToDouble(Double::doubleValue).sum();
  }

  private static int endOfClass(String pattern, int open) {
    int at = open + (pattern.startsWith("[^", open) ? 2 : 1);
    do {
      int named = pattern.startsWith("[:", at) ? pattern.indexOf(":]", at) : -1;
      at = named > 0 ? named + 2 : at + (pattern.startsWith("\\", at) ? 2 : 1);
    } while (at < pattern.length() && pattern.charAt(at) != ']');
    return at;
  }

  /** Text that ends a match when the call's time is up, which SQLite's interrupt cannot do. */
  private record StoppableText(String text, BooleanSupplier mustStop) implements CharSequence {
    @Override
    public char charAt(int index) {
      if ((index & 0x3ff) == 0x3ff && mustStop.getAsBoolean()) {
        throw new IllegalStateException("interrupted");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
