package dev.porthole.tools.write;

import dev.porthole.database.Failure;
import dev.porthole.database.source.Source;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.util.List;
import java.util.Optional;

/** Reverses a saved change. Its id is enough to find its database. */
final class UndoTool implements Tool {
  private static final Definition DEFINITION =
      Definition.of(
          "undo",
          Definition.Effect.CHANGES,
          "Reverse a saved change exactly, once. Refuses if a later change is in the way.",
          Parameter.text("change_id", "From the write's answer, or list_changes.").required(),
          WriteRunner.DRY_RUN);

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    String id = call.arguments().text("change_id").strip();
    boolean dryRun = call.arguments().flag(WriteRunner.DRY_RUN.name());
    if (!holds(call.source(), id)) {
      Optional<Source> other =
          call.sources().withHistory().stream().filter(source -> holds(source, id)).findFirst();
      if (other.isPresent() && !call.arguments().text(Parameter.DATABASE).isBlank()) {
        throw Failure.notFound(
            "change " + id + " was made to another database. Leave out the database argument.");
      }
      other.ifPresent(source -> call.choose(source.name()));
    }
    return WriteRunner.answer(call, call.writable().undo(id, dryRun, call.deadline()), List.of());
  }

  private static boolean holds(Source source, String id) {
    return source.database().changes().stream().anyMatch(change -> change.id().equals(id));
  }
}
