package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.insight.stored.DecimalMark;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Spelling;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The hazards of text that is neither dates nor JSON: spellings, and numbers stored as text. */
record TextColumnProfile(
    Column column, String name, List<ValueCounts.ValueCount> texts, ProfiledRows profiled) {
  private static final int MAX_LABEL_LENGTH = 200;

  List<ColumnFinding> findings(long numbers, Dialect dialect) {
    List<ColumnFinding> findings = new ArrayList<>();
    Optional<ColumnFinding> numerals =
        numbers > 0 ? Optional.of(amongNumbers(numbers)) : numerals(dialect);
    numerals.or(this::spellings).ifPresent(findings::add);
    numerals.flatMap(_ -> decimalMark()).ifPresent(findings::add);
    List<ValueCounts.ValueCount> missing =
        texts.stream().filter(entry -> Spelling.isPlaceholder(entry.text())).toList();
    if (numbers == 0 && !missing.isEmpty()) {
      findings.add(
          ColumnFinding.hazard(
              room ->
                  ColumnFinding.examples(missing, 3, room)
                      + " in "
                      + profiled.rowsOf(ValueCounts.rows(missing))
                      + ", which IS NULL does not find"));
    }
    return findings;
  }

  private ColumnFinding amongNumbers(long numbers) {
    String first = texts.getFirst().text();
    return ColumnFinding.hazard(
        room ->
            numbers * 10 < ValueCounts.rows(texts)
                ? "Numbers among text in "
                    + profiled.rowsOf(numbers)
                    + ", which no quoted value equals"
                : "Text among numbers in "
                    + profiled.rowsOf(ValueCounts.rows(texts))
                    + ", such as "
                    + ColumnFinding.examples(texts, 3, room)
                    + (Numeral.isPlain(first)
                        ? ": it sorts after every number"
                        : ": arithmetic reads "
                            + (texts.size() == 1 || room == 1 ? "it" : "the first")
                            + " as "
                            + Numeral.reading(first)));
  }

  private Optional<ColumnFinding> numerals(Dialect dialect) {
    if (Declared.asCode(column)) {
      return Optional.empty();
    }
    long all = ValueCounts.rows(texts);
    long others = 0;
    long missing = 0;
    for (ValueCounts.ValueCount entry : texts) {
      if (Spelling.isPlaceholder(entry.text())) {
        missing += entry.rows();
      } else if (Numeral.isCode(entry.text()) || Numeral.meant(entry.value()).isEmpty()) {
        others += entry.rows();
      }
      if (others * 4 >= all - missing) {
        return Optional.empty();
      }
    }
    List<DecimalMark> marks = DecimalMark.fitting(values());
    List<ValueCounts.ValueCount> unreadable =
        texts.stream()
            .filter(entry -> !Spelling.isPlaceholder(entry.text()))
            .filter(
                entry ->
                    (!dialect.has(Trait.COERCES_TEXT) && !Numeral.isPlain(entry.text()))
                        || Numeral.meant(entry.value(), marks).stream()
                            .noneMatch(meant -> meant == Numeral.read(entry.text())))
            .toList();
    return Optional.of(
        ColumnFinding.hazard(
            room ->
                "Numbers stored as text: CAST them to sort or compare"
                    + (unreadable.isEmpty()
                        ? ""
                        : ". "
                            + (dialect.has(Trait.COERCES_TEXT)
                                ? "CAST misreads "
                                : "CAST fails on or misreads ")
                            + profiled.rowsOf(ValueCounts.rows(unreadable))
                            + ", such as "
                            + ColumnFinding.examples(unreadable, 2, room))));
  }

  private List<Value> values() {
    return texts.stream().map(ValueCounts.ValueCount::value).toList();
  }

  /** Nothing where the point is plainly the decimal mark. */
  private Optional<ColumnFinding> decimalMark() {
    List<DecimalMark> marks = DecimalMark.fitting(values());
    Optional<String> text =
        marks.isEmpty()
            ? Optional.of(
                "Mixed decimal marks, such as %s and %s"
                    .formatted(notReadWith(DecimalMark.COMMA), notReadWith(DecimalMark.POINT)))
            : marks.getFirst() == DecimalMark.COMMA
                ? Optional.of(
                    "The decimal mark is a comma, as in " + notReadWith(DecimalMark.POINT))
                : DecimalMark.inDoubt(values())
                    .map(
                        value ->
                            "The mark in "
                                + Words.of(value)
                                + " may be decimal or group thousands");
    return text.map(words -> ColumnFinding.hazard(_ -> words));
  }

  private String notReadWith(DecimalMark mark) {
    return values().stream()
        .filter(value -> Numeral.meant(value).isPresent() && mark.read(value.asText()).isEmpty())
        .map(Words::of)
        .findFirst()
        .orElseThrow();
  }

  private Optional<ColumnFinding> spellings() {
    Map<String, List<ValueCounts.ValueCount>> byWord = new LinkedHashMap<>();
    List<ValueCounts.ValueCount> padded = new ArrayList<>();
    for (ValueCounts.ValueCount entry : texts) {
      if (entry.text().length() <= MAX_LABEL_LENGTH && !entry.text().isBlank()) {
        byWord.computeIfAbsent(Spelling.plain(entry.text()), _ -> new ArrayList<>(1)).add(entry);
        if (Spelling.isPadded(entry.text())) {
          padded.add(entry);
        }
      }
    }
    List<List<ValueCounts.ValueCount>> sets =
        byWord.values().stream().filter(set -> set.size() > 1).toList();
    if (sets.isEmpty()) {
      return padded.isEmpty()
          ? Optional.empty()
          : Optional.of(
              ColumnFinding.hazard(
                  room ->
                      "Stray spaces in "
                          + profiled.rowsOf(ValueCounts.rows(padded))
                          + ", such as "
                          + ColumnFinding.examples(padded, 1, room)));
    }
    String remedy =
        Spelling.trimUnites(
                sets.stream().flatMap(List::stream).map(ValueCounts.ValueCount::text).toList())
            ? "Use lower(trim(" + name + "))"
            : "lower(trim()) may not unite them all";
    return Optional.of(
        ColumnFinding.hazard(
            room ->
                "Variants by case or spacing: "
                    + Wording.some(
                        sets.stream()
                            .map(
                                set ->
                                    set.stream()
                                        .limit(2L + room)
                                        .map(entry -> ColumnFinding.example(entry.value(), room))
                                        .collect(joining(" / ")))
                            .toList(),
                        (room + 1) / 2)
                    + ". "
                    + remedy));
  }
}
