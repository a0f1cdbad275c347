package dev.porthole.postgres.write;

import static java.util.stream.Collectors.toSet;

import dev.porthole.database.change.Written;
import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.database.history.UndoRowsWriter;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one statement changed, as version 1 of the undo history stores them. Every later
 * release must read this.
 *
 * @param assigned the columns that may differ in an updated row
 */
record RecordedStep(
    String name,
    String sqlName,
    List<String> definition,
    List<String> assigned,
    List<RecordedRow> rows) {

  /** One key's row on either side, each as the text of a row value. At least one side exists. */
  record RecordedRow(String key, @Nullable String before, @Nullable String after) {
    /** What puts it back. */
    Written.Operation reversal() {
      return before == null
          ? Written.Operation.DELETE
          : after == null ? Written.Operation.INSERT : Written.Operation.UPDATE;
    }
  }

  Set<Written.Operation> reversals() {
    return rows.stream().map(RecordedRow::reversal).collect(toSet());
  }

  void write(UndoRowsWriter out) {
    out.text(name);
    out.text(sqlName);
    out.list(definition, out::text);
    out.list(assigned, out::text);
    out.list(
        rows,
        row -> {
          out.text(row.key());
          out.text(row.before());
          out.text(row.after());
        });
  }

  static List<RecordedStep> readAll(UndoRowsReader in) {
    Supplier<RecordedRow> row =
        () ->
            new RecordedRow(
                in.text(), in.optionalText().orElse(null), in.optionalText().orElse(null));
    return in.list(
        () ->
            new RecordedStep(
                in.text(), in.text(), in.list(in::text), in.list(in::text), in.list(row)));
  }
}
