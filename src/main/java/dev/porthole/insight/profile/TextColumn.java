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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The hazards of text that is neither dates nor JSON: spellings, and numbers stored as text. */
record TextColumn(Column column, String name, List<Tally.Entry> texts, Reading reading) {
  private static final int LONGEST_LABEL = 200;

  List<Finding> findings(long numbers, Dialect dialect) {
    List<Finding> findings = new ArrayList<>();
    Optional<Finding> numerals =
        numbers > 0 ? Optional.of(amongNumbers(numbers)) : numerals(dialect);
    numerals.or(this::spellings).ifPresent(findings::add);
    numerals.flatMap(_ -> decimalMark()).ifPresent(findings::add);
    List<Tally.Entry> missing =
        texts.stream().filter(entry -> Spelling.isPlaceholder(entry.text())).toList();
    if (numbers == 0 && !missing.isEmpty()) {
      findings.add(
          Finding.hazard(
              room ->
                  Finding.examples(missing, 3, room)
                      + " in "
                      + reading.rowsOf(Tally.rows(missing))
                      + ", which IS NULL does not find"));
    }
    return findings;
  }

  private Finding amongNumbers(long numbers) {
    String first = texts.getFirst().text();
    return Finding.hazard(
        room ->
            numbers * 10 < Tally.rows(texts)
                ? "Numbers among text in "
                    + reading.rowsOf(numbers)
                    + ", which no quoted value equals"
                : "Text among numbers in "
                    + reading.rowsOf(Tally.rows(texts))
                    + ", such as "
                    + Finding.examples(texts, 3, room)
                    + (Numeral.isPlain(first)
                        ? ": it sorts after every number"
                        : ": arithmetic reads "
                            + (texts.size() == 1 || room == 1 ? "it" : "the first")
                            + " as "
                            + Numeral.reading(first)));
  }

  private Optional<Finding> numerals(Dialect dialect) {
    if (Declared.asCode(column)) {
      return Optional.empty();
    }
    long all = Tally.rows(texts);
    long others = 0;
    long missing = 0;
    for (Tally.Entry entry : texts) {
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
    List<Tally.Entry> unreadable =
        texts.stream()
            .filter(entry -> !Spelling.isPlaceholder(entry.text()))
            .filter(
                entry ->
                    (dialect != Dialect.SQLITE && !Numeral.isPlain(entry.text()))
                        || Numeral.meant(entry.value(), marks).stream()
                            .noneMatch(meant -> meant == Numeral.read(entry.text())))
            .toList();
    return Optional.of(
        Finding.hazard(
            room ->
                "Numbers stored as text: CAST them to sort or compare"
                    + (unreadable.isEmpty()
                        ? ""
                        : ". "
                            + (dialect == Dialect.SQLITE
                                ? "CAST misreads "
                                : "CAST fails on or misreads ")
                            + reading.rowsOf(Tally.rows(unreadable))
                            + ", such as "
                            + Finding.examples(unreadable, 2, room))));
  }

  private List<Value> values() {
    return texts.stream().map(Tally.Entry::value).toList();
  }

  /** Nothing where the point is plainly the decimal mark. */
  private Optional<Finding> decimalMark() {
    List<DecimalMark> marks = DecimalMark.fitting(values());
    Optional<String> text =
        marks.isEmpty()
            ? Optional.of(
                "Mixed decimal marks, such as "
                    + notReadWith(DecimalMark.COMMA)
                    + " and "
                    + notReadWith(DecimalMark.POINT))
            : marks.getFirst() == DecimalMark.COMMA
                ? Optional.of(
                    "The decimal mark is a comma, as in " + notReadWith(DecimalMark.POINT))
                : DecimalMark.inDoubt(values())
                    .map(
                        value ->
                            "The mark in "
                                + Words.of(value)
                                + " may be decimal or group thousands");
    return text.map(words -> Finding.hazard(_ -> words));
  }

  private String notReadWith(DecimalMark mark) {
    return values().stream()
        .filter(value -> Numeral.meant(value).isPresent() && mark.read(value.asText()).isEmpty())
        .map(Words::of)
        .findFirst()
        .orElseThrow();
  }

  private Optional<Finding> spellings() {
    Map<String, List<Tally.Entry>> byWord = new LinkedHashMap<>();
    List<Tally.Entry> padded = new ArrayList<>();
    for (Tally.Entry entry : texts) {
      if (entry.text().length() <= LONGEST_LABEL && !entry.text().isBlank()) {
        byWord.computeIfAbsent(Spelling.plain(entry.text()), _ -> new ArrayList<>(1)).add(entry);
        if (Spelling.isPadded(entry.text())) {
          padded.add(entry);
        }
      }
    }
    List<List<Tally.Entry>> sets = byWord.values().stream().filter(set -> set.size() > 1).toList();
    if (sets.isEmpty()) {
      return padded.isEmpty()
          ? Optional.empty()
          : Optional.of(
              Finding.hazard(
                  room ->
                      "Stray spaces in "
                          + reading.rowsOf(Tally.rows(padded))
                          + ", such as "
                          + Finding.examples(padded, 1, room)));
    }
    String remedy =
        Spelling.trimUnites(sets.stream().flatMap(List::stream).map(Tally.Entry::text).toList())
            ? "Use lower(trim(" + name + "))"
            : "lower(trim()) may not unite them all";
    return Optional.of(
        Finding.hazard(
            room ->
                "Variants by case or spacing: "
                    + Words.some(
                        sets.stream()
                            .map(
                                set ->
                                    set.stream()
                                        .limit(2L + room)
                                        .map(entry -> Finding.example(entry.value(), room))
                                        .collect(joining(" / ")))
                            .toList(),
                        (room + 1) / 2)
                    + ". "
                    + remedy));
  }
}
