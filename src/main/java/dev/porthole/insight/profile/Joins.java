package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Checks a table's references against the data: those declared, and those that it infers. */
final class Joins {
  private static final Duration ONE_CHECK = Duration.ofMillis(500);
  private static final int MOST_NAMED = 3;
  private static final int MOST_UNNAMED = 40;
  private static final int MOST_REFERRERS = 12;
  private static final int TRIED_VALUES = 30;
  private static final int REFERRER_ROWS = 1_000;

  /** How the filled rows of a referring column fare in the other table. */
  private record Check(long rows, long orphans, List<Value> examples) {
    boolean matches(double share) {
      return rows > 0 && (double) (rows - orphans) >= share * (double) rows;
    }
  }

  private final Session session;
  private final Table table;
  private final Reading reading;
  private final Deadline time;
  private final List<Table> tables;
  private final List<Key> keys;
  private final Map<Key, List<Value>> ends = new HashMap<>();
  private boolean unfinished;

  Joins(Session session, Table table, Reading reading, Deadline time) {
    this.session = session;
    this.table = table;
    this.reading = reading;
    this.time = time;
    tables = attempt(session::tables).orElse(List.of());
    keys = tables.stream().flatMap(Key::of).toList();
  }

  /** Whether some check ran out of time. */
  boolean isUnfinished() {
    return unfinished;
  }

  /** What a column refers to, and what refers to it without saying so. */
  List<Finding> of(ColumnProfile profile, List<String> columnsRead) {
    Column column = profile.column();
    if (profile.entries().isEmpty()) {
      return List.of();
    }
    List<ForeignKey> declared =
        table.foreignKeys().stream()
            .filter(key -> key.columns().stream().anyMatch(name -> Names.same(name, column.name())))
            .toList();
    List<Finding> findings = new ArrayList<>();
    for (ForeignKey key : declared) {
      if (Names.same(key.columns().getFirst(), column.name())
          && key.columns().stream()
              .allMatch(
                  name ->
                      table
                          .column(name)
                          .filter(part -> !part.masked() && columnsRead.contains(part.name()))
                          .isPresent())) {
        declared(key).ifPresent(findings::add);
      }
    }
    if (declared.isEmpty()) {
      byName(column).or(() -> byValues(profile)).ifPresent(findings::add);
    }
    Key.of(table)
        .filter(key -> key.column().name().equals(column.name()))
        .forEach(key -> referrers(key).ifPresent(findings::add));
    return findings;
  }

  private Optional<Finding> declared(ForeignKey key) {
    return session
        .table(key.table())
        .filter(
            parent ->
                key.targets().size() == key.columns().size()
                    && key.targets().stream()
                        .allMatch(
                            name ->
                                parent.column(name).filter(target -> !target.masked()).isPresent()))
        .flatMap(
            parent ->
                check(reading.source(), key.columns(), parent, key.targets())
                    .map(
                        check ->
                            finding(
                                "Refers to "
                                    + Words.visible(
                                        key.targets().stream()
                                            .map(
                                                target ->
                                                    parent.sqlName()
                                                        + "."
                                                        + session.dialect().spell(target))
                                            .collect(joining(", "))),
                                check)));
  }

  private Optional<Finding> byName(Column column) {
    for (Key key : named(table, column)) {
      Optional<Check> check =
          check(reading.source(), column, key)
              .filter(found -> found.matches(key.likeness(table, column) > 2 ? 0.5 : 0.9));
      if (check.isPresent()) {
        return Optional.of(
            finding("Joins " + key.label(session.dialect()) + " (undeclared)", check.get()));
      }
    }
    return Optional.empty();
  }

  private List<Key> named(Table from, Column column) {
    return keys.stream()
        .filter(key -> key.likeness(from, column) > 0)
        .sorted(Comparator.comparingInt(key -> -key.likeness(from, column)))
        .limit(MOST_NAMED)
        .toList();
  }

  /** With no help from the name, the values must fit one key, and too well for chance. */
  private Optional<Finding> byValues(ColumnProfile profile) {
    List<Value> values = profile.entries().stream().map(Tally.Entry::value).toList();
    boolean fit =
        values.stream().allMatch(Value.Int.class::isInstance)
            || values.stream()
                .allMatch(value -> value instanceof Value.Text text && text.length() <= 64);
    if (!fit
        || values.size() < 3
        || table.primaryKey().equals(List.of(profile.column().name()))
        || Notation.of(values.getFirst()).isPresent()) {
      return Optional.empty();
    }
    List<Key> fitting =
        keys.stream()
            .filter(
                key ->
                    !(key.table().name().equals(table.name())
                        && key.column().name().equals(profile.column().name())))
            .filter(key -> Declared.indexed(key.table(), key.column().name()))
            .limit(MOST_UNNAMED)
            .filter(key -> spans(values, key, profile.column()) && holdsMost(key, values))
            .toList();
    return fitting.size() != 1
        ? Optional.empty()
        : check(reading.source(), profile.column(), fitting.getFirst())
            .filter(check -> check.matches(0.9))
            .map(
                check ->
                    finding(
                        "May join "
                            + fitting.getFirst().label(session.dialect())
                            + " (undeclared, going by values alone)",
                        check));
  }

