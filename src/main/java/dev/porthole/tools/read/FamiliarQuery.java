package dev.porthole.tools.read;

import dev.porthole.render.Format;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.util.List;

/** A query tool under the name, default and shape that another SQLite server gave it. */
public record FamiliarQuery(Definition definition, Format format, int usualRows, Pager pager)
    implements Tool {
  public static List<Tool> all(Pager pager) {
    return List.of(
        row("read_query", Format.MARKDOWN, 100, "a Markdown table", pager),
        row("query", Format.RESULTS, 100, "JSON objects under results", pager),
        row("query_database", Format.OBJECTS, 50, "a JSON array of objects", pager));
  }

  private static Tool row(String name, Format format, int usualRows, String shape, Pager pager) {
    Definition definition =
        Definition.of(
            name,
            Definition.Effect.READS,
            "Run one read-only statement. Rows come back as " + shape + ".",
            Parameter.SQL.listingAliases(),
            Parameter.PARAMS,
            Parameter.LIMIT.described("Most rows; usually " + usualRows + "."),
            Parameter.OFFSET);
    return new FamiliarQuery(definition.unlisted(), format, usualRows, pager);
  }

  @Override
  public Answer run(Call call) {
    return pager.page(call, call.arguments().query(), format, usualRows);
  }
}
