package dev.porthole.insight.compare;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two lists, as the items that pair up and those left on each side. */
record Matching<T>(List<Pair<T>> pairs, Pair<List<T>> unpaired) {
  /** Exact names pair first, and then the rest in any letter case. */
  static <T> Matching<T> byName(Pair<List<T>> lists, Function<T, String> name) {
    Matching<T> exact = by(lists, name);
    Matching<T> rest = by(exact.unpaired, item -> name.apply(item).toLowerCase(Locale.ROOT));
    return new Matching<>(
        Stream.concat(exact.pairs.stream(), rest.pairs.stream()).toList(), rest.unpaired);
  }

  /** Each item pairs at most once, so a duplicate is left over. */
  static <T> Matching<T> by(Pair<List<T>> lists, Function<T, String> key) {
    Map<String, List<T>> waiting =
        lists.other().stream()
            .collect(
                Collectors.groupingBy(
                    key, LinkedHashMap::new, Collectors.toCollection(ArrayList::new)));
    List<Pair<T>> pairs = new ArrayList<>();
    List<T> left = new ArrayList<>();
    for (T item : lists.base()) {
      List<T> same = waiting.get(key.apply(item));
      if (same == null || same.isEmpty()) {
        left.add(item);
      } else {
        pairs.add(new Pair<>(item, same.removeFirst()));
      }
    }
    return new Matching<>(
        pairs, new Pair<>(left, waiting.values().stream().flatMap(List::stream).toList()));
  }
}
