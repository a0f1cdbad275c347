package dev.porthole.tools.insight;

import static java.util.stream.Collectors.joining;

import dev.porthole.insight.compare.DatabasePair;
import dev.porthole.insight.compare.Pair;
import dev.porthole.insight.compare.SchemaDifferences;
import dev.porthole.render.Budget;
import dev.porthole.render.Cells;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;

/** Differences of schema as text, a line for each table. */
record SchemaDifferenceReport(SchemaDifferences found, DatabasePair databases) {
  private static final int MAX_PHRASES = 50;
  private static final int MIN_PHRASES = 3;
  private static final int MAX_NOTED = 10;

  /** Each table's differences are cut first, and then the lists of tables. */
  List<String> within(Budget budget) {
    int tables =
        Math.max(
            found.changed().size(),
            Math.max(found.unpaired().base().size(), found.unpaired().other().size()));
    return budget
        .largest(MIN_PHRASES, MAX_PHRASES, phrases -> text(Integer.MAX_VALUE, phrases))
        .or(() -> budget.largest(1, tables, some -> text(some, MIN_PHRASES)))
        .orElseGet(() -> text(1, 1));
  }

  private List<String> text(int tables, int phrases) {
    Pair<String> names = databases.names();
    Pair<List<String>> unpaired = found.unpaired();
    List<SchemaDifferences.ChangedTable> changed = found.changed();
    int differing = changed.size() + unpaired.base().size() + unpaired.other().size();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s (%s) -> %s (%s): %s in %s."
            .formatted(
                names.base(),
                found.engines().base(),
                names.other(),
                found.engines().other(),
                differing == 0 ? "no differences found" : "differences",
                (differing == 0 ? "" : Wording.count(differing) + " of ")
                    + Wording.count(found.shared() + differing - changed.size(), "table")));
    addList(lines, "Only in " + names.base(), unpaired.base(), tables);
    addList(lines, "Only in " + names.other(), unpaired.other(), tables);
    boolean cut = unpaired.both().stream().anyMatch(own -> own.size() > tables);
    for (SchemaDifferences.ChangedTable table : changed.stream().limit(tables).toList()) {
      List<String> all = table.differences();
      cut |= all.size() > phrases;
      lines.add(
          table.name()
              + ": "
              + all.stream().limit(phrases).collect(joining("; "))
              + Wording.more(all.size() - phrases));
    }
    if (changed.size() > tables) {
      lines.add("…" + Wording.more(changed.size() - tables) + ".");
    }
    if (cut || changed.size() > tables) {
      lines.add("For the rest, use list_tables and describe_table on each database.");
    }
    int noted = Math.min(tables, MAX_NOTED);
    addList(lines, "Note: Row counts not compared (too slow, or failed)", found.uncounted(), noted);
    found.notes().stream().limit(noted).forEach(note -> lines.add("Note: " + note));
    if (found.notes().size() > noted) {
      lines.add("Note: …" + Wording.more(found.notes().size() - noted) + ".");
    }
    if (!databases.dialects().isSame()) {
      lines.add("Across engines, defaults, checks, triggers and views' queries are not compared.");
    }
    lines.add("Equal row counts do not mean equal rows: pass table_name to compare them.");
    return List.of(lines.stream().map(Cells::oneLine).collect(joining("\n")));
  }

  private static void addList(List<String> lines, String lead, List<String> items, int max) {
    if (!items.isEmpty()) {
      lines.add(lead + ": " + Wording.some(items, max));
    }
  }
}
