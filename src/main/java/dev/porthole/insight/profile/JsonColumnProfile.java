package dev.porthole.insight.profile;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.insight.profile.ValueCounts.ValueCount;
import dev.porthole.insight.stored.JsonPaths;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.TypeFamily;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys of a column of JSON, and the values in it that are not JSON. */
final class JsonColumnProfile {

  private static final int MAX_KEYS = 1_000;
  private static final int MAX_DEPTH = 3;

  private final Map<String, Long> keys = new LinkedHashMap<>();
  private final List<ValueCount> malformed = new ArrayList<>();
  private long valid;

  private JsonColumnProfile() {}

  /** Nothing, unless the column is evidently meant for JSON. */
  static List<ColumnFinding> findings(
      Column column, List<ValueCount> texts, ProfiledRows profiled) {
    long bracketed = ValueCounts.rows(texts.stream().filter(entry -> opens(entry.text())).toList());
    // Arrays and ranges are written with the same brackets.
    if (bracketed * 3 < ValueCounts.rows(texts) || column.family() == TypeFamily.COLLECTION) {
      return List.of();
    }
    JsonColumnProfile json = new JsonColumnProfile();
    texts.forEach(json::add);
    return json.valid == 0 || json.valid * 4 < bracketed ? List.of() : json.findings(profiled);
  }

  private static boolean opens(String text) {
    String start = text.stripLeading();
    return start.startsWith("{") || start.startsWith("[");
  }

  private List<ColumnFinding> findings(ProfiledRows profiled) {
    List<String> listed =
        keys.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(key -> Words.visible(Wording.start(key.getKey(), 40)) + share(key.getValue()))
            .toList();
    ColumnFinding shape =
        ColumnFinding.fact(
            room ->
                listed.isEmpty()
                    ? "JSON with no keys"
                    : "JSON keys: " + Wording.some(listed, 1 + 2 * room));
    String fails = ", on which JSON functions fail";
    ColumnFinding hazard =
        ColumnFinding.hazard(
            room -> "Malformed JSON in " + profiled.suchAs(malformed, 1, room) + fails);
    return malformed.isEmpty() ? List.of(shape) : List.of(shape, hazard);
  }

  private String share(long rows) {
    return rows == valid ? "" : " (" + Words.share(rows, valid) + ")";
  }

  private void add(ValueCount entry) {
    Set<String> found = new LinkedHashSet<>();
    // The start of a long value cannot be judged, though it shows some keys.
    if (JsonPaths.collect(entry.text(), MAX_DEPTH, found)
        || (entry.value() instanceof Value.Text text && text.isCut() && opens(text.value()))) {
      valid += entry.rows();
      for (String key : found) {
        if (keys.size() < MAX_KEYS || keys.containsKey(key)) {
          keys.merge(key, entry.rows(), Long::sum);
        }
      }
    } else {
      malformed.add(entry);
    }
  }
}
