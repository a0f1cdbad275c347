package dev.porthole.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.database.Deadline;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A test's own database, on which the account {@code app} has every right. A session that is left
 * behind fails the test.
 */
public final class MySqlFixture implements AfterEachCallback {
  private static final AtomicInteger NUMBER = new AtomicInteger();

  private final String name = "test" + NUMBER.incrementAndGet();
  private boolean created;

  /** Runs a script as the administrator, and gives the database's URL. */
  public String database(String script) {
    direct(script);
    return url("app");
  }

  /**
   * For any account whose password is {@link MySqlServer#PASSWORD}; {@code boss} has every right.
   */
  public String url(String account) {
    return server().url(account, name);
  }

  public String name() {
    return name;
  }

  /** Runs a script as the administrator, and gives its last rows as {@code a|b}. */
  public String direct(String script) {
    return server().sql(name, script);
  }

  /** Makes an account with these privileges on the database, and gives its name. */
  public String account(String privileges) {
    direct(
        "CREATE USER %1$s IDENTIFIED BY '%2$s'; GRANT %3$s ON %1$s.* TO %1$s"
            .formatted(name, MySqlServer.PASSWORD, privileges));
    return name;
  }

  /** Waits until a query gives this. */
  public void await(String expected, String sql) {
    Deadline patience = new Deadline(Duration.ofSeconds(30));
    String found;
    do {
      found = direct(sql);
    } while (!found.equals(expected) && !patience.isOver());
    assertThat(found).as(sql).isEqualTo(expected);
  }

  private MySqlServer server() {
    MySqlServer server = MySqlServer.shared();
    if (!created) {
      server.sql("", "CREATE DATABASE %1$s; GRANT ALL ON %1$s.* TO app".formatted(name));
      created = true;
    }
    return server;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (created) {
      await(
          "0",
          "SELECT count(*) FROM information_schema.processlist WHERE db = database() AND user <>"
              + " 'root'");
      direct("REVOKE ALL ON %1$s.* FROM app; DROP DATABASE %1$s".formatted(name));
    }
  }
}
