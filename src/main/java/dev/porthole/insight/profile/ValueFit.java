package dev.porthole.insight.profile;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.sql.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the key that a column refers to with no help from its name. */
final class ValueFit {
  private static final int MOST_KEYS = 40;
  private static final int FEWEST_VALUES = 3;
  private static final int TRIED_VALUES = 30;
  private static final int LONGEST_TEXT = 64;

  /** Keys that start below this overlap with each other, and with quantities and ages. */
  private static final int LOW_START = 100;

  private final List<Key> keys;
  private final Checks checks;
  private final Map<String, List<Value>> ends = new HashMap<>();

  ValueFit(List<Key> keys, Checks checks) {
    this.keys =
        keys.stream()
            .filter(key -> Declared.indexed(key.table(), key.column().name()))
            .limit(MOST_KEYS)
            .toList();
    this.checks = checks;
  }

  /** The values must fit exactly one key, and too well for chance. */
  Optional<Key> of(Table table, ColumnProfile profile) {
    Column column = profile.column();
    List<Value> values = profile.entries().stream().map(Tally.Entry::value).toList();
    boolean numbers = values.stream().allMatch(Value.Int.class::isInstance);
    boolean words =
        values.stream()
            .allMatch(value -> value instanceof Value.Text text && text.length() <= LONGEST_TEXT);
    if (!(numbers || words)
        || values.size() < FEWEST_VALUES
        || table.primaryKey().equals(List.of(column.name()))
        || (Notation.of(values.getFirst()).isPresent() && !Key.soundsLikeReference(column))) {
      return Optional.empty();
    }
    List<Key> fitting =
        keys.stream()
            .filter(
                key ->
                    !key.table().name().equals(table.name())
                        || !key.column().name().equals(column.name()))
            .filter(
                key ->
                    numbers
                        ? spans(values, key, column)
                        : ends(key).getLast() instanceof Value.Text
                            && !Numeral.isPlain(values.getFirst().asText()))
            .filter(key -> holdsMost(key, values))
            .toList();
    return fitting.size() == 1 ? Optional.of(fitting.getFirst()) : Optional.empty();
  }

  /** Any small number is some row's id, so numbers must also cover much of the key's range. */
  private boolean spans(List<Value> values, Key key, Column column) {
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
        && (least > LOW_START ? covered > 0.3 : covered > 0.8 && Key.soundsLikeReference(column));
  }

  private List<Value> ends(Key key) {
    String name = Names.quote(key.column().name());
    String end =
        "(SELECT "
            + name
            + " FROM "
            + key.table().sqlName()
            + " WHERE "
            + name
            + " IS NOT NULL ORDER BY 1";
    return ends.computeIfAbsent(
        "SELECT " + end + " LIMIT 1), " + end + " DESC LIMIT 1)",
        sql -> checks.select(sql).map(List::getFirst).orElse(List.of(Value.Null.NULL)));
  }

  private boolean holdsMost(Key key, List<Value> values) {
    List<String> tried =
        values.stream()
            .limit(TRIED_VALUES)
            .map(
                value ->
                    value instanceof Value.Int ? value.asText() : Names.literal(value.asText()))
            .toList();
    return checks
        .select(
            "SELECT count(*) FROM "
                + key.table().sqlName()
                + " WHERE "
                + Names.quote(key.column().name())
                + " IN ("
                + String.join(", ", tried)
                + ")")
        .filter(rows -> rows.getFirst().getFirst().asLong() * 10 >= tried.size() * 7L)
        .isPresent();
  }
}
