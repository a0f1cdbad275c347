package dev.porthole.tools.call;

import dev.porthole.database.Failure;
import dev.porthole.render.Budget;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a call gives back.
 *
 * @param png a picture, in Base64
 * @param viewData for the tool's view alone; the model does not read it
 */
public record Answer(
    List<String> texts,
    Failure.@Nullable Kind error,
    @Nullable String png,
    Map<String, Object> viewData) {
  /** An error that is made so has the kind {@code UNAVAILABLE}. */
  public Answer(
      List<String> texts, boolean isError, @Nullable String png, Map<String, Object> viewData) {
    this(texts, isError ? Failure.Kind.UNAVAILABLE : null, png, viewData);
  }

  public static Answer of(String text) {
    return of(List.of(text));
  }

  public static Answer of(List<String> texts) {
    return new Answer(texts, false, null, Map.of());
  }

  public static Answer of(Failure failure) {
    return new Answer(List.of(failure.text()), failure.kind(), null, Map.of());
  }

  public boolean isError() {
    return error != null;
  }

  /** Every block, as one text. */
  public String text() {
    return String.join("\n", texts);
  }

  public Answer within(Budget budget) {
    return budget.holds(texts)
        ? this
        : new Answer(List.of(budget.cut(text())), error, png, viewData);
  }
}
