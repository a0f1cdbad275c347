package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Epoch;
import dev.porthole.insight.stored.Notation;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Spelling;
import dev.porthole.insight.stored.Words;
import dev.porthole.policy.SensitiveNames;
import dev.porthole.sql.Trait;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * What a glance at a table shows about each column: its values, its hazard and an undeclared join.
 */
record TableMarks(Session session, Table table, RowCount count, KeyInferenceByName keys) {
  private static final int MAX_COLUMNS = 100;

  /** A larger table is sampled. */
  private static final int MAX_SCANNED_CELLS = 40_000;

  private static final int SAMPLE_ROWS = 500;

  /** Undeclared joins are checked on so many rows. */
  private static final int JOINED_ROWS = 200;

  /** A table of so few columns is a list of categories, though each occurs once. */
  private static final int LOOKUP_COLUMNS = 4;

  /** A few numbers could be anything, unless the column's name or type says that they are times. */
  private static final int MIN_UNNAMED = 5;

  /** By the name of the column; none for one with nothing to say. */
  Map<String, String> read() {
    List<Column> columns =
        table.columns().stream().filter(this::isOfInterest).limit(MAX_COLUMNS).toList();
    if (columns.isEmpty()) {
      return Map.of();
    }
    boolean whole =
        count.accuracy() == RowCount.Accuracy.EXACT
            && count.rows() <= Math.max(SAMPLE_ROWS, MAX_SCANNED_CELLS / columns.size());
    String with =
        whole
            ? ""
            : "WITH porthole_rows AS "
                + session.sample(table, columns.stream().map(Column::name).toList(), SAMPLE_ROWS)
                + " ";
    List<FirstValues> found =
        FirstValues.read(session, with, whole ? table.sqlName() : "porthole_rows", columns);
    Map<String, String> marks = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      String mark = found.get(i).values().isEmpty() ? "" : of(columns.get(i), found.get(i), whole);
      if (!mark.isEmpty()) {
        marks.put(columns.get(i).name(), mark);
      }
    }
    return marks;
  }

  private boolean isOfInterest(Column column) {
    return !column.masked()
        && switch (column.family()) {
          case BINARY, COLLECTION -> false;
          // Without strict types, a flag may be 1 or 'T', and a time may be anything.
          case BOOLEAN, TEMPORAL -> session.dialect().has(Trait.DYNAMIC_TYPING);
          case NUMBER, SINGLE_FLOAT ->
              Declared.references(table, column).isEmpty() && !Declared.asIntegerKey(table, column);
          case TEXT, UUID, UNDECLARED, OTHER -> true;
        };
  }

  private String of(Column column, FirstValues first, boolean whole) {
    List<Value> values = first.values();
    boolean declared = !Declared.references(table, column).isEmpty();
    StringJoiner mark = new StringJoiner(" ");
    if (!declared) {
      Supplier<String> rows =
          () ->
              "(SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL LIMIT %3$s)"
                  .formatted(session.dialect().quote(column.name()), table.sqlName(), JOINED_ROWS);
      keys.of(table, column, rows)
          .ifPresent(found -> mark.add("-> " + found.label(session.dialect()) + " (undeclared)"));
    }
    boolean refers = declared || mark.length() > 0;
    Optional<String> time = time(column, values);
    boolean numerals = areNumerals(column, values);
    if (time.isEmpty()
        && !(refers && Numeral.isPlain(values.getFirst().asText()))
        && areCategories(column, values, whole)) {
      mark.add(listed(values, whole));
    }
    if (time.isPresent() && !time.get().isEmpty()) {
      mark.add("! " + time.get());
    } else if (first.padded()) {
      mark.add("! some padded with spaces");
    } else if (numerals && !refers && time.isEmpty()) {
      mark.add("! numbers as text");
    }
    return mark.toString();
  }

  /** How the column keeps times, if it does. ISO dates need no words. */
  private Optional<String> time(Column column, List<Value> values) {
    Optional<Epoch.Guess> epoch =
        Epoch.of(table, column, values)
            .filter(
                guess ->
                    guess.certain()
                        || !guess.epoch().isApple()
                        || guess.epoch().describes(greatest(column)));
    if (epoch.isPresent()) {
      return epoch.map(Epoch.Guess::words);
    }
    Set<Notation> notations = EnumSet.noneOf(Notation.class);
    for (Value value : values) {
      Optional<Notation> notation = Notation.of(value);
      notation.ifPresent(notations::add);
      if (notation.isEmpty() && !Spelling.isPlaceholder(value.asText()) && !isNever(value)) {
        return Optional.empty();
      }
    }
    boolean evident =
        !notations.stream().allMatch(Notation::isNumeric)
            || (!notations.isEmpty() && Declared.asTime(column));
    if (!evident
        && (notations.size() != 1 || values.size() < MIN_UNNAMED || Declared.asCode(column))) {
      return Optional.empty();
    }
    Notation only = notations.iterator().next();
    String label =
        only.label(values.stream().filter(only::describes).toList())
            + (only.isEpoch() ? " from 1970" : "");
    return Optional.of(
        notations.size() > 1
            ? "mixed date formats"
            : only == Notation.ISO ? "" : (evident ? "" : "may be ") + label);
  }

  private static boolean isNever(Value value) {
    return value instanceof Value.Int(long number) && number <= 0;
  }

  /** The first rows are the oldest, and a later one may show that they are Unix times after all. */
  private Value greatest(Column column) {
    return session
        .query(
            new Query(
                "SELECT max(%s) FROM %s AS s"
                    .formatted(
                        session.dialect().quote(column.name()),
                        session.sample(table, List.of(column.name()), SAMPLE_ROWS))))
        .all()
        .getFirst()
        .getFirst();
  }

  private boolean areNumerals(Column column, List<Value> values) {
    boolean found = false;
    for (Value value : values) {
      if (value instanceof Value.Text text && !Spelling.isPlaceholder(text.value())) {
        if (Numeral.isCode(text.value()) || Numeral.meant(text).isEmpty()) {
          return false;
        }
        found = true;
      }
    }
    return found && Declared.takesText(column, session.dialect()) && !Declared.asCode(column);
  }

  /**
   * Fractions are amounts, and one number throughout is seldom of use. What looks personal or
   * secret, as a setting's value may be, is shown only to a query that asks for it.
   */
  private boolean areCategories(Column column, List<Value> values, boolean whole) {
    boolean isText = values.getFirst() instanceof Value.Text;
    boolean isLookup =
        whole
            && isText
            && values.size() > 1
            && table.columns().size() <= LOOKUP_COLUMNS
            && !column.name().matches("(?i).*val(ue)?");
    return values.size() <= FirstValues.MAX_VALUES
        && (isText || values.size() > 1)
        && (isLookup || !whole || count.rows() > 2L * values.size())
        && values.stream()
            .allMatch(
                value ->
                    value instanceof Value.Int
                        || (value instanceof Value.Text text
                            && text.length() <= FirstValues.MAX_LENGTH))
        && !SensitiveNames.looksSensitive(column.name());
  }

  /** Such as {@code {'F', 'M'}}, with an ellipsis where the table may hold others. */
  private static String listed(List<Value> values, boolean whole) {
    return values.stream()
        .sorted(Comparator.comparingLong(Value::asLong).thenComparing(Value::asText))
        .map(Words::of)
        .collect(joining(", ", "{", whole ? "}" : ", …}"));
  }
}
