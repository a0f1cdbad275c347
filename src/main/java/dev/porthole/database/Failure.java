package dev.porthole.database;

import static java.util.Objects.requireNonNull;

/** A call that could not be answered. The message gives the cause and the next step. */
public final class Failure extends RuntimeException {
  /** The word that an error's text starts with. */
  public enum Kind {
    BLOCKED("Blocked"),
    SQL_ERROR("SQL error"),
    NOT_FOUND("Not found"),
    INVALID_ARGUMENT("Invalid argument"),
    TIMED_OUT("Timed out"),
    TOO_LARGE("Too large"),
    UNAVAILABLE("Unavailable"),
    CANCELLED("Cancelled");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  private static final String UNSAVED = " Nothing was saved.";

  private final Kind kind;

  public Failure(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public static Failure blocked(String message) {
    return new Failure(Kind.BLOCKED, message);
  }

  public static Failure sqlError(String message) {
    return new Failure(Kind.SQL_ERROR, message);
  }

  public static Failure notFound(String message) {
    return new Failure(Kind.NOT_FOUND, message);
  }

  public static Failure invalidArgument(String message) {
    return new Failure(Kind.INVALID_ARGUMENT, message);
  }

  public static Failure tooLarge(String message) {
    return new Failure(Kind.TOO_LARGE, message);
  }

  public static Failure unavailable(String message) {
    return new Failure(Kind.UNAVAILABLE, message);
  }

  /** The same failure of a write, saying that it left no change. */
  public Failure unsaved() {
    return reason().contains(UNSAVED) ? this : new Failure(kind, reason() + UNSAVED);
  }

  public Kind kind() {
    return kind;
  }

  /** The cause and the next step, without the kind. */
  public String reason() {
    return requireNonNull(getMessage());
  }

  /** What the assistant reads. */
  public String text() {
    return kind.label() + ": " + reason();
  }
}
