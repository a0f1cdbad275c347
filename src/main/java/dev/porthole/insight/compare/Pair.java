package dev.porthole.insight.compare;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A thing of the chosen database, and its counterpart in the other. */
public record Pair<T>(T base, T other) {
  public <R> Pair<R> map(Function<T, R> function) {
    return new Pair<>(function.apply(base), function.apply(other));
  }

  /** Combines each with the same side of another pair. */
  public <U, R> Pair<R> with(Pair<U> second, BiFunction<T, U, R> function) {
    return new Pair<>(function.apply(base, second.base), function.apply(other, second.other));
  }

  public List<T> both() {
    return List.of(base, other);
  }

  public boolean isSame() {
    return base.equals(other);
  }
}
