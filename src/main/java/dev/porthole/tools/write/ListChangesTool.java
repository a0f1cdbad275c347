package dev.porthole.tools.write;

import dev.porthole.database.Value;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.database.source.Source;
import dev.porthole.render.Format;
import dev.porthole.render.Page;
import dev.porthole.text.Wording;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists the changes to the databases that this server may write, newest first. */
final class ListChangesTool implements Tool {
  private static final int DEFAULT_ROWS = 20;
  private static final int MAX_SQL_CHARS = 200;
  private static final Definition DEFINITION =
      Definition.of(
          "list_changes",
          Definition.Effect.READS_HISTORY,
          "Recent saved changes, newest first, with the change_id that undo takes.",
          Parameter.OFFSET);

  private record ListedChange(String database, ChangeRecord change) {}

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    List<Source> sources = call.sources().withHistory();
    if (!call.arguments().text(Parameter.DATABASE).isBlank()) {
      sources = sources.stream().filter(call.source()::equals).toList();
    }
    // Two names may lead to one database.
    Map<String, ListedChange> byId = new HashMap<>();
    for (Source source : sources) {
      source
          .database()
          .changes()
          .forEach(
              change -> byId.putIfAbsent(change.id(), new ListedChange(source.name(), change)));
    }
    long offset = call.arguments().integer(Parameter.OFFSET, 0).orElse(0);
    List<List<Value>> rows =
        byId.values().stream()
            .sorted(
                Comparator.comparing((ListedChange listed) -> listed.change().time()).reversed())
            .skip(offset)
            .limit(DEFAULT_ROWS)
            .map(ListChangesTool::row)
            .toList();
    call.trace().rows(rows.size());
    Page page =
        new Page(
            List.of("change_id", "time", "database", "rows", "status", "sql"),
            rows,
            offset,
            byId.size() - rows.size() > offset,
            call.limits().timeout().minus(call.deadline().remaining()),
            List.of());
    return Answer.of(call.limits().budget().fit(page, Format.MARKDOWN));
  }

  private static List<Value> row(ListedChange listed) {
    ChangeRecord change = listed.change();
    return List.of(
        new Value.Text(change.id()),
        new Value.Text(change.time().truncatedTo(ChronoUnit.SECONDS).toString()),
        new Value.Text(listed.database()),
        new Value.Int(change.rows()),
        new Value.Text(status(change)),
        new Value.Text(
            Wording.excerpt(change.sql().replaceAll("\\s*\\n\\s*", " "), MAX_SQL_CHARS)));
  }

  private static String status(ChangeRecord change) {
    return switch (change.state()) {
      case SAVING -> "not known to be saved";
      case SAVED ->
          change.irreversible().isEmpty() ? "saved" : "saved; no undo, as " + change.irreversible();
      case UNDOING -> "saved; its undo did not report back";
      case UNDONE -> "undone";
    };
  }
}
