package dev.porthole.database.schema;

import java.util.function.Consumer;

/**
 * One thing to check, in a session that is still open.
 *
 * @param subject in a few words, such as {@code foreign keys}
 * @param run reports as it goes, so that what it found is kept if its time runs out
 */
public record HealthCheck(String subject, Consumer<HealthCheck.FindingSink> run) {
  /** The worst first. */
  public enum Severity {
    /** Data or service is being lost, or soon will be. */
    CRITICAL,
    WARNING,
    /** It costs speed or space. */
    ADVICE
  }

  /** Where a check reports. */
  public interface FindingSink {
    /** The fix is SQL, or empty where there is none. */
    void add(Severity severity, String evidence, String fix);

    /** A part of the subject that could not be seen, and why. */
    void unseen(String why);
  }
}
