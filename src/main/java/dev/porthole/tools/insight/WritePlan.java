package dev.porthole.tools.insight;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.health.IndexChecks;
import dev.porthole.database.schema.Plan;
import dev.porthole.insight.hints.WriteSelection;
import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import java.util.List;
import java.util.Optional;

/** The plan of a write, which is never run. */
record WritePlan(Session session, Query write) {
  Plan explain() {
    Statement statement = write.single(session.dialect()).explained();
    Plan plan = own(statement);
    if (!statement.verb().equals("delete")) {
      return plan;
    }
    // No engine's plan is sure to show what a foreign key's check reads.
    List<IndexChecks.UnindexedKey> keys =
        WriteSelection.target(statement).flatMap(session::table).stream()
            .flatMap(
                parent ->
                    IndexChecks.unindexedKeys(
                        session, key -> Names.same(key.table(), parent.name()))
                        .stream())
            .toList();
    return plan.with(
        keys.stream().map(IndexChecks.UnindexedKey::evidence).toList(),
        keys.stream()
            .map(key -> Plan.Advice.untried(key.createIndex(), "for the foreign key's check"))
            .toList());
  }

  /** An engine may refuse even to plan it, as PostgreSQL does for a role that only reads. */
  private Plan own(Statement statement) {
    try {
      return session.explain(write);
    } catch (Failure refusal) {
      if (refusal.kind() != Failure.Kind.BLOCKED) {
        throw refusal;
      }
      Optional<Query> selection =
          WriteSelection.ofAnyRows(write.withSql(statement.text()), session.dialect());
      if (selection.isEmpty() && !statement.verb().matches("insert|replace")) {
        throw refusal;
      }
      return selection
          .map(session::explain)
          .orElse(new Plan(List.of(), List.of(), List.of(), List.of()))
          .noting(
              "The write itself may not be planned here. This is the plan for finding its rows.");
    }
  }
}
