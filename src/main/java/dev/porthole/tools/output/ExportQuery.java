package dev.porthole.tools.output;

import dev.porthole.database.Failure;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Tool;

/** The export_query tool's place in the table. */
public final class ExportQuery implements Tool {
  @Override
  public Definition definition() {
    return Definition.of("export_query", Definition.Effect.EXPORTS, "Not in this build.")
        .unlisted();
  }

  @Override
  public Answer run(Call call) {
    throw Failure.blocked("this build has no export_query.");
  }
}
