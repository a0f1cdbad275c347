package dev.porthole.render;

import dev.porthole.database.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.RawValue;

/** Compact JSON in which no number loses a digit. */
public final class Json {
  /** Reads fractions as BigDecimal, since a double would round a long one. */
  public static final JsonMapper MAPPER =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** JavaScript clients round integers beyond this. */
  private static final long SAFE_INTEGER = (1L << 53) - 1;

  private Json() {}

  /** Writes maps, lists, strings, numbers and what {@link #of} gives. */
  public static String write(Object tree) {
    return MAPPER.writeValueAsString(tree);
  }

  /** A value as {@link #write} takes it. */
  public static @Nullable Object of(Value value) {
    return switch (value) {
      case Value.Null _ -> null;
      case Value.Int(long number) when number >= -SAFE_INTEGER && number <= SAFE_INTEGER -> number;
      case Value.Real(double number) when Double.isFinite(number) ->
          new RawValue(Cells.real(number));
      case Value.Bool truth -> truth.value();
      case Value.Blob blob ->
          new TreeMap<String, Object>(Map.of("bytes", blob.size(), "hex", Cells.leadingHex(blob)));
      case Value.Int _, Value.Real _, Value.Decimal _, Value.Text _ -> Cells.plain(value);
    };
  }

  /** A row as an array. */
  public static List<@Nullable Object> array(List<Value> row) {
    List<@Nullable Object> array = new ArrayList<>(row.size());
    row.forEach(value -> array.add(of(value)));
    return array;
  }

  /** A row as an object, with keys from {@link #keys}. */
  public static Map<String, @Nullable Object> object(List<String> keys, List<Value> row) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      object.put(keys.get(i), of(row.get(i)));
    }
    return object;
  }

  /** The columns' names, with a suffix on each repeat so that no value is lost. */
  public static List<String> keys(List<String> columns) {
    Set<String> taken = new HashSet<>(columns);
    Map<String, Integer> suffixes = new HashMap<>();
    List<String> keys = new ArrayList<>();
    for (String column : columns) {
      String key = column;
      if (suffixes.putIfAbsent(column, 1) != null) {
        do {
          key = column + "_" + suffixes.merge(column, 1, Integer::sum);
        } while (!taken.add(key));
      }
      keys.add(key);
    }
    return keys;
  }
}
