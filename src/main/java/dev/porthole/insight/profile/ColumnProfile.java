package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.profile.ValueCounts.ValueCount;
import dev.porthole.insight.stored.DecimalMark;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Epoch;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** One column's figures and findings. */
final class ColumnProfile {
  private final Column column;
  private final String name;
  private final ValueCounts counts;
  private final ProfiledRows profiled;
  private final List<ValueCount> entries;
  private final List<ColumnFinding> findings = new ArrayList<>();
  private IntFunction<String> range = _ -> "";

  ColumnProfile(
      Table table, Column column, ValueCounts counts, ProfiledRows profiled, Dialect dialect) {
    this.column = column;
    this.name = Words.visible(dialect.spell(column.name()));
    this.counts = counts;
    this.profiled = profiled;
    this.entries = column.masked() ? List.of() : counts.entries();
    if (!entries.isEmpty()) {
      examine(table, dialect);
    }
  }

  private void examine(Table table, Dialect dialect) {
    List<ValueCount> texts = entries.stream().filter(ValueCount::isText).toList();
    List<ValueCount> numbers =
        entries.stream().filter(entry -> Numeral.isNumber(entry.value())).toList();
    var blobs =
        entries.stream()
            .map(ValueCount::value)
            .filter(Value.Blob.class::isInstance)
            .mapToLong(blob -> ((Value.Blob) blob).size())
            .summaryStatistics();
    if (blobs.getCount() > 0) {
      findings.add(
          ColumnFinding.fact(
              _ ->
                  "BLOBs of "
                      + (blobs.getMin() == blobs.getMax()
                          ? ""
                          : Wording.count(blobs.getMin()) + " to ")
                      + Wording.count(blobs.getMax(), "byte")));
    }
    List<Value> values = entries.stream().map(ValueCount::value).toList();
    if (Epoch.of(table, column, values).orElse(null) instanceof Epoch.Guess guess) {
      findings.add(ColumnFinding.hazard(epoch(guess, values, dialect)));
      rangeOf(numbers);
      return;
    }
    Optional<DateColumnProfile> dates = DateColumnProfile.of(column, entries);
    if (dates.isPresent()) {
      // A strict date type has one notation, and its infinity is no fault.
      if (texts.isEmpty() || Declared.takesText(column, dialect)) {
        findings.addAll(dates.get().findings(name, dialect, profiled));
      }
      rangeOf(dates.get().sortable());
      return;
    }
    List<ColumnFinding> json = JsonColumnProfile.findings(column, texts, profiled);
    findings.addAll(json);
    if (json.isEmpty()) {
      rangeOf(numbers.isEmpty() ? texts : numbers);
      if (!texts.isEmpty() && Declared.takesText(column, dialect)) {
        findings.addAll(
            new TextColumnProfile(column, name, texts, profiled)
                .findings(ValueCounts.rows(numbers), dialect));
      }
    }
  }

  private String epoch(Epoch.Guess guess, List<Value> values, Dialect dialect) {
    Epoch epoch = guess.epoch();
    var times =
        values.stream()
            .filter(epoch::describes)
            .mapToDouble(value -> Numeral.meant(value).orElseThrow())
            .summaryStatistics();
    String words = Character.toUpperCase(guess.words().charAt(0)) + guess.words().substring(1);
    String otherwise =
        epoch.isApple() && !guess.certain()
            ? ". As Unix times, they start on " + epoch.unixDay(times.getMin())
            : "";
    return "%s, %s to %s: use %s%s"
        .formatted(
            words,
            epoch.day(times.getMin()),
            epoch.day(times.getMax()),
            epoch.conversion(name, dialect),
            otherwise);
  }

