package dev.porthole.database.change;

import dev.porthole.database.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one step of a script gave. */
public sealed interface StepResult {
  /** A write's own rows, without cascades and triggers. */
  record ChangedRows(long affectedRows, Written.@Nullable Returned returning)
      implements StepResult {}

  /** A read's first rows, and whether more follow. */
  record SelectedRows(List<String> columns, List<List<Value>> rows, boolean more)
      implements StepResult {}
}
