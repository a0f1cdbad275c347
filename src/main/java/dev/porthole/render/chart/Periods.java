package dev.porthole.render.chart;

import dev.porthole.database.Value;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Weeks, months and quarters as labels, such as 2025-W07, 2025-31, 202503 and 2025-Q1, of which
 * none may be skipped.
 */
final class Periods {
  private static final Pattern WEEK =
      Pattern.compile("((?:19|20)\\d\\d)(-W?|[ /]?W|)([0-4]\\d|5[0-3])");
  private static final Pattern QUARTER = Pattern.compile("(\\d{4})([- /]?Q)([1-4])");
  private static final int MAX_YEARS = 100;

  private Periods() {}

  /** Whether these are all periods of one form, and each comes once. */
  static boolean takes(List<Value> xs) {
    List<String> labels = xs.stream().map(Value::asText).sorted().toList();
    return labels.size() > 1
        && Set.copyOf(labels).size() == labels.size()
        && Stream.of(WEEK, QUARTER)
            .anyMatch(form -> labels.stream().allMatch(form.asMatchPredicate()))
        && labels.stream().map(label -> parts(label).group(2)).distinct().count() == 1
        && year(labels.getLast()) - year(labels.getFirst()) <= MAX_YEARS;
  }

  /** The rows in order, with an empty one for each period that has none. */
  static List<List<Value>> filled(List<List<Value>> rows) {
    TreeMap<String, List<Value>> all = new TreeMap<>();
    rows.forEach(row -> all.put(row.getFirst().asText(), row));
    String first = all.firstKey();
    String last = all.lastKey();
    boolean weeks = WEEK.matcher(first).matches();
    String infix = parts(first).group(2);
    boolean months =
        infix.isEmpty()
            && all.keySet().stream().allMatch(label -> label.matches("....(0[1-9]|1[0-2])"));
    for (int year = year(first); year <= year(last); year++) {
      // Only ISO's numbering tells which years have a week 53.
      long inYear =
          infix.endsWith("W")
              ? IsoFields.WEEK_OF_WEEK_BASED_YEAR
                  .rangeRefinedBy(LocalDate.of(year, 6, 1))
                  .getMaximum()
              : months ? 12 : weeks ? 52 : 4;
      for (int part = 1; part <= inYear; part++) {
        String label =
            String.format(Locale.ROOT, weeks ? "%04d%s%02d" : "%04d%s%d", year, infix, part);
        if (label.compareTo(first) > 0 && label.compareTo(last) < 0) {
          List<Value> empty =
              new ArrayList<>(Collections.nCopies(rows.getFirst().size(), Value.Null.NULL));
          empty.set(0, new Value.Text(label));
          all.putIfAbsent(label, empty);
        }
      }
    }
    return List.copyOf(all.values());
  }

  private static Matcher parts(String label) {
    return Stream.of(WEEK, QUARTER)
        .map(form -> form.matcher(label))
        .filter(Matcher::matches)
        .findFirst()
        .orElseThrow();
  }

  private static int year(String label) {
    return Integer.parseInt(label.substring(0, 4));
  }
}
