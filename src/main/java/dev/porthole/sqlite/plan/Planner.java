package dev.porthole.sqlite.plan;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Plan;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.guard.ReadGuard;

/** Explains one query. */
@SuppressWarnings("DoNotCallSuggester")
public final class Planner {
  public Planner(ReadGuard guard, Catalog catalog, Session session) {}

  public Plan explain(Query query) {
    throw Failure.blocked("this build cannot explain.");
  }
}
