package dev.porthole.postgres.wire;

import static java.util.Objects.requireNonNull;

import dev.porthole.sql.Names;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** An error from the server, or from the way to it. */
public final class ServerError extends RuntimeException {
  /** Not a state of PostgreSQL's: the rows of one fetch were more than the driver may hold. */
  public static final String OVERFLOW = "overflow";

  private final String state;
  private final String detail;
  private final String hint;
  private final int position;
  private String table = "";
  private String constraint = "";

  private ServerError(String state, String reason, String detail, String hint, int position) {
    super(reason);
    this.state = state;
    this.detail = detail;
    this.hint = hint;
    this.position = position;
  }

  static ServerError of(SQLException error) {
    String state = Objects.toString(error.getSQLState(), "08000");
    if (error instanceof PSQLException driver
        && driver.getServerErrorMessage() instanceof ServerErrorMessage told) {
      ServerError known =
          new ServerError(
              state,
              Objects.toString(told.getMessage(), ""),
              Objects.toString(told.getDetail(), ""),
              Objects.toString(told.getHint(), ""),
              told.getPosition());
      if (told.getSchema() instanceof String schema && told.getTable() instanceof String table) {
        known.table = Names.quote(schema) + "." + Names.quote(table);
      }
      known.constraint = Objects.toString(told.getConstraint(), "");
      return known;
    }
    return switch (state) {
      case "08S01", "53200" -> new ServerError(OVERFLOW, "too much data", "", "", 0);
      default -> new ServerError(state, reasonOf(error), "", "", 0);
    };
  }

  private static String reasonOf(SQLException error) {
    return switch (error.getCause()) {
      case UnknownHostException _ -> "unknown host";
      case EOFException _ -> "the server closed the connection";
      case IOException cause when cause.getMessage() != null -> cause.getMessage();
      case null, default -> Objects.toString(error.getMessage(), "").replaceFirst("\\.$", "");
    };
  }

  /** Whether the SQLSTATE is one of these, or in one of these classes. */
  public boolean is(String... states) {
    return Stream.of(states).anyMatch(state::startsWith);
  }

  public String state() {
    return state;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }

  /** The reason and the detail, as sentences. */
  public String account() {
    return reason() + "." + (detail.isEmpty() ? "" : " " + detail);
  }

  public String detail() {
    return detail;
  }

  /** The quoted name of the table whose constraint was violated, or empty. */
  public String table() {
    return table;
  }

  /** Whether the connection failed, or the server ended it. */
  public boolean isConnectionLost() {
    return is("08", "57P");
  }

  public String constraint() {
    return constraint;
  }

  public String hint() {
    return hint;
  }

  /** In code points of the SQL that was sent, from 1; 0 where there is none. */
  public int position() {
    return position;
  }
}
