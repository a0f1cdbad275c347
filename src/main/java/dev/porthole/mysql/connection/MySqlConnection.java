package dev.porthole.mysql.connection;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.support.SlicedDeadline;
import dev.porthole.text.Wording;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.mariadb.jdbc.Connection;

/**
 * One call's connection, bounded by its deadline. Closing it rolls back. It belongs to one thread.
 */
public final class MySqlConnection implements AutoCloseable {
  /** Under these, the server would read quotes or backslashes otherwise than the lexer does. */
  private static final Pattern LEXICAL_MODES =
      Pattern.compile("ANSI(_QUOTES)?|NO_BACKSLASH_ESCAPES|ORACLE|MSSQL|DB2|POSTGRESQL|MAXDB");

  private static final int INCOMPLETE_ROLLBACK = 1196;

  private final MySqlUrl url;
  private final Connection connection;
  private final Deadline call;
  private final String engine;
  private final SlicedDeadline time;
  private BigDecimal ownersLimit = BigDecimal.ZERO;
  private long limitSeconds = Long.MAX_VALUE;

  public MySqlConnection(MySqlUrl url, Deadline call) {
    this.url = url;
    this.call = call;
    time = new SlicedDeadline(call);
    try {
      connection = MySqlLogin.connect(url, call);
    } catch (SQLException e) {
      throw MySqlErrors.ofConnecting(e, url);
    }
    try {
      engine = prepareSession();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private String prepareSession() {
    List<Value> facts =
        select(
                "SELECT version(), @@sql_mode, if(@@time_zone = 'SYSTEM', @@system_time_zone,"
                    + " @@time_zone), @@"
                    + limitVariable())
            .getFirst();
    ownersLimit = new BigDecimal(facts.get(3).asText());
    execute(
        """
        SET SESSION sql_mode = '%s', character_set_client = utf8mb4, character_set_results = utf8mb4, %s,
          sql_select_limit = 18446744073709551615, sql_quote_show_create = 1,
          group_concat_max_len = CAST(greatest(@@group_concat_max_len, 1048576) AS UNSIGNED),
          lock_wait_timeout = CAST(least(@@lock_wait_timeout, %s) AS UNSIGNED),
          innodb_lock_wait_timeout = CAST(least(@@innodb_lock_wait_timeout, %3$s) AS UNSIGNED)\
        """
            .formatted(
                Stream.of(facts.get(1).asText().split(",", -1))
                    .filter(LEXICAL_MODES.asMatchPredicate().negate())
                    .collect(joining(",")),
                statementLimit(),
                Math.max(1, call.remaining().minusMillis(300).toSeconds())));
    return "%s %s (time zone %s)"
        .formatted(
            isMariaDb() ? "MariaDB" : "MySQL",
            facts.get(0).asText().replaceFirst("-.*", ""),
            facts.get(2).asText());
  }

  private String limitVariable() {
    return isMariaDb() ? "max_statement_time" : "max_execution_time";
  }

  /** The server's own limit ends a query even if Porthole is killed. A stricter one stands. */
  private String statementLimit() {
    limitSeconds = call.remaining().toSeconds() + 2;
    BigDecimal ours = BigDecimal.valueOf(limitSeconds * (isMariaDb() ? 1 : 1000));
    return limitVariable()
        + " = "
        + (ownersLimit.signum() > 0 ? ours.min(ownersLimit) : ours).toPlainString();
  }

  /** Without the session's setting, DROP would commit the transaction and go ahead. */
  public void beginReadOnly() {
    execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    execute("START TRANSACTION READ ONLY");
  }

  public boolean isMariaDb() {
    return connection.getContext().getVersion().isMariaDBServer();
  }

  /** See {@link Session#engine}. */
  public String engine() {
    return engine;
  }

  public MySqlUrl url() {
    return url;
  }

  /** When the work under way must stop: the call's deadline, or the end of a slice. */
  public Deadline deadline() {
    return time.current();
  }

  /** Runs one of Porthole's own statements that gives no rows. */
  public void execute(String sql) {
    try (QueryKiller _ = killer();
        java.sql.Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    } catch (SQLException e) {
      throw failure(e, MySqlErrors::reason);
    }
  }

  /** Every row of one of Porthole's own statements. */
  public List<List<Value>> select(String sql, String... texts) {
    return open(new Query(sql, Stream.of(texts).map(Value.Text::new).toArray(Value[]::new))).all();
  }

  public MySqlRows open(Query own) {
    return open(own, false, MySqlErrors::reason);
  }

  /**
   * Starts a statement whose placeholders are all a bare {@code ?}.
   *
   * @param mustGiveRows whether to refuse it if the server, having only compiled it, names no
   *     columns
   * @param mistake words an error that lies with the SQL
   */
  public MySqlRows open(Query query, boolean mustGiveRows, Function<SQLException, String> mistake) {
    // An export gets more time once its query starts.
    if (call.remaining().toSeconds() >= limitSeconds) {
      execute("SET SESSION " + statementLimit());
    }
    QueryKiller killer = killer();
    try {
      // The driver rewrites JDBC's escapes, by a lexer of its own.
      if (!connection.nativeSQL(query.sql()).equals(query.sql())) {
        throw Failure.blocked("an escape in braces is not allowed. Write plain SQL.");
      }
      PreparedStatement statement = connection.prepareStatement(query.sql());
      if (mustGiveRows && statement.getMetaData().getColumnCount() == 0) {
        throw Failure.blocked(
            "the statement does more than give rows. Send one SELECT, with no INTO.");
      }
      return new MySqlRows(this, statement, query.positional(), killer, mistake);
    } catch (SQLException e) {
      killer.close();
      throw failure(e, mistake);
    } catch (RuntimeException e) {
      killer.close();
      throw e;
    }
  }

  /** Has the server check a statement without running it. */
  public void compile(Query query, Function<SQLException, String> mistake) {
    try (QueryKiller _ = killer();
        PreparedStatement statement = connection.prepareStatement(query.sql())) {
      statement.getMetaData();
    } catch (SQLException e) {
      throw failure(e, mistake);
    }
  }

  private QueryKiller killer() {
    check();
    return new QueryKiller(connection, List.of(call, time.current()));
  }

  /** An interrupted SLEEP or BENCHMARK gives an ordinary value, so this follows every row too. */
  void check() {
    time.check();
  }

  Failure failure(SQLException error, Function<SQLException, String> mistake) {
    check();
    return MySqlErrors.explain(error, url).orElseGet(() -> Failure.sqlError(mistake.apply(error)));
  }

  /** What the server warns of after the last statement, such as a value that it cut or misread. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    try {
      SQLWarning warning =
          connection.getContext().getWarning() == 0 ? null : connection.getWarnings();
      for (; warning != null; warning = warning.getNextWarning()) {
        // These are EXPLAIN's copy of the query, and syntax that is going out of use.
        if (!Set.of(1003, 1276, 1287, 1681).contains(warning.getErrorCode())) {
          warnings.add(Wording.excerpt(MySqlErrors.reason(warning), 200));
        }
      }
    } catch (SQLException e) {
      throw failure(e, MySqlErrors::reason);
    }
    return warnings.stream().distinct().limit(2).map(text -> "The server warns: " + text).toList();
  }

  /** See {@link Session#within}. */
  public <T> Optional<T> within(Duration slice, Supplier<T> work) {
    return time.within(slice, work);
  }

  /** Rolls back, and says whether a table that cannot do so has kept a change. */
  public boolean rollBackLeavesChanges() {
    try {
      connection.rollback();
      SQLWarning warning = connection.getWarnings();
      return warning != null && warning.getErrorCode() == INCOMPLETE_ROLLBACK;
    } catch (SQLException e) {
      // The server rolls back what a lost connection leaves.
      return false;
    }
  }

  /** Saves the work, unless the call is already over. */
  public void commit() {
    try {
      call.commit();
    } catch (Failure e) {
      throw e.unsaved();
    }
    try {
      connection.commit();
    } catch (SQLException e) {
      throw Failure.unavailable(
          "the commit failed (%s), so the change may or may not be saved. Look at the data before repeating it."
              .formatted(MySqlErrors.reason(e)));
    }
  }

  @Override
  public void close() {
    try (connection) {
      connection.rollback();
    } catch (SQLException e) {
      // The server rolls back what a lost connection leaves.
    }
  }
}
