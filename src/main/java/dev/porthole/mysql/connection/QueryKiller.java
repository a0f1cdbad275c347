package dev.porthole.mysql.connection;

import dev.porthole.database.Deadline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.mariadb.jdbc.Connection;

/**
 * Stops one statement on the server, with KILL QUERY from a second connection. Once this is closed
 * no kill is under way, so none can hit the next statement.
 */
final class QueryKiller implements AutoCloseable {
  private static final Duration BETWEEN_KILLS = Duration.ofMillis(100);

  private final Connection connection;
  private final List<Deadline.Alarm> alarms = new ArrayList<>();
  private boolean closed;

  QueryKiller(Connection connection, List<Deadline> deadlines) {
    this.connection = connection;
    deadlines.stream().distinct().forEach(this::killAt);
  }

  void killAt(Deadline deadline) {
    alarms.add(deadline.onStop(() -> Thread.startVirtualThread(this::killUntilClosed)));
  }

  /** A kill that arrives just before its statement is ignored. */
  private synchronized void killUntilClosed() {
    try {
      while (!closed) {
        connection.cancelCurrentQuery();
        wait(BETWEEN_KILLS.toMillis());
      }
    } catch (SQLException | InterruptedException e) {
      abort();
    }
  }

  /** With no connection to spare, the statement ends at its next row or the server's own limit. */
  private void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      // It is closed already.
    }
  }

  @Override
  public void close() {
    alarms.forEach(Deadline.Alarm::close);
    synchronized (this) {
      closed = true;
      notifyAll();
    }
  }
}
