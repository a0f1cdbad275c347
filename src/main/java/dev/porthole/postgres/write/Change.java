package dev.porthole.postgres.write;

import dev.porthole.database.Value;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.Written;
import dev.porthole.postgres.catalog.Catalog;
import dev.porthole.postgres.guard.Cursor;
import dev.porthole.postgres.guard.Guard;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One write in its transaction: run, counted, judged, and only then saved. */
public final class Change {

  private final Transaction transaction;
  private final Write write;
  private final Guard guard;
  private final Catalog catalog;
  private final List<String> notes = new ArrayList<>();

  public Change(Transaction transaction, Write write) {
    this.transaction = transaction;
    this.write = write;
    catalog = new Catalog(transaction);
    guard = new Guard(transaction, catalog::tables);
  }

  /** Leaves the rollback of a preview or a refusal to whoever closes the transaction. */
  public Written run(Statement statement) {
    Guard.Admitted admitted = guard.admit(statement, write.query());
    // Mistakes are found in the statement as it was written, before anything is added to it.
    guard.compile(admitted);
    long lost =
        DroppedRowCounter.of(statement, transaction, () -> guard.open("", admitted, "").close());
    ChangedRowCounter counter = new ChangedRowCounter(transaction, statement);
    Optional<ChangePreview> preview =
        DmlTarget.of(statement).flatMap(target -> ChangePreview.of(target, transaction, catalog));

    List<String> columns;
    List<List<Value>> first = new ArrayList<>();
    long affected;
    try (Cursor rows = guard.open("", admitted, preview.map(ChangePreview::returning).orElse(""))) {
      columns = rows.columns();
      int own = columns.size() - preview.map(ChangePreview::width).orElse(0);
      int kept = own > 0 ? Written.Returned.MOST_ROWS : ChangePreview.MAX_ROWS;
      while (first.size() < kept && rows.next()) {
        List<Value> row = rows.row(write.longest());
        first.add(row);
        preview.ifPresent(shown -> shown.add(row.subList(own, row.size()), rows));
      }
      affected = rows.total();
      columns = columns.subList(0, own);
    }
    List<Written.RowChange> changes =
        preview.map(shown -> shown.changes(write.longest())).orElse(List.of());
    // Deferred constraints and triggers belong in the preview and in the count.
    transaction.select("SET CONSTRAINTS ALL IMMEDIATE");
    long total = counter.total(affected) + lost;
    write.approve(total);

    notes.addAll(counter.notes());
    if (statement.kind() == Statement.Kind.ROW_CHANGE && total > 0) {
      describe(changes, affected, total);
    }
    if (lost > 0) {
      notes.add(
          "Every row counts in a table that is dropped, loses a column or has one converted.");
    }
    if (!write.dryRun()) {
      transaction.commit();
    }
    notes.add("Once saved, a change to PostgreSQL cannot be undone.");
    int width = columns.size();
    Written.Returned returned =
        width == 0
            ? null
            : new Written.Returned(
                columns, first.stream().map(row -> row.subList(0, width)).toList(), affected);
    return new Written(!write.dryRun(), affected + lost, total, null, changes, returned, notes);
  }

  private void describe(List<Written.RowChange> changes, long affected, long total) {
    if (changes.isEmpty()) {
      notes.add("The changed rows of this statement cannot be listed.");
    } else if (changes.stream()
        .anyMatch(
            change -> change.operation() == Written.Operation.UPDATE && change.before() == null)) {
      notes.add("before is null where no unchanged primary key leads to the row's earlier values.");
    }
    if (total > affected) {
      notes.add(
          "total_rows also counts rows that changes does not list: those of cascades, triggers and"
              + " WITH queries, and moves between partitions.");
    }
  }
}
