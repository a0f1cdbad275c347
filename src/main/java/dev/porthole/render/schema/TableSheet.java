package dev.porthole.render.schema;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import dev.porthole.render.Budget;
import dev.porthole.render.Cells;
import dev.porthole.sql.Fragment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One table in full: its definition, who refers to it, and a few rows. */
public record TableSheet(TableText text, List<Table> all) {
  /**
   * The sheet within a budget. The statements go first, since the summary holds most of their
   * facts.
   *
   * @param sample writes the sample rows within the budget that is left
   */
  public String write(Budget budget, Function<Budget, String> sample) {
    String summary = text.title(Detail.FULL) + text.body(Detail.FULL) + referrers();
    String full = summary + "\n\n" + Ddl.of(text.table());
    int room = budget.characters() * 3 / 4;
    if (full.length() > room) {
      String tables = text.dialect().sql(Fragment.DEFINITION_TABLES);
      String rest =
          "\n\nCut to fit. The whole definition is in the resource schema://database"
              + (tables.isEmpty() ? "." : ", and in " + tables + ".");
      String shorter =
          summary.length() < room - rest.length()
              ? full
              : text.title(Detail.FULL) + text.body(Detail.KEYS) + referrers();
      full = new Budget(Math.max(0, room - rest.length())).cut(shorter) + rest;
    }
    return (full
            + "\n\n"
            + sample.apply(new Budget(Math.max(0, budget.characters() - full.length() - 2))))
        .stripTrailing();
  }

  private String referrers() {
    List<String> referrers = new ArrayList<>();
    for (Table other : all) {
      for (ForeignKey key : other.foreignKeys()) {
        if (key.table().equals(text.table().name())) {
          String columns = key.columns().stream().map(text.dialect()::spell).collect(joining(", "));
          referrers.add(
              other.sqlName() + "." + (key.columns().size() == 1 ? columns : "(" + columns + ")"));
        }
      }
    }
    return referrers.isEmpty()
        ? ""
        : "\n  referred to by: " + Cells.oneLine(String.join(", ", referrers));
  }
}
