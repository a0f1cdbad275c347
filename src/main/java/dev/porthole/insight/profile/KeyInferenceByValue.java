package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.profile.ValueCounts.ValueCount;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.sql.Dialect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the key that a column refers to with no help from its name. */
final class KeyInferenceByValue {
  private static final int MAX_KEYS = 40;
  private static final int MIN_VALUES = 3;
  private static final int TRIED_VALUES = 30;
  private static final int MAX_TEXT_LENGTH = 64;

  /** Keys that start below this overlap with each other, and with quantities and ages. */
  private static final int LOW_START = 100;

  private final List<CandidateKey> keys;
  private final OrphanCheck checks;
  private final Map<String, List<Value>> ends = new HashMap<>();

  KeyInferenceByValue(List<CandidateKey> keys, OrphanCheck checks) {
    this.keys =
        keys.stream()
            .filter(key -> Declared.indexed(key.table(), key.column().name()))
            .limit(MAX_KEYS)
            .toList();
    this.checks = checks;
  }

  /** The values must fit exactly one key, and too well for chance. */
  Optional<CandidateKey> of(Table table, ColumnProfile profile) {
    Column column = profile.column();
    boolean soundsLikeReference = new ReferringName(table, column).soundsLikeReference;
    List<Value> values = profile.entries().stream().map(ValueCount::value).toList();
    boolean numbers = values.stream().allMatch(Value.Int.class::isInstance);
    boolean words =
        values.stream()
            .allMatch(
                value -> value instanceof Value.Text text && text.length() <= MAX_TEXT_LENGTH);
    if (!(numbers || words)
        || values.size() < MIN_VALUES
        || table.primaryKey().equals(List.of(column.name()))
        || (Notation.of(values.getFirst()).isPresent() && !soundsLikeReference)) {
      return Optional.empty();
    }
    List<CandidateKey> others =
        keys.stream()
            .filter(key -> !key.table().name().equals(table.name()) || !key.column().equals(column))
            .filter(key -> Declared.comparable(column, key.column(), checks.dialect()))
            .toList();
    Predicate<CandidateKey> isLikely =
        key ->
            numbers
                ? spans(values, key, soundsLikeReference)
                : ends(key).getLast() instanceof Value.Text
                    && !Numeral.isPlain(values.getFirst().asText());
    // A key with a wider range is no less likely to be the one, if it holds the values too.
    return others.stream()
        .filter(isLikely.and(key -> holdsMost(key, values)))
        .findFirst()
        .filter(
            likely ->
                others.stream().noneMatch(key -> !key.equals(likely) && holdsMost(key, values)));
  }

  /** Any small number is some row's id, so numbers must also cover much of the key's range. */
  private boolean spans(List<Value> values, CandidateKey key, boolean soundsLikeReference) {
    if (!(ends(key).getFirst() instanceof Value.Int(long least)
        && ends(key).getLast() instanceof Value.Int(long most))) {
      return false;
    }
    var inside =
        values.stream()
            .mapToLong(Value::asLong)
            .filter(number -> number >= least && number <= most)
            .summaryStatistics();
    double covered =
        ((double) inside.getMax() - (double) inside.getMin()) / ((double) most - (double) least);
    return inside.getCount() * 2 > values.size()
        && (least > LOW_START ? covered > 0.3 : covered > 0.8 && soundsLikeReference);
  }

  private List<Value> ends(CandidateKey key) {
    String name = checks.dialect().quote(key.column().name());
    String end =
        "(SELECT %s FROM %s WHERE %s IS NOT NULL ORDER BY 1"
            .formatted(name, key.table().sqlName(), name);
    return ends.computeIfAbsent(
        "SELECT " + end + " LIMIT 1), " + end + " DESC LIMIT 1)",
        sql -> checks.select(sql).map(List::getFirst).orElse(List.of(Value.Null.NULL)));
  }

  private boolean holdsMost(CandidateKey key, List<Value> values) {
    Value[] tried =
        values.stream()
            .limit(TRIED_VALUES)
            .map(value -> value instanceof Value.Int ? value : new Value.Text(value.asText()))
            .toArray(Value[]::new);
    Dialect dialect = checks.dialect();
    String list =
        IntStream.rangeClosed(1, tried.length)
            .mapToObj(dialect::placeholder)
            .collect(joining(", "));
    String select =
        "SELECT count(*) FROM %s WHERE %s IN (%s)"
            .formatted(key.table().sqlName(), dialect.quote(key.column().name()), list);
    return checks
        .select(select, tried)
        .filter(rows -> rows.getFirst().getFirst().asLong() * 10 >= tried.length * 7L)
        .isPresent();
  }
}
