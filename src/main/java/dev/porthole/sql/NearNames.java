package dev.porthole.sql;

import dev.porthole.text.Wording;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds what a misspelt name probably meant. */
public final class NearNames {
  private static final int MAX_SUGGESTIONS = 3;

  private static final int MAX_NAME_LENGTH = 200;

  private NearNames() {}

  /** Up to three candidates, the closest first. */
  public static List<String> of(String wrong, Collection<String> candidates) {
    if (wrong.length() > MAX_NAME_LENGTH) {
      return List.of();
    }
    String wanted = simplify(wrong);
    int limit = Math.clamp((wanted.length() + 1) / 3, 1, 3);
    var edits = new DamerauLevenshteinDistance(limit);
    Map<String, Integer> distances = new LinkedHashMap<>();
    for (String candidate : candidates) {
      String simple = simplify(candidate);
      int distance = edits.apply(wanted, simple);
      if (distance >= 0) {
        distances.put(candidate, distance);
      } else if (Math.min(wanted.length(), simple.length()) >= 3
          && (simple.contains(wanted) || wanted.contains(simple))) {
        distances.put(candidate, limit + Math.abs(simple.length() - wanted.length()));
      }
    }
    int best = distances.values().stream().min(Integer::compare).orElse(0);
    return distances.entrySet().stream()
        .filter(entry -> best > limit || entry.getValue() <= best + 1)
        .sorted(Map.Entry.comparingByValue())
        .limit(MAX_SUGGESTIONS)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** {@code " Did you mean a or b?"}, or nothing when no candidate is near. */
  public static String suggestion(String wrong, Collection<String> candidates) {
    List<String> near = of(wrong, candidates);
    return near.isEmpty() ? "" : " Did you mean " + String.join(" or ", near) + "?";
  }

  /**
   * @deprecated Use {@link Wording}.
   */
  @Deprecated
  public static String listing(String lead, List<String> names, String otherwise) {
    return Wording.listing(lead, names, otherwise);
  }

  private static String simplify(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace(" ", "").replace("\"", "");
  }
}
