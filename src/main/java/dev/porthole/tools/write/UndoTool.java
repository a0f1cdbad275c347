package dev.porthole.tools.write;

import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;

/** Reverses a saved change. */
record UndoTool(WriteRunner writer) implements Tool {
  private static final Definition DEFINITION =
      Definition.of(
          "undo",
          Definition.Effect.CHANGES,
          "Reverse a saved change exactly, once. Refuses if a later change is in the way.",
          Parameter.text("change_id", "From the write's answer.").required());

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    return writer.undo(call, call.arguments().text("change_id").strip());
  }
}
