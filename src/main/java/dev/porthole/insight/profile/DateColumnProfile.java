package dev.porthole.insight.profile;

import dev.porthole.database.schema.Column;
import dev.porthole.insight.profile.ValueCounts.ValueCount;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A column's values as dates, by notation. */
final class DateColumnProfile {
  /** A few numbers could be anything, unless the column's name or type says that they are times. */
  private static final int MIN_UNNAMED = 5;

  private static final int EARLY_VERDICT = 100;

  private final Map<Notation, List<ValueCount>> notations = new EnumMap<>(Notation.class);
  private final List<ValueCount> others = new ArrayList<>();

  private final boolean named;

  private DateColumnProfile(boolean named) {
    this.named = named;
  }

  /** Empty unless most of the values are dates. */
  static Optional<DateColumnProfile> of(Column column, List<ValueCount> entries) {
    DateColumnProfile dates = new DateColumnProfile(Declared.asTime(column));
    int found = 0;
    for (ValueCount entry : entries) {
      Optional<Notation> notation = Notation.of(entry.value());
      if (notation.isPresent()) {
        found++;
        dates.notations.computeIfAbsent(notation.get(), _ -> new ArrayList<>()).add(entry);
      } else if (!entry.text().equals("0") && !(entry.isText() && entry.text().isBlank())) {
        dates.others.add(entry);
        if (dates.others.size() > EARLY_VERDICT && dates.others.size() > 9 * found) {
          return Optional.empty();
        }
      }
    }
    long dated = dates.notations.values().stream().mapToLong(ValueCounts::rows).sum();
    boolean evident =
        !dates.notations.keySet().stream().allMatch(Notation::isNumeric)
            || dates.named
            || (!Declared.asCode(column)
                && dates.others.isEmpty()
                && entries.size() >= MIN_UNNAMED);
    return evident && dated > ValueCounts.rows(dates.others)
        ? Optional.of(dates)
        : Optional.empty();
  }

  /** The values of the commonest notation that sorts, which alone have a meaningful range. */
  List<ValueCount> sortable() {
    return notations.entrySet().stream()
        .filter(notation -> notation.getKey().sorts())
        .map(Map.Entry::getValue)
        .max(Comparator.comparingLong(ValueCounts::rows))
        .orElse(List.of());
  }

  List<ColumnFinding> findings(String name, Dialect dialect, ProfiledRows profiled) {
    List<ColumnFinding> findings = new ArrayList<>();
    Map<String, List<ValueCount>> formats = formats();
    Notation first = notations.keySet().iterator().next();
    if (formats.size() > 1) {
      findings.add(ColumnFinding.hazard(room -> mixed(formats, profiled, room)));
    } else if (first.isEpoch()) {
      var range =
          sortable().stream()
              .mapToDouble(entry -> Numeral.meant(entry.value()).orElseThrow())
              .summaryStatistics();
      boolean casts =
          !dialect.has(Trait.COERCES_TEXT) && sortable().stream().anyMatch(ValueCount::isText);
      String days = first.day(range.getMin()) + " to " + first.day(range.getMax());
      String fix =
          first.conversion(casts ? dialect.sql(Fragment.CAST_NUMBER, name) : name, dialect);
      findings.add(
          ColumnFinding.hazard(
              (named ? "" : "May be ") + first.label(List.of()) + ", " + days + ": use " + fix));
    } else if (first != Notation.ISO) {
      String format = formats.keySet().iterator().next();
      String effect = first.sorts() ? "compare with YYYY-MM-DD" : "sort or compare by time";
      findings.add(
          ColumnFinding.hazard("Dates written with " + format + ": they do not " + effect));
    }
    List<String> zones = zones();
    if (zones.size() > 1) {
      String effect = "): as text they do not sort by time";
      findings.add(
          ColumnFinding.hazard(
              room -> "Mixed time zones (" + Wording.some(zones, 1 + room) + effect));
    }
    if (!others.isEmpty()) {
      findings.add(ColumnFinding.hazard(room -> "No date in " + profiled.suchAs(others, 2, room)));
    }
    return findings;
  }

  private static String mixed(
      Map<String, List<ValueCount>> formats, ProfiledRows profiled, int room) {
    var commonestFirst = new ArrayList<>(formats.entrySet());
    commonestFirst.sort(Comparator.comparingLong(format -> -ValueCounts.rows(format.getValue())));
    List<String> labels = new ArrayList<>();
    for (var format : commonestFirst) {
      List<ValueCount> dates = format.getValue();
      String example = room > 1 ? ", " + ColumnFinding.examples(dates, 1, room) : "";
      labels.add(format.getKey() + " (" + profiled.amount(ValueCounts.rows(dates)) + example + ")");
    }
    return "Mixed date formats: " + Wording.some(labels, 2 + room);
  }

  /** The offsets from UTC that are written out. */
  private List<String> zones() {
    Set<String> zones = new TreeSet<>();
    for (ValueCount entry : notations.getOrDefault(Notation.ISO, List.of())) {
      String text = entry.text();
      int sign = Math.max(text.lastIndexOf('+'), text.lastIndexOf('-'));
      if (text.endsWith("Z") || sign > "YYYY-MM-DD".length()) {
        zones.add(text.endsWith("Z") ? "+00:00" : Words.visible(text.substring(sign)));
      }
    }
    return List.copyOf(zones);
  }

  /** ISO dates with a T and with a space do not compare within one day, so they count as two. */
  private Map<String, List<ValueCount>> formats() {
    Map<String, List<ValueCount>> formats = new LinkedHashMap<>();
    notations.forEach(
        (notation, entries) -> {
          String label = notation.label(entries.stream().map(ValueCount::value).toList());
          for (ValueCount entry : entries) {
            boolean timed = notation == Notation.ISO && entry.text().length() > 11;
            String format =
                !timed
                    ? label
                    : entry.text().charAt(10) == 'T' ? "YYYY-MM-DDThh:mm" : "YYYY-MM-DD hh:mm";
            formats.computeIfAbsent(format, _ -> new ArrayList<>()).add(entry);
          }
        });
    return formats;
  }
}
