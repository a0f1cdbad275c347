package dev.porthole.tools.insight;

import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.schema.HealthCheck;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Tool;
import java.time.Duration;
import java.util.Optional;

/** What is wrong with a database, or soon will be, and how to mend it. It only reads. */
public final class CheckHealth implements Tool {
  /** However long --timeout is, as a read of a SQLite file can keep its writer waiting. */
  private static final Duration MAX_CHECK_TIME = Duration.ofSeconds(30);

  private static final Definition DEFINITION =
      Definition.of(
          "check_health",
          Definition.Effect.READS,
          "Find what is wrong or slow in a database, with SQL to fix it. Changes nothing.");

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    return Answer.of(call.read(session -> examine(call, session)).within(call.limits().budget()));
  }

  private static HealthReport examine(Call call, Session session) {
    HealthReport report = new HealthReport(session.engine() + ", database " + call.source().name());
    for (HealthCheck check : session.healthChecks()) {
      HealthCheck.FindingSink findings = report.section(check.subject());
      try {
        // Half of what is left, so that no check can leave the later ones without time.
        Optional<Boolean> finished =
            session.within(
                call.deadline().share(2, MAX_CHECK_TIME),
                () -> {
                  check.run().accept(findings);
                  return true;
                });
        if (finished.isEmpty()) {
          findings.unseen("ran out of time; raise --timeout");
        }
      } catch (Failure e) {
        call.deadline().check();
        findings.unseen(e.reason().replaceFirst("(?s)\\.( .*)?$", ""));
      }
    }
    return report;
  }
}
