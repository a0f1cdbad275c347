package dev.porthole.tools.write;

import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.Written;
import dev.porthole.insight.hints.Hints;
import dev.porthole.insight.hints.WriteSelection;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Parameter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Runs every writing tool's statement, and remembers which database each change belongs to. */
final class WriteRunner {
  static final Parameter DRY_RUN = Parameter.flag("dry_run", "Show the change; save nothing.");
  static final Parameter EXPECT_ROWS =
      Parameter.integer("expect_rows", "Save only if total_rows is exactly this.");

  /** More than any engine's history holds. */
  private static final int REMEMBERED_CHANGES = 1000;

  private final Hints hints = new Hints();
  private final LinkedHashMap<String, String> databases = new LinkedHashMap<>();

  Answer write(Call call, Query query, boolean schemaChanges) {
    Write write =
        new Write(
            query,
            call.arguments().flag(DRY_RUN.name()),
            call.arguments().integer(EXPECT_ROWS.name(), 0),
            call.switches().confirmAbove(),
            schemaChanges,
            Math.min(call.limits().cellCharacters(), call.limits().budget().characters()));
    call.trace().sql(query.sql());
    Database database = call.writable();
    List<String> notes =
        new ArrayList<>(
            call.switches().hints() ? hazards(database, query, call.deadline()) : List.of());
    Written written = database.write(write, call.deadline());
    if (written.changeId() != null) {
      remember(written.changeId(), call.source().name());
    }
    if (write.dryRun() && written.totalRows() > write.confirmAbove()) {
      notes.add("To save this, pass expect_rows=" + written.totalRows() + ".");
    }
    return answer(call, written, notes);
  }

  /** Read before the write, which removes the evidence. What fails here, the write reports. */
  private List<String> hazards(Database database, Query write, Deadline call) {
    // A wait for a lock must leave the write time to wait too, and to say so.
    Deadline reading = call.attempt();
    try (Deadline.Alarm _ = call.onStop(call.remaining().dividedBy(2), reading::cancel)) {
      return WriteSelection.of(write, database.dialect())
          .map(
              selection ->
                  database.read(
                      reading, session -> hints.notesBeforeWrite(session, selection, reading)))
          .orElse(List.of());
    } catch (Failure e) {
      return List.of();
    }
  }

  /** A change's id is enough to find its database. */
  Answer undo(Call call, String changeId) {
    if (call.arguments().text("database").isBlank()) {
      call.choose(databaseOf(changeId));
    }
    return answer(call, call.writable().undo(changeId, call.deadline()), List.of());
  }

  private static Answer answer(Call call, Written written, List<String> notes) {
    call.trace().rows(written.saved() ? written.totalRows() : 0);
    return Answer.of(new WriteReport(written, notes).within(call.limits().budget()));
  }

  private synchronized void remember(String changeId, String database) {
    databases.put(changeId, database);
    if (databases.size() > REMEMBERED_CHANGES) {
      databases.pollFirstEntry();
    }
  }

  private synchronized String databaseOf(String changeId) {
    return databases.getOrDefault(changeId, "");
  }
}
