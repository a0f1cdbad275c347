package dev.porthole.tools.write;

import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;

/** Runs one statement that changes a database. */
record ExecuteTool(WriteRunner writer) implements Tool {
  private static final Definition DEFINITION =
      Definition.of(
          "execute",
          Definition.Effect.CHANGES,
          "Run one INSERT, UPDATE, DELETE or REPLACE (CREATE, ALTER or DROP if the owner allows)"
              + " as its own transaction. Preview with dry_run first. Shows rows before and after,"
              + " counts cascades and triggers in total_rows, and gives a change_id for undo.",
          Parameter.SQL.listingAliases(),
          Parameter.PARAMS,
          WriteRunner.DRY_RUN,
          WriteRunner.EXPECT_ROWS);

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    return writer.write(call, call.arguments().query(), call.switches().schemaChanges());
  }
}
