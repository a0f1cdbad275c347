package dev.porthole.tools.insight;

import dev.porthole.database.Session;
import dev.porthole.database.schema.Routine;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.search.Findings;
import dev.porthole.insight.search.NameMatch;
import dev.porthole.insight.search.Needle;
import dev.porthole.insight.search.ValueSearch;
import dev.porthole.text.Wording;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Where a text occurs: in names and descriptions, then in values. */
public final class Search implements Tool {
  private static final int MAX_EXCERPT_LENGTH = 100;
  private static final int MAX_NAMED = 5;

  private static final Definition DEFINITION =
      Definition.of(
          "search",
          Definition.Effect.READS,
          "Find which tables and columns hold a text, or are named or described by it, and its"
              + " stored spelling. Ignores case and accents.",
          Parameter.text("text", "Literal; no wildcards.").required(),
          Parameter.TABLE);

  /** The tables whose names count, those whose values do, and the latter's sizes. */
  private record SearchedTables(
      List<Table> named,
      List<Table> read,
      List<RowCount> counts,
      List<Routine> routines,
      int ungranted) {

    /** What the role cannot see. A view's own query has a note. */
    List<String> notes() {
      List<String> filtered =
          IntStream.range(0, read.size())
              .filter(i -> counts.get(i).filtered() && read.get(i).kind() != Table.Kind.VIEW)
              .mapToObj(i -> read.get(i).name())
              .toList();
      List<String> notes = new ArrayList<>();
      if (!filtered.isEmpty()) {
        notes.add(
            "Row security hides rows of "
                + Wording.some(filtered, MAX_NAMED)
                + " from this role, and they may hold it.");
      }
      if (ungranted > 0) {
        notes.add(
            "Not granted to this role, and not searched: "
                + Wording.count(ungranted, "table")
                + ".");
      }
      return notes;
    }
  }

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    Needle needle = new Needle(call.arguments().text("text"));
    int maxChars = Math.min(MAX_EXCERPT_LENGTH, call.limits().cellCharacters());
    SearchedTables scope = call.read(session -> scope(call, session));
    List<NameMatch> names = NameMatch.find(scope.named(), scope.routines(), needle, maxChars);
    Findings findings =
        new ValueSearch(call.source().database(), needle, maxChars, call.deadline())
            .run(scope.read(), scope.counts());
    return Answer.of(
        new SearchReport(names, findings, scope.named(), scope.read(), scope.notes())
            .within(call.limits().budget()));
  }

  private static SearchedTables scope(Call call, Session session) {
    String wanted = call.arguments().text("table_name");
    List<Table> named =
        wanted.isEmpty()
            ? call.source().tables(session)
            : List.of(call.source().table(session, wanted));
    // A view repeats its tables' values, and a foreign table is another server's load.
    List<Table> stored =
        named.stream()
            .filter(
                table ->
                    table.kind() != Table.Kind.VIEW && table.kind() != Table.Kind.FOREIGN_TABLE)
            .toList();
    List<Table> read = stored.isEmpty() ? named : stored;
    return wanted.isEmpty()
        ? new SearchedTables(
            named, read, session.count(read), session.routines(), session.ungranted().size())
        : new SearchedTables(named, read, session.count(read), List.of(), 0);
  }
}
