package dev.porthole.database.health;

import dev.porthole.database.Value;
import dev.porthole.database.schema.HealthCheck;
import java.util.List;
import java.util.function.Supplier;

/** A check that is one query of a server's catalog. */
public final class ScriptedCheck {
  private ScriptedCheck() {}

  /** Each row is a severity, the evidence and the fix; one with no severity says what is unseen. */
  public static HealthCheck of(String subject, Supplier<List<List<Value>>> rows) {
    return new HealthCheck(
        subject,
        findings -> {
          for (List<Value> row : rows.get()) {
            String severity = row.get(0).asText();
            if (severity.isEmpty()) {
              findings.unseen(row.get(1).asText());
            } else {
              findings.add(
                  HealthCheck.Severity.valueOf(severity), row.get(1).asText(), row.get(2).asText());
            }
          }
        });
  }
}
