package dev.porthole.sqlite.write.undo;

import dev.porthole.database.Failure;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.database.history.DatabaseHistory;
import dev.porthole.sqlite.write.rows.Row;
import java.util.Optional;

/**
 * What a later change did that stops an undo.
 *
 * @param key of the row in the way, if one of the change's own rows is
 */
public record UndoConflict(String what, String table, Optional<Row> key) {
  /** Names the later changes, as far as the history knows them. */
  public Failure refusal(DatabaseHistory history, ChangeRecord change) {
    return history.inTheWay(
        change,
        what,
        table,
        key.map(row -> body -> ChangeCodec.read(body).keysOf(table).anyMatch(row::equals)));
  }
}
