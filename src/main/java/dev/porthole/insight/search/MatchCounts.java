package dev.porthole.insight.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Value;
import dev.porthole.text.EncodedBytes;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts one column's matches, in bounded memory. */
final class MatchCounts {
  private static final int MAX_KEPT = 1000;
  private static final int SHOWN = 3;

  /** Variants of the very text are what a WHERE clause needs, so more of them are shown. */
  private static final int SHOWN_WHOLE = 8;

  private final Needle needle;
  private final int maxChars;
  private final Map<Value, Long> counts = new LinkedHashMap<>();
  private long rows;

  MatchCounts(Needle needle, int maxChars) {
    this.needle = needle;
    this.maxChars = maxChars;
  }

  /** Takes a value that the {@link SearchFilter} let through, which has already judged numbers. */
  void offer(Value value) {
    if (value instanceof Value.Text text) {
      if (needle.isIn(text.value())) {
        count(new Value.Text(needle.excerpt(text.value(), maxChars)));
      }
    } else if (value instanceof Value.Blob blob) {
      offerBlob(blob);
    } else if (!(value instanceof Value.Null)) {
      count(value);
    }
  }

  /** A match stays a BLOB, so that the answer can say so. */
  private void offerBlob(Value.Blob blob) {
    if (needle.uuidBlobs().contains(blob)) {
      count(blob);
    } else if (EncodedBytes.text(blob.bytes(), blob.size()).orElse(null) instanceof String text
        && needle.isIn(text)) {
      byte[] excerpt = needle.excerpt(text, maxChars).getBytes(UTF_8);
      count(new Value.Blob(excerpt, excerpt.length));
    }
  }

  private void count(Value value) {
    rows++;
    if (counts.computeIfPresent(value, (_, count) -> count + 1) == null
        && (counts.size() < MAX_KEPT || (counts.size() < 2 * MAX_KEPT && isWhole(value)))) {
      counts.put(value, 1L);
    }
  }

  private boolean isWhole(Value value) {
    return switch (value) {
      case Value.Text text -> needle.isAllOf(text.value());
      case Value.Blob blob ->
          needle.uuidBlobs().contains(blob) || needle.isAllOf(new String(blob.bytes(), UTF_8));
      default -> true;
    };
  }

  Optional<Findings.Place> place(String table, String column, boolean complete) {
    List<Findings.Spelling> ranked =
        counts.entrySet().stream()
            .map(
                each ->
                    new Findings.Spelling(each.getKey(), each.getValue(), isWhole(each.getKey())))
            .sorted(
                Comparator.comparing(Findings.Spelling::whole)
                    .thenComparingLong(Findings.Spelling::rows)
                    .reversed())
            .toList();
    long whole = ranked.stream().filter(Findings.Spelling::whole).count();
    List<Findings.Spelling> shown =
        ranked.stream().limit(Math.clamp(whole, SHOWN, SHOWN_WHOLE)).toList();
    return rows == 0
        ? Optional.empty()
        : Optional.of(
            new Findings.Place(table, column, rows, complete, shown, ranked.size() > shown.size()));
  }
}
