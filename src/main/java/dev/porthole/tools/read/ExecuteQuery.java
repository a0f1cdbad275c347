package dev.porthole.tools.read;

import dev.porthole.render.Format;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.util.List;

/** The rows of one reading statement. */
public record ExecuteQuery(Pager pager) implements Tool {
  static final int DEFAULT_ROWS = 50;

  private static final Definition DEFINITION =
      Definition.of(
          "execute_query",
          Definition.Effect.READS,
          "Run one read-only statement (SELECT, WITH, VALUES, EXPLAIN, a reporting PRAGMA). Heed"
              + " the notes below the rows: they warn when the result may mislead.",
          Parameter.SQL,
          Parameter.PARAMS,
          Parameter.LIMIT.described("Most rows; usually " + DEFAULT_ROWS + "."),
          Parameter.OFFSET,
          Parameter.choice("format", "", "markdown", "json", "csv"),
          Parameter.ATTACH);

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    Format format =
        call.arguments()
            .choice("format", List.of(Format.MARKDOWN, Format.JSON, Format.CSV))
            .orElse(Format.MARKDOWN);
    return pager.page(call, call.arguments().query(), format, DEFAULT_ROWS);
  }
}
