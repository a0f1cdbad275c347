package dev.porthole.insight.hints;

import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import java.util.List;

/** Finds the hazards in the data that a query runs into. One serves all of a process's calls. */
public final class Hints {
  /** The notes for a query that has run and gave this first page. Never fails. */
  public List<String> notes(Session session, Query query, List<List<Value>> rows, Deadline call) {
    return List.of();
  }
}
