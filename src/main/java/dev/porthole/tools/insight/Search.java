package dev.porthole.tools.insight;

import dev.porthole.database.Failure;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Tool;

/** The search tool's place in the table. */
public final class Search implements Tool {
  @Override
  public Definition definition() {
    return Definition.of("search", Definition.Effect.READS, "Not in this build.").unlisted();
  }

  @Override
  public Answer run(Call call) {
    throw Failure.blocked("this build has no search.");
  }
}
