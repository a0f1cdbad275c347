package dev.porthole.tools.read;

import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.insight.hints.Hints;
import dev.porthole.render.Format;
import dev.porthole.render.Page;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Limits;
import dev.porthole.tools.call.Parameter;
import java.util.List;

/** Runs a reading query and gives one page of it, for every tool that does so. */
public final class Pager {
  private final Hints hints = new Hints();

  /** The page that the call's {@code limit} and {@code offset} choose. */
  Answer page(Call call, Query query, Format format, int defaultRows) {
    Limits limits = call.limits();
    int rows = limits.rows(call.arguments().integer(Parameter.LIMIT, 1), defaultRows);
    long offset = call.arguments().integer(Parameter.OFFSET, 0).orElse(0);
    int maxChars = limits.cellCharacters();
    int budget = limits.budget().characters();
    Page page =
        call.read(
            session -> {
              Page read = Page.read(() -> session.query(query), offset, rows, maxChars, budget);
              return read.noting(hazards(call, session, query, read.rows()));
            });
    call.trace().rows(page.rows().size());
    return Answer.of(limits.budget().fit(page, format));
  }

  /** The notes on hazards that a query ran into, given its first rows, unless they are off. */
  public List<String> hazards(Call call, Session session, Query query, List<List<Value>> rows) {
    return call.switches().hints() ? hints.notes(session, query, rows, call.deadline()) : List.of();
  }
}
