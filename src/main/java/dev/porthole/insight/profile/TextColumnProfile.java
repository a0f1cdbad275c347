package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.insight.profile.ValueCounts.ValueCount;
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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The hazards of text that is neither dates nor JSON: spellings, and numbers stored as text. */
record TextColumnProfile(
    Column column, String name, List<ValueCount> texts, ProfiledRows profiled) {
  private static final int MAX_LABEL_LENGTH = 200;

  List<ColumnFinding> findings(long numbers, Dialect dialect) {
    List<ColumnFinding> findings = new ArrayList<>();
    Optional<ColumnFinding> numerals =
        numbers > 0 ? Optional.of(amongNumbers(numbers)) : numerals(dialect);
    numerals.or(() -> spellings(Declared.ignoresCase(column, dialect))).ifPresent(findings::add);
    numerals.flatMap(_ -> decimalMark()).map(ColumnFinding::hazard).ifPresent(findings::add);
    List<ValueCount> missing =
        texts.stream().filter(entry -> Spelling.isPlaceholder(entry.text())).toList();
    if (numbers == 0 && !missing.isEmpty()) {
      String effect =
          " in " + profiled.rowsOf(ValueCounts.rows(missing)) + ", which IS NULL does not find";
      findings.add(ColumnFinding.hazard(room -> ColumnFinding.examples(missing, 3, room) + effect));
    }
    return findings;
  }

  private ColumnFinding amongNumbers(long numbers) {
    if (numbers * 10 < ValueCounts.rows(texts)) {
      return ColumnFinding.hazard(
          "Numbers among text in " + profiled.rowsOf(numbers) + ", which no quoted value equals");
    }
    return ColumnFinding.hazard(
        room -> "Text among numbers in " + profiled.suchAs(texts, 3, room) + effect(room));
  }

  private String effect(int room) {
    String first = texts.getFirst().text();
    String which = texts.size() == 1 || room == 1 ? "it" : "the first";
    return Numeral.isPlain(first)
        ? ": it sorts after every number"
        : ": arithmetic reads " + which + " as " + Numeral.reading(first);
  }

  private Optional<ColumnFinding> numerals(Dialect dialect) {
    if (Declared.asCode(column)) {
      return Optional.empty();
    }
    long all = ValueCounts.rows(texts);
    long others = 0;
    long missing = 0;
    for (ValueCount entry : texts) {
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
    List<ValueCount> unreadable =
        texts.stream()
            .filter(entry -> !Spelling.isPlaceholder(entry.text()))
            .filter(
                entry ->
                    (!dialect.has(Trait.COERCES_TEXT) && !Numeral.isPlain(entry.text()))
                        || Numeral.meant(entry.value(), marks).stream()
                            .noneMatch(meant -> meant == Numeral.read(entry.text())))
            .toList();
    String finding = "Numbers stored as text: CAST them to sort or compare";
    String cast =
        dialect.has(Trait.COERCES_TEXT) ? ". CAST misreads " : ". CAST fails on or misreads ";
    return Optional.of(
        unreadable.isEmpty()
            ? ColumnFinding.hazard(finding)
            : ColumnFinding.hazard(room -> finding + cast + profiled.suchAs(unreadable, 2, room)));
  }

  private List<Value> values() {
    return texts.stream().map(ValueCount::value).toList();
  }

  /** Nothing where the point is plainly the decimal mark. */
  private Optional<String> decimalMark() {
    List<DecimalMark> marks = DecimalMark.fitting(values());
    if (marks.isEmpty()) {
      String examples = notReadWith(DecimalMark.COMMA) + " and " + notReadWith(DecimalMark.POINT);
      return Optional.of("Mixed decimal marks, such as " + examples);
    }
    return marks.getFirst() == DecimalMark.COMMA
        ? Optional.of("The decimal mark is a comma, as in " + notReadWith(DecimalMark.POINT))
        : DecimalMark.inDoubt(values())
            .map(value -> "The mark in " + Words.of(value) + " may be decimal or group thousands");
  }

  private String notReadWith(DecimalMark mark) {
    return values().stream()
        .filter(value -> Numeral.meant(value).isPresent() && mark.read(value.asText()).isEmpty())
        .map(Words::of)
        .findFirst()
        .orElseThrow();
  }

  private Optional<ColumnFinding> spellings(boolean ignoresCase) {
    Map<String, List<ValueCount>> byWord = new LinkedHashMap<>();
    List<ValueCount> padded = new ArrayList<>();
    for (ValueCount entry : texts) {
      if (entry.text().length() <= MAX_LABEL_LENGTH && !entry.text().isBlank()) {
        byWord.computeIfAbsent(Spelling.plain(entry.text()), _ -> new ArrayList<>(1)).add(entry);
        if (Spelling.isPadded(entry.text())) {
          padded.add(entry);
        }
      }
    }
    List<List<ValueCount>> sets =
        byWord.values().stream()
            .filter(
                set ->
                    set.stream()
                            .map(
                                entry ->
                                    ignoresCase
                                        ? entry.text().toLowerCase(Locale.ROOT)
                                        : entry.text())
                            .distinct()
                            .count()
                        > 1)
            .toList();
    if (sets.isEmpty()) {
      ColumnFinding spaces =
          ColumnFinding.hazard(room -> "Stray spaces in " + profiled.suchAs(padded, 1, room));
      return padded.isEmpty() ? Optional.empty() : Optional.of(spaces);
    }
    String remedy =
        Spelling.trimUnites(sets.stream().flatMap(List::stream).map(ValueCount::text).toList())
            ? "Use lower(trim(" + name + "))"
            : "lower(trim()) may not unite them all";
    return Optional.of(
        ColumnFinding.hazard(
            room -> "Variants by case or spacing: " + listed(sets, room) + ". " + remedy));
  }

  private static String listed(List<List<ValueCount>> sets, int room) {
    Function<ValueCount, String> shown = entry -> ColumnFinding.example(entry.value(), room);
    Stream<String> each =
        sets.stream().map(set -> set.stream().limit(2L + room).map(shown).collect(joining(" / ")));
    return Wording.some(each.toList(), (room + 1) / 2);
  }
}
