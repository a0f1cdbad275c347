package dev.porthole.postgres.wire;

import dev.porthole.database.Deadline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.SqlCommand;

/**
 * One connection. It uses the driver's protocol layer, not JDBC, which would split the text into
 * statements by a lexer of its own and take jsonb's {@code ?} for a placeholder. Here each text is
 * one Parse message, in which the server itself refuses a second statement.
 */
public final class Wire implements AutoCloseable {
  /** The most that one exchange may bring. Bytes travel as hex, at twice their size. */
  private static final int MAX_BYTES = 2 * TextProtocolValues.MAX_VALUE_LENGTH + (4 << 20);

  private static final Duration CANCELLING = Duration.ofMillis(1200);
  private static final Duration BETWEEN_CANCELS = Duration.ofMillis(50);
  private static final int FLAGS =
      QueryExecutor.QUERY_ONESHOT
          | QueryExecutor.QUERY_SUPPRESS_BEGIN
          | QueryExecutor.QUERY_NO_BINARY_TRANSFER;

  private final BaseConnection connection;
  private final QueryExecutor executor;
  private volatile boolean retired;
  private volatile boolean waiting;

  /** Connects, within the given time. */
  Wire(Address address, Duration time) {
    try {
      connection = new Login(address, time, MAX_BYTES).connect();
      connection.setNetworkTimeout(Runnable::run, 0);
    } catch (SQLException e) {
      throw ServerError.of(e);
    }
    executor = connection.getQueryExecutor();
  }

  /**
   * Runs statements in one round trip, and gives the last rows that any of them had.
   *
   * @param rows how many to fetch before suspending the statement, or 0 for all
   */
  public Batch send(List<Bound> statements, int rows) {
    Batch batch = new Batch();
    Query query = query(statements);
    ParameterList list = query.createParameterList();
    int flags = FLAGS | QueryExecutor.QUERY_FORWARD_CURSOR;
    exchange(
        () -> executor.execute(query, bind(list, statements), batch.receiver(), 0, rows, flags));
    return batch;
  }

  /** Compiles a statement, and gives the OID of each placeholder's type. */
  public List<String> describe(Bound statement) {
    Query query = query(List.of(statement));
    ParameterList list = query.createParameterList();
    int flags = FLAGS | QueryExecutor.QUERY_DESCRIBE_ONLY;
    var receiver = new Batch().receiver();
    exchange(() -> executor.execute(query, bind(list, List.of(statement)), receiver, 0, 0, flags));
    return IntStream.of(list.getTypeOIDs()).mapToObj(Integer::toUnsignedString).toList();
  }

  /** The next rows of a suspended statement. */
  public Batch fetch(Batch earlier, int rows) {
    Batch batch = new Batch(earlier);
    exchange(() -> executor.fetch(earlier.cursor(), batch.receiver(), rows, false));
    return batch;
  }

  private Query query(List<Bound> statements) {
    return executor.wrap(
        statements.stream()
            .map(
                each ->
                    new NativeQuery(
                        each.sql(), new int[each.parameters().size()], false, SqlCommand.BLANK))
            .toList());
  }

  private static ParameterList bind(ParameterList list, List<Bound> statements)
      throws SQLException {
    int index = 0;
    for (Bound statement : statements) {
      for (Bound.Parameter parameter : statement.parameters()) {
        TextProtocolValues.bind(list, ++index, parameter);
      }
    }
    return list;
  }

  private interface Exchange {
    void run() throws SQLException;
  }

  private void exchange(Exchange exchange) {
    waiting = true;
    try {
      exchange.run();
    } catch (SQLException e) {
      ServerError error = ServerError.of(e);
      if (error.is(ServerError.OVERFLOW)) {
        executor.abort();
      }
      throw error;
    } catch (RuntimeException | Error e) {
      // The stream stands somewhere inside a message.
      executor.abort();
      throw e;
    } finally {
      waiting = false;
    }
  }

  /**
   * From any thread: stops the backend and gives the connection up, since a late cancel could hit
   * its next user. Closing alone would leave the statement running.
   */
  public void stop() {
    retire();
    Thread.startVirtualThread(
        () -> {
          Deadline timeLimit = new Deadline(CANCELLING);
          try {
            // A cancel that arrives just before its statement is ignored.
            while (!executor.isClosed() && !timeLimit.isOver()) {
              if (waiting) {
                executor.sendQueryCancel();
              }
              Thread.sleep(BETWEEN_CANCELS);
            }
          } catch (SQLException | InterruptedException e) {
            // statement_timeout still ends it.
          } finally {
            executor.abort();
          }
        });
  }

  /** Keeps the connection from serving another call. */
  public void retire() {
    retired = true;
  }

  public boolean isReusable() {
    return !retired && !isLost();
  }

  public boolean isLost() {
    return executor.isClosed();
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      executor.abort();
    }
  }
}
