package dev.porthole.insight.hints;

import dev.porthole.Server;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import java.time.Duration;
import java.util.List;

/** Queries on one database, with a budget for notes that a busy machine cannot use up. */
public record Examined(Database database, Hints hints) {
  static final Duration AMPLE = Duration.ofSeconds(30);

  public Examined(Server server) {
    this(server.service().sources().choose("").database(), new Hints(AMPLE));
  }

  public List<String> notes(String sql, Value... values) {
    return notes(new Query(sql, values));
  }

  List<String> notes(Query query) {
    Deadline call = new Deadline(Duration.ofMinutes(5));
    return database.read(
        call, session -> hints.notes(session, query, session.query(query).all(), call));
  }
}
