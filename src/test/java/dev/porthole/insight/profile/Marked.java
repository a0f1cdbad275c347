package dev.porthole.insight.profile;

import dev.porthole.database.Deadline;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The marks of a whole schema, with a budget that a busy machine cannot use up. */
public final class Marked {
  private Marked() {}

  public static Map<String, Map<String, String>> of(Session session) {
    List<Table> tables = session.tables();
    return new SchemaMarks(Duration.ofSeconds(30))
        .of(session, tables, tables, session.count(tables), new Deadline(Duration.ofMinutes(5)));
  }
}
