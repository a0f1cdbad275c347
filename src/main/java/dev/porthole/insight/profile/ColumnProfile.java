package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.insight.stored.DecimalMark;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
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
  private final Tally tally;
  private final Reading reading;
  private final List<Tally.Entry> entries;
  private final List<Finding> findings = new ArrayList<>();
  private IntFunction<String> range = _ -> "";

  ColumnProfile(Column column, Tally tally, Reading reading, Dialect dialect) {
    this.column = column;
    this.name = Words.visible(dialect.spell(column.name()));
    this.tally = tally;
    this.reading = reading;
    this.entries = column.masked() ? List.of() : tally.entries();
    if (!entries.isEmpty()) {
      examine(dialect);
    }
  }

  private void examine(Dialect dialect) {
    List<Tally.Entry> texts = entries.stream().filter(Tally.Entry::isText).toList();
    List<Tally.Entry> numbers =
        entries.stream().filter(entry -> Numeral.isNumber(entry.value())).toList();
    var blobs =
        entries.stream()
            .map(Tally.Entry::value)
            .filter(Value.Blob.class::isInstance)
            .mapToLong(blob -> ((Value.Blob) blob).size())
            .summaryStatistics();
    if (blobs.getCount() > 0) {
      findings.add(
          Finding.fact(
              _ ->
                  "BLOBs of "
                      + (blobs.getMin() == blobs.getMax()
                          ? ""
                          : Words.count(blobs.getMin()) + " to ")
                      + Words.count(blobs.getMax(), "byte")));
    }
    Optional<DateColumn> dates = DateColumn.of(column, entries);
    if (dates.isPresent()) {
      // A type of PostgreSQL's own has one notation, and its infinity is no fault.
      if (texts.isEmpty() || Declared.takesText(column, dialect)) {
        findings.addAll(dates.get().findings(name, dialect, reading));
      }
      rangeOf(dates.get().sortable());
      return;
    }
    List<Finding> json = JsonColumn.findings(column, texts, reading);
    findings.addAll(json);
    if (json.isEmpty()) {
      rangeOf(numbers.isEmpty() ? texts : numbers);
      if (!texts.isEmpty() && Declared.takesText(column, dialect)) {
        findings.addAll(
            new TextColumn(column, name, texts, reading).findings(Tally.rows(numbers), dialect));
      }
    }
  }

  private void rangeOf(List<Tally.Entry> some) {
    if (some.size() > 1) {
      boolean numeric =
          some.stream()
              .allMatch(entry -> !entry.isText() || Numeral.meant(entry.value()).isPresent());
      List<Value> values = some.stream().map(Tally.Entry::value).toList();
      List<DecimalMark> marks = numeric ? DecimalMark.fitting(values) : List.of();
      // Where the marks are mixed, nothing tells how large 1,234 is.
      if (numeric && marks.isEmpty() && values.stream().anyMatch(DecimalMark::isAmbiguous)) {
        return;
      }
      Comparator<Tally.Entry> order =
          numeric
              ? (one, other) -> bySize(one, other, marks)
              : Comparator.comparing(Tally.Entry::text);
      Value least = Collections.min(some, order).value();
      Value most = Collections.max(some, order).value();
      range = room -> Finding.example(least, room) + " to " + Finding.example(most, room);
    }
  }

  /** Doubles cannot tell large integers apart. */
  private static int bySize(Tally.Entry one, Tally.Entry other, List<DecimalMark> marks) {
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
  List<Tally.Entry> entries() {
    return entries;
  }

  void add(Finding finding) {
    findings.add(finding);
  }

  /** The column's lines, with about so many examples of each thing. */
  String text(int room) {
    StringBuilder text = new StringBuilder(name);
    if (!column.type().isEmpty()) {
      text.append(' ').append(Words.visible(new Value.Text(column.type()).cut(40).value()));
    }
    text.append(": ").append(figures(room));
    for (Finding finding : findings) {
      text.append(finding.isHazard() ? "\n  ! " : "\n  ").append(finding.words().apply(room));
    }
    return text.toString();
  }

  private String figures(int room) {
    if (tally.filled() == 0) {
      return "all NULL";
    }
    StringJoiner figures = new StringJoiner("; ");
    if (tally.nulls() > 0) {
      figures.add(reading.amount(tally.nulls()) + " NULL");
    }
    if (column.masked()) {
      return figures.add("masked").toString();
    }
    List<Tally.Entry> shown =
        entries.stream()
            .filter(entry -> !(entry.value() instanceof Value.Blob))
            .limit(2L * room)
            .toList();
    String distinct =
        entries.size() == tally.filled() && entries.size() > 1
            ? "all distinct"
            : Words.count(entries.size()) + " distinct";
    boolean rangeSuffices =
        entries.size() == tally.filled() && entries.size() > 2 && !entries.getFirst().isText();
    if (!rangeSuffices
        && shown.size() == entries.size()
        && listed(shown, room).length() < 40 * room) {
      return figures.add(distinct + ": " + listed(shown, room)).toString();
    }
    figures.add(distinct);
    if (!range.apply(room).isEmpty()) {
      figures.add(range.apply(room));
    }
    // Among many values that are all about as common, the commonest say nothing.
    boolean few = entries.size() <= 50;
    List<Tally.Entry> common =
        shown.stream()
            .filter(
                entry ->
                    entry.rows() > 1
                        && (few
                            || (entry.rows() * entries.size() > 3 * tally.filled()
                                && entry.rows() * 200 > tally.filled())))
            .limit(few ? room : (room + 1) / 2)
            .toList();
    if (!common.isEmpty()) {
      figures.add("commonest " + listed(common, room));
    } else if (range.apply(room).isEmpty() && !shown.isEmpty()) {
      figures.add("such as " + Finding.examples(shown, 1, room));
    }
    return figures.toString();
  }

  private String listed(List<Tally.Entry> some, int room) {
    boolean counted = entries.size() > 1 && entries.size() < tally.filled();
    return some.stream()
        .map(
            entry ->
                Finding.example(entry.value(), room)
                    + (counted ? " (" + reading.amount(entry.rows()) + ")" : ""))
        .collect(joining(", "));
  }
}
