package dev.porthole.database.health;

import dev.porthole.database.Session;
import dev.porthole.database.schema.HealthCheck;
import dev.porthole.database.schema.Table;
import dev.porthole.text.Wording;

/** Finds the tables and views that no query can use, such as a view of a dropped table. */
public final class UnreadableTableCheck {
  private UnreadableTableCheck() {}

  public static HealthCheck of(Session session) {
    return new HealthCheck(
        "readable tables and views",
        findings ->
            session.tables().stream()
                .filter(table -> !table.problem().isEmpty())
                .forEach(table -> report(table, findings)));
  }

  /** The application that owns a virtual table may have a module that is missing here. */
  private static void report(Table table, HealthCheck.FindingSink findings) {
    String problem = Wording.excerpt(table.problem(), 200).replaceFirst("\\.$", "");
    if (problem.matches("(?s).*no such (module|function|collation).*")) {
      findings.unseen(table.sqlName() + ": " + problem);
    } else {
      findings.add(
          HealthCheck.Severity.WARNING, table.sqlName() + " cannot be read: " + problem + ".", "");
    }
  }
}