  /** Any small number is some row's id, so numbers must also cover much of the key's range. */
  private boolean spans(List<Value> values, Key key, Column column) {
    String name = Names.quote(key.column().name());
    String end =
        "(SELECT "
            + name
            + " FROM "
            + key.table().sqlName()
            + " WHERE "
            + name
            + " IS NOT NULL ORDER BY 1";
    List<Value> range =
        ends.computeIfAbsent(
            key,
            _ ->
                select("SELECT " + end + " LIMIT 1), " + end + " DESC LIMIT 1)")
                    .map(List::getFirst)
                    .orElse(List.of(Value.Null.NULL)));
    if (!(values.getFirst() instanceof Value.Int)) {
      return range.getLast() instanceof Value.Text && !Numeral.isPlain(values.getFirst().asText());
    }
    if (!(range.getFirst() instanceof Value.Int least
        && range.getLast() instanceof Value.Int most)) {
      return false;
    }
    var inside =
        values.stream()
            .mapToLong(Value::asLong)
            .filter(number -> number >= least.value() && number <= most.value())
            .summaryStatistics();
    double covered =
        ((double) inside.getMax() - (double) inside.getMin())
            / ((double) most.value() - (double) least.value());
    return inside.getCount() * 2 > values.size()
        && (least.value() > 100 ? covered > 0.3 : covered > 0.8 && Key.soundsLikeReference(column));
  }

  private boolean holdsMost(Key key, List<Value> values) {
    List<String> tried =
        values.stream()
            .limit(TRIED_VALUES)
            .map(
                value ->
                    value instanceof Value.Int ? value.asText() : Names.literal(value.asText()))
            .toList();
    return select(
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

  private Optional<Finding> referrers(Key key) {
    List<String> found =
        tables.stream()
            .filter(other -> other.kind() == Table.Kind.TABLE && !other.name().equals(table.name()))
            .flatMap(other -> other.columns().stream().map(column -> new Key(other, column)))
            .filter(
                from -> !from.column().masked() && key.likeness(from.table(), from.column()) > 2)
            .filter(
                from ->
                    from.table().foreignKeys().stream()
                        .flatMap(declared -> declared.columns().stream())
                        .noneMatch(name -> Names.same(name, from.column().name())))
            .limit(MOST_REFERRERS)
            .filter(
                from ->
                    attempt(
                            () ->
                                session.sample(
                                    from.table(), List.of(from.column().name()), REFERRER_ROWS))
                        .flatMap(rows -> check(rows, from.column(), key))
                        .filter(check -> check.matches(0.5))
                        .isPresent())
            .map(from -> from.label(session.dialect()))
            .toList();
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.fact(room -> "Joined from " + Words.some(found, room) + " (undeclared)"));
  }

  private Finding finding(String join, Check check) {
    return check.orphans() == 0
        ? Finding.fact(_ -> join + ", no orphans")
        : Finding.hazard(
            room ->
                join
                    + ", with orphans in "
                    + reading.rowsOf(check.orphans())
                    + ", such as "
                    + check.examples().stream()
                        .limit(room)
                        .map(value -> Finding.example(value, room))
                        .collect(joining(", ")));
  }

  private Optional<Check> check(String rows, Column column, Key key) {
    return check(rows, List.of(column.name()), key.table(), List.of(key.column().name()));
  }

  /** A join, since SQLite then makes its own index for a key that has none. */
  private Optional<Check> check(
      String rows, List<String> columns, Table parent, List<String> targets) {
    List<String> own = columns.stream().map(name -> "s." + Names.quote(name)).toList();
    String list = String.join(", ", own);
    String on =
        IntStream.range(0, own.size())
            .mapToObj(i -> "p." + Names.quote(targets.get(i)) + " = " + own.get(i))
            .collect(joining(" AND "));
    String orphaned = "p." + Names.quote(targets.getFirst()) + " IS NULL";
    return select(
            "SELECT "
                + own.getFirst()
                + ", CASE WHEN "
                + orphaned
                + " THEN s.porthole_rows ELSE 0 END AS porthole_orphans,"
                + " CAST(sum(s.porthole_rows) OVER () AS bigint), CAST(sum(CASE WHEN "
                + orphaned
                + " THEN s.porthole_rows ELSE 0 END) OVER () AS bigint)"
                + " FROM (SELECT "
                + list
                + ", count(*) AS porthole_rows FROM "
                + rows
                + " AS s WHERE "
                + String.join(" IS NOT NULL AND ", own)
                + " IS NOT NULL GROUP BY "
                + list
                + ") AS s LEFT JOIN "
                + parent.sqlName()
                + " AS p ON "
                + on
                + " ORDER BY 2 DESC, 1 LIMIT 3")
        .filter(found -> !found.isEmpty())
        .map(
            found ->
                new Check(
                    found.getFirst().get(2).asLong(),
                    found.getFirst().get(3).asLong(),
                    found.stream()
                        .filter(row -> row.get(1).asLong() > 0)
                        .map(List::getFirst)
                        .toList()));
  }

  private Optional<List<List<Value>>> select(String sql) {
    return attempt(() -> session.query(new Query(sql)).all());
  }

  /** Empty for work that is too slow, and for a guess that the engine rejects for its types. */
  private <T> Optional<T> attempt(Supplier<T> work) {
    try {
      Optional<T> result =
          time.isOver()
              ? Optional.empty()
              : session.within(Collections.min(List.of(ONE_CHECK, time.remaining())), work);
      unfinished |= result.isEmpty();
      return result;
    } catch (Failure e) {
      return Optional.empty();
    }
  }
}
