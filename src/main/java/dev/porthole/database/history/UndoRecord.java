package dev.porthole.database.history;

import java.util.List;
import java.util.Map;

/** What an engine recorded of a change that is about to be saved. */
public sealed interface UndoRecord {
  /**
   * All that undo needs.
   *
   * @param identity see {@link ChangeRecord#identity}
   */
  record Reversible(List<String> tables, Map<String, String> identity, UndoRowsWriter body)
      implements UndoRecord {}

  /** A reason that completes "This cannot be undone:". */
  record Irreversible(String reason) implements UndoRecord {}
}
