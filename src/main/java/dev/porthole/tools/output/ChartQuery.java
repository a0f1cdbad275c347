package dev.porthole.tools.output;

import dev.porthole.database.Failure;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Tool;

/** The chart_query tool's place in the table. */
public final class ChartQuery implements Tool {
  @Override
  public Definition definition() {
    return Definition.of("chart_query", Definition.Effect.READS, "Not in this build.").unlisted();
  }

  @Override
  public Answer run(Call call) {
    throw Failure.blocked("this build has no chart_query.");
  }
}
