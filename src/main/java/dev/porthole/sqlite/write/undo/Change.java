package dev.porthole.sqlite.write.undo;

import static java.util.Objects.requireNonNull;

import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.write.rows.Layout;
import dev.porthole.sqlite.write.rows.Row;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is needed to reverse one write. */
public final class Change {

  /** One key's row on either side of the write. At least one side exists. */
  record Difference(@Nullable Row before, @Nullable Row after) {
    Row key(Layout layout) {
      return requireNonNull(before == null ? after : before).pick(layout.key());
    }
  }

  /**
   * One table's share.
   *
   * @param definition the statements of the table and its triggers at the time
   */
  record TableChanges(Layout layout, List<String> definition, List<Difference> differences) {
    static List<String> definition(Catalog catalog, String table) {
      return catalog.relation(table).stream()
          .flatMap(
              entry ->
                  Stream.concat(Stream.of(entry), catalog.attachedTo(entry, "trigger").stream()))
          .map(Entry::sql)
          .sorted()
          .toList();
    }
  }

  /** Every table that was watched. Its counter may have moved even if no row did. */
  final List<String> tables;

  final List<TableChanges> parts;
  final AutoincrementCounters countersBefore;
  final AutoincrementCounters countersAfter;
  final ForeignKeyCheck.DanglingReferences loose;

  Change(
      List<String> tables,
      List<TableChanges> parts,
      AutoincrementCounters countersBefore,
      AutoincrementCounters countersAfter,
      ForeignKeyCheck.DanglingReferences loose) {
    this.tables = tables;
    this.parts = parts;
    this.countersBefore = countersBefore;
    this.countersAfter = countersAfter;
    this.loose = loose;
  }

  /** The tables whose rows differ. */
  public List<String> changedTables() {
    return parts.stream().map(part -> part.layout().name()).toList();
  }

  Stream<Row> keysOf(String table) {
    return parts.stream()
        .filter(part -> part.layout().name().equals(table))
        .flatMap(part -> part.differences().stream().map(row -> row.key(part.layout())));
  }
}