  private void rangeOf(List<ValueCount> some) {
    if (some.size() > 1) {
      boolean numeric =
          some.stream()
              .allMatch(entry -> !entry.isText() || Numeral.meant(entry.value()).isPresent());
      List<Value> values = some.stream().map(ValueCount::value).toList();
      List<DecimalMark> marks = numeric ? DecimalMark.fitting(values) : List.of();
      // Where the marks are mixed, nothing tells how large 1,234 is.
      if (numeric && marks.isEmpty() && values.stream().anyMatch(DecimalMark::isAmbiguous)) {
        return;
      }
      Comparator<ValueCount> order =
          numeric
              ? (one, other) -> bySize(one, other, marks)
              : Comparator.comparing(ValueCount::text);
      Value least = Collections.min(some, order).value();
      Value most = Collections.max(some, order).value();
      range =
          room -> ColumnFinding.example(least, room) + " to " + ColumnFinding.example(most, room);
    }
  }

  /** Doubles cannot tell large integers apart. */
  private static int bySize(ValueCount one, ValueCount other, List<DecimalMark> marks) {
    return one.value() instanceof Value.Int left && other.value() instanceof Value.Int right
        ? Long.compare(left.value(), right.value())
        : Double.compare(
            Numeral.meant(one.value(), marks).orElse(0),
            Numeral.meant(other.value(), marks).orElse(0));
  }

  Column column() {
    return column;
  }

  /** The distinct values, the commonest first; none for a masked column. */
  List<ValueCount> entries() {
    return entries;
  }

  void add(ColumnFinding finding) {
    findings.add(finding);
  }

  /** The column's lines, with about so many examples of each thing. */
  String text(int room) {
    StringBuilder text = new StringBuilder(name);
    if (!column.type().isEmpty()) {
      text.append(' ').append(Words.visible(Wording.start(column.type(), 40)));
    }
    text.append(": ").append(figures(room));
    for (ColumnFinding finding : findings) {
      text.append(finding.isHazard() ? "\n  ! " : "\n  ").append(finding.words().apply(room));
    }
    return text.toString();
  }

  private String figures(int room) {
    if (counts.filled() == 0) {
      return "all NULL";
    }
    StringJoiner figures = new StringJoiner("; ");
    if (counts.nulls() > 0) {
      figures.add(profiled.amount(counts.nulls()) + " NULL");
    }
    if (column.masked()) {
      return figures.add("masked").toString();
    }
    List<ValueCount> shown =
        entries.stream()
            .filter(entry -> !(entry.value() instanceof Value.Blob))
            .limit(2L * room)
            .toList();
    String distinct =
        entries.size() == counts.filled() && entries.size() > 1
            ? "all distinct"
            : Wording.count(entries.size()) + " distinct";
    boolean rangeSuffices =
        entries.size() == counts.filled() && entries.size() > 2 && !entries.getFirst().isText();
    if (!rangeSuffices
        && shown.size() == entries.size()
        && listed(shown, room).length() < 40 * room) {
      return figures.add(distinct + ": " + listed(shown, room)).toString();
    }
    figures.add(distinct);
    if (!range.apply(room).isEmpty()) {
      figures.add(range.apply(room));
    }
    // Where all values are about as frequent, the most frequent are left out.
    boolean few = entries.size() <= 50;
    List<ValueCount> common =
        shown.stream()
            .filter(
                entry ->
                    entry.rows() > 1
                        && (few
                            || (entry.rows() * entries.size() > 3 * counts.filled()
                                && entry.rows() * 200 > counts.filled())))
            .limit(few ? room : (room + 1) / 2)
            .toList();
    if (!common.isEmpty()) {
      figures.add("commonest " + listed(common, room));
    } else if (range.apply(room).isEmpty() && !shown.isEmpty()) {
      figures.add("such as " + ColumnFinding.examples(shown, 1, room));
    }
    return figures.toString();
  }

  private String listed(List<ValueCount> some, int room) {
    boolean counted = entries.size() > 1 && entries.size() < counts.filled();
    return some.stream()
        .map(
            entry ->
                ColumnFinding.example(entry.value(), room)
                    + (counted ? " (" + profiled.amount(entry.rows()) + ")" : ""))
        .collect(joining(", "));
  }
}
