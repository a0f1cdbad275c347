package dev.porthole.insight.hints;

import dev.porthole.Server;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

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
    return notes(query, _ -> {}, _ -> {});
  }

  /** Notes swallow the errors of their probes, so those are reported here. */
  public List<String> notes(Query query, Consumer<Query> onProbe, Consumer<String> onInvalid) {
    Deadline call = new Deadline(Duration.ofMinutes(5));
    return database.read(
        call,
        session ->
            hints.notes(
                observed(session, onProbe, onInvalid), query, session.query(query).all(), call));
  }

  /** The real session, telling of each query and of those that the engine rejects. */
  public static Session observed(
      Session session, Consumer<Query> onQuery, Consumer<String> onInvalid) {
    InvocationHandler handler =
        (_, method, arguments) -> {
          Query query = method.getName().equals("query") ? (Query) arguments[0] : null;
          try {
            Optional.ofNullable(query).ifPresent(onQuery);
            return method.invoke(session, arguments);
          } catch (InvocationTargetException e) {
            if (query != null
                && e.getCause() instanceof Failure failure
                && failure.kind() != Failure.Kind.TIMED_OUT) {
              onInvalid.accept(query.sql() + " => " + failure.text());
            }
            throw e.getCause();
          }
        };
    return (Session)
        Proxy.newProxyInstance(
            Session.class.getClassLoader(), new Class<?>[] {Session.class}, handler);
  }
}
