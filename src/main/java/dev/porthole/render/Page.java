package dev.porthole.render;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Some rows of a result.
 *
 * @param offset how many rows came before these
 * @param more whether rows follow these
 */
public record Page(
    List<String> columns,
    List<List<Value>> rows,
    long offset,
    boolean more,
    Duration took,
    List<String> notes) {

  /**
   * Steps to the offset, takes up to the limit, and steps once more to learn whether rows follow.
   * Stops early once the rows could not fit the budget, so a wide result takes bounded memory.
   */
  public static Page read(Supplier<Rows> start, long offset, int limit, int maxChars, int budget) {
    long began = System.nanoTime();
    try (Rows rows = start.get()) {
      boolean more = rows.next();
      for (long skipped = 0; more && skipped < offset; skipped++) {
        more = rows.next();
      }
      List<List<Value>> taken = new ArrayList<>();
      for (long size = 0; more && taken.size() < limit && size <= budget; more = rows.next()) {
        taken.add(rows.row(Math.min(maxChars, budget)));
        size +=
            taken.getLast().stream()
                .mapToLong(
                    value -> value instanceof Value.Text text ? text.value().length() + 1 : 1)
                .sum();
      }
      return new Page(
          rows.columns(),
          taken,
          offset,
          more,
          Duration.ofNanos(System.nanoTime() - began),
          rows.notes());
    }
  }

  public long nextOffset() {
    return offset + rows.size();
  }

  /** The same page with further notes. */
  public Page noting(List<String> further) {
    return withNotes(Stream.concat(notes.stream(), further.stream()).toList());
  }

  Page withNotes(List<String> other) {
    return new Page(columns, rows, offset, more, took, other);
  }

  Page firstRows(int count) {
    return new Page(
        columns, rows.subList(0, count), offset, more || count < rows.size(), took, notes);
  }

  Page firstColumns(int count) {
    Page narrow =
        new Page(
            columns.subList(0, count),
            rows.stream().map(row -> row.subList(0, count)).toList(),
            offset,
            more,
            took,
            notes);
    return narrow.noting(
        List.of(
            "Only %s of %s columns fit; select the others by name."
                .formatted(count, columns.size())));
  }

  /** With every text, the columns' names too, cut to so many code points. */
  Page cutTo(int maxChars) {
    List<String> names =
        columns.stream()
            .map(name -> Cells.plain(new Value.Text(name).cut(Math.max(maxChars, 60))))
            .toList();
    List<List<Value>> cut =
        rows.stream()
            .map(
                row ->
                    row.stream()
                        .map(value -> value instanceof Value.Text text ? text.cut(maxChars) : value)
                        .toList())
            .toList();
    return new Page(names, cut, offset, more, took, notes);
  }

  /** With a note for each way in which a shown value differs from the stored one. */
  Page admittingChanges() {
    List<String> changes = new ArrayList<>();
    List<Value.Text> changed = changedTexts();
    changed.stream()
        .filter(Value.Text::isCut)
        .findFirst()
        .ifPresent(
            text ->
                changes.add(
                    "Long text is cut at …; read on with substr(column, "
                        + (text.value().codePointCount(0, text.value().length()) + 1)
                        + ")."));
    if (changed.stream().anyMatch(Value.Text::repaired)) {
      changes.add(
          "Some text is not valid UTF-8 and shows \ufffd for the bad bytes; hex(column) gives"
              + " them.");
    }
    return changes.isEmpty() ? this : noting(changes);
  }

  private List<Value.Text> changedTexts() {
    List<Value.Text> changed = new ArrayList<>();
    for (List<Value> row : rows) {
      for (Value value : row) {
        if (value instanceof Value.Text text && (text.isCut() || text.repaired())) {
          changed.add(text);
        }
      }
    }
    return changed;
  }
}
