package dev.porthole.insight.compare;

import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * How two databases differ in their tables, views and row counts.
 *
 * @param unpaired the names of those that only one side has
 * @param shared how many both have
 * @param changed those of them that differ
 * @param uncounted shared tables whose row counts were not compared
 */
public record SchemaDifferences(
    Pair<String> engines,
    Pair<List<String>> unpaired,
    int shared,
    List<ChangedTable> changed,
    List<String> uncounted,
    List<String> notes) {
  /** A table and its differences, in short phrases. */
  public record ChangedTable(String name, List<String> differences) {}

  private record EngineTables(String engine, List<Table> tables, List<String> ungranted) {}

  public static SchemaDifferences of(DatabasePair databases) {
    Pair<EngineTables> schemas =
        databases.read(
            databases.sources(),
            (session, _) ->
                new EngineTables(session.engine(), session.tables(), session.ungranted()));
    Pair<List<Table>> tables = schemas.map(EngineTables::tables);
    Matching<Table> matching =
        databases.areSingleTableFiles(tables)
            ? Matching.by(tables, _ -> "")
            : Matching.byName(tables, Table::name);
    List<Pair<Table>> countable =
        matching.pairs().stream().filter(SchemaDifferences::isCountable).toList();
    Pair<ExactCounts> counts =
        databases.read(
            new Pair<>(
                countable.stream().map(Pair::base).toList(),
                countable.stream().map(Pair::other).toList()),
            (session, own) -> ExactCounts.of(session, own, databases.deadline()));

    Pair<Dialect> dialects = databases.dialects();
    List<ChangedTable> changed = new ArrayList<>();
    List<String> uncounted = new ArrayList<>();
    Pair<List<String>> notes = counts.map(own -> new ArrayList<>(own.notes()));
    noteUngranted(schemas.base().ungranted(), matching.unpaired().other(), notes.base());
    noteUngranted(schemas.other().ungranted(), matching.unpaired().base(), notes.other());
    for (Pair<Table> pair : matching.pairs()) {
      databases.deadline().check();
      List<String> differences = new ArrayList<>();
      Long before = counts.base().rows().get(pair.base().name());
      Long after = counts.other().rows().get(pair.other().name());
      if (before != null && after != null && !before.equals(after)) {
        differences.add("rows " + Wording.count(before) + " -> " + Wording.count(after));
      } else if ((before == null || after == null) && isCountable(pair)) {
        uncounted.add(pair.base().name());
      }
      if (!pair.map(Table::name).isSame()
          && dialects.isSame()
          && !dialects.base().has(Trait.QUOTED_NAMES_IGNORE_CASE)) {
        differences.add("name " + pair.base().name() + " -> " + pair.other().name());
      }
      if (isReadable(pair)) {
        differences.addAll(DefinitionComparison.of(pair, dialects));
      } else {
        noteProblem(pair.base(), notes.base());
        noteProblem(pair.other(), notes.other());
      }
      if (!differences.isEmpty()) {
        changed.add(new ChangedTable(pair.base().name(), differences));
      }
    }
    changed.sort(Comparator.comparing(ChangedTable::name, String.CASE_INSENSITIVE_ORDER));
    return new SchemaDifferences(
        schemas.map(EngineTables::engine),
        matching.unpaired().map(own -> own.stream().map(SchemaDifferences::title).toList()),
        matching.pairs().size(),
        changed,
        uncounted,
        databases.notes(notes));
  }

  private static boolean isReadable(Pair<Table> pair) {
    return pair.both().stream().allMatch(table -> table.problem().isEmpty());
  }

  /** A view's rows follow from its tables, and can be slow to count. */
  private static boolean isCountable(Pair<Table> pair) {
    return isReadable(pair)
        && !pair.map(Table::kind).equals(new Pair<>(Table.Kind.VIEW, Table.Kind.VIEW));
  }

  private static void noteProblem(Table table, List<String> notes) {
    if (!table.problem().isEmpty()) {
      notes.add(table.name() + " cannot be read, and was not compared (" + table.problem() + ").");
    }
  }

  private static String title(Table table) {
    return table.name() + (DefinitionComparison.isView(table) ? " (view)" : "");
  }

  private static void noteUngranted(
      List<String> ungranted, List<Table> missing, List<String> notes) {
    List<String> names =
        missing.stream()
            .map(Table::name)
            .filter(name -> ungranted.stream().anyMatch(name::equalsIgnoreCase))
            .toList();
    if (!names.isEmpty()) {
      notes.add(
          "These exist here too, but are not granted to the role: "
              + Wording.some(names, 10)
              + ".");
    }
  }
}
