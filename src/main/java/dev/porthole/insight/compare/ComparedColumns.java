package dev.porthole.insight.compare;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which columns of two tables are compared, with the key's first, and what is left out. */
final class ComparedColumns {
  private static final int MAX_NAMED = 10;

  private final List<Pair<Column>> columns;
  private final List<ValueHasher> hashers;
  private final int keyWidth;
  private final List<String> notes = new ArrayList<>();

  ComparedColumns(Pair<Table> tables, DatabasePair databases) {
    Pair<String> names = databases.names();
    Matching<Column> matching = Matching.byName(tables.map(Table::columns), Column::name);
    Map<Boolean, List<Pair<Column>>> byMask =
        matching.pairs().stream()
            .collect(
                Collectors.partitioningBy(pair -> pair.base().masked() || pair.other().masked()));
    List<Pair<Column>> readable = requireNonNull(byMask.get(false));
    leftOut("only in " + names.base(), matching.unpaired().base());
    leftOut("only in " + names.other(), matching.unpaired().other());
    leftOut("masked", requireNonNull(byMask.get(true)).stream().map(Pair::base).toList());

    Pair<List<Pair<Column>>> keys =
        new Pair<>(key(tables, readable, Pair::base), key(tables, readable, Pair::other));
    boolean ofBase = !keys.base().isEmpty();
    List<Pair<Column>> key = ofBase ? keys.base() : keys.other();
    keyWidth = key.size();
    columns = Stream.concat(key.stream(), readable.stream()).distinct().toList();
    hashers = columns.stream().map(pair -> new ValueHasher(pair, databases.dialects())).toList();
    if (columns.isEmpty()) {
      notes.add("No column could be compared, so the rows were only counted.");
    } else if (key.isEmpty()) {
      notes.add(
          (tables.both().stream().allMatch(table -> table.primaryKey().isEmpty())
                  ? "There is no primary key"
                  : "The primary key is not among the compared columns")
              + ", so whole rows are matched, duplicates included: a changed row counts as removed"
              + " and added.");
    } else if (!keys.map(Set::copyOf).isSame()) {
      notes.add(
          "Rows are matched by (%s), which is the primary key only in %s."
              .formatted(
                  String.join(", ", names().base().subList(0, keyWidth)),
                  ofBase ? names.base() : names.other()));
    }
  }

  /** One side's primary key, or nothing unless all of it can be compared. */
  private static List<Pair<Column>> key(
      Pair<Table> tables, List<Pair<Column>> readable, SideGetter side) {
    List<String> names = side.of(tables).primaryKey();
    List<Pair<Column>> key =
        readable.stream().filter(pair -> names.contains(side.of(pair).name())).toList();
    return key.size() == names.size() ? key : List.of();
  }

  private interface SideGetter {
    <T> T of(Pair<T> pair);
  }

  private void leftOut(String why, List<Column> left) {
    if (!left.isEmpty()) {
      notes.add(
          "Columns not compared, being %s: %s."
              .formatted(why, Wording.some(left.stream().map(Column::name).toList(), MAX_NAMED)));
    }
  }

  /** As each side spells them. */
  Pair<List<String>> names() {
    return new Pair<>(
        columns.stream().map(pair -> pair.base().name()).toList(),
        columns.stream().map(pair -> pair.other().name()).toList());
  }

  ValueHasher hasher(int column) {
    return hashers.get(column);
  }

  /** How many of the first columns are the key; 0 for a bag of rows. */
  int keyWidth() {
    return keyWidth;
  }

  List<String> notes() {
    return notes;
  }
}
