package dev.porthole.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.database.Deadline;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A test's own database on the shared server, owned by the ordinary role {@code app}. A transaction
 * that is left open fails the test. Use it with {@code @RegisterExtension}, as in {@code
 * harness.serve("--db", postgres.database("CREATE TABLE ..."))}.
 */
public final class PostgresFixture implements AfterEachCallback {
  private static final AtomicInteger NUMBER = new AtomicInteger();

  private final String name = "test" + NUMBER.incrementAndGet();
  private boolean created;

  /** Runs a script as the owner, and gives the database's URL. */
  public String database(String script) {
    direct(script);
    return url("app");
  }

  /**
   * For any role whose password is {@link PostgresServer#PASSWORD}; {@code boss} is a superuser.
   */
  public String url(String role) {
    return server().url(role, name);
  }

  public String name() {
    return name;
  }

  /** Runs a script as the owner's own program would, and gives its last rows as {@code a|b}. */
  public String direct(String script) {
    return server().sql("app", name, script);
  }

  public String asSuperuser(String script) {
    return server().sql("boss", name, script);
  }

  /**
   * Makes a role that can log in. Roles belong to the whole server, so it is named after the
   * database.
   */
  public String role(String attributes) {
    String role = name + "_role";
    asSuperuser(
        "CREATE ROLE " + role + " LOGIN PASSWORD '" + PostgresServer.PASSWORD + "' " + attributes);
    return role;
  }

  /** The owner's connection, for holding locks. */
  public Connection connect() throws SQLException {
    return server().connect("app", name);
  }

  /** Waits until a query, run as the superuser, gives this. */
  public void await(String expected, String sql) {
    Deadline patience = new Deadline(Duration.ofSeconds(30));
    String found;
    do {
      found = asSuperuser(sql);
    } while (!found.equals(expected) && !patience.isOver());
    assertThat(found).as(sql).isEqualTo(expected);
  }

  private PostgresServer server() {
    PostgresServer server = PostgresServer.shared();
    if (!created) {
      server.sql("boss", "postgres", "CREATE DATABASE " + name + " OWNER app");
      created = true;
    }
    return server;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (created) {
      await(
          "0",
          "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND"
              + " application_name = 'porthole' AND state <> 'idle'");
      server().sql("boss", "postgres", "DROP DATABASE " + name + " WITH (FORCE)");
    }
  }
}
