package dev.porthole.mysql;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.health.IndexChecks;
import dev.porthole.database.health.OrphanRowCheck;
import dev.porthole.database.health.ScriptedCheck;
import dev.porthole.database.health.UnreadableTableCheck;
import dev.porthole.database.schema.HealthCheck;
import dev.porthole.database.support.SqlResource;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The checks of MySQL and MariaDB. Those of other sessions need the PROCESS privilege. */
record MySqlHealth(MySqlConnection connection, Session session) {
  /** Each check's SQL, after a line with its subject. */
  private static final String SCRIPT = SqlResource.read(MySqlHealth.class, "health.sql");

  List<HealthCheck> checks() {
    List<HealthCheck> checks = new ArrayList<>();
    Matcher check =
        Pattern.compile("(?ms)^-- Check(?: on (\\w+))?: ([^\\n]+)\\n(.*?);$").matcher(SCRIPT);
    while (check.find()) {
      String sql = check.group(3);
      if (check.group(1) == null || connection.engine().startsWith(check.group(1))) {
        checks.add(ifGranted(ScriptedCheck.of(check.group(2), () -> connection.select(sql))));
      }
    }
    checks.add(ifGranted(new HealthCheck("replication", this::replication)));
    checks.add(UnreadableTableCheck.of(session));
    checks.addAll(IndexChecks.of(session));
    checks.add(new OrphanRowCheck(session).check());
    return checks;
  }

  /** One reason for all that the account may not see, so that the answer lists them together. */
  private HealthCheck ifGranted(HealthCheck check) {
    return new HealthCheck(
        check.subject(),
        findings -> {
          try {
            check.run().accept(findings);
          } catch (Failure e) {
            if (e.kind() != Failure.Kind.BLOCKED) {
              throw e;
            }
            findings.unseen(
                "the account needs PROCESS, %s and SELECT on performance_schema"
                    .formatted(connection.isMariaDb() ? "SLAVE MONITOR" : "REPLICATION CLIENT"));
          }
        });
  }

  private void replication(HealthCheck.FindingSink findings) {
    Rows rows = connection.open(new Query("SHOW REPLICA STATUS"));
    int column =
        Math.max(
            rows.columns().indexOf("Seconds_Behind_Source"),
            rows.columns().indexOf("Seconds_Behind_Master"));
    for (List<Value> row : rows.all()) {
      if (!(row.get(column) instanceof Value.Int(long seconds)) || seconds > 10) {
        String state =
            row.get(column) instanceof Value.Null
                ? "is not replicating"
                : "is " + Wording.time(row.get(column).asLong()) + " behind";
        findings.add(
            HealthCheck.Severity.WARNING,
            "This replica " + state + ", so its answers can be old.",
            "");
      }
    }
  }
}
