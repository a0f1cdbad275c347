package dev.porthole.database.change;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * One change in the history, without its rows.
 *
 * @param database a file's real path, or a server's address and role
 * @param sql the start of its statements
 * @param tables those whose rows were recorded
 * @param irreversible why it cannot be undone, or empty if it can
 * @param identity what its engine knows the database by, so as not to undo into another
 */
public record ChangeRecord(
    String id,
    Instant time,
    State state,
    String database,
    String sql,
    long rows,
    List<String> tables,
    String irreversible,
    Map<String, String> identity) {

  /** How far a change has got. A process that is killed can leave it in any of these. */
  public enum State {
    /** Its commit was about to begin. */
    SAVING,
    SAVED,
    /** The commit of its undo was about to begin. */
    UNDOING,
    UNDONE
  }
}
