package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Deadline;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.write.rows.Layout;
import dev.porthole.sqlite.write.rows.Row;
import dev.porthole.sqlite.write.rows.StoredRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The foreign keys around a change. Undo runs with SQLite's own enforcement off, because that would
 * cascade into rows that came later, and would refuse to put back a row that was an orphan before.
 */
final class ForeignKeyCheck {
  private static final int VALUES_PER_QUERY = 20_000;

  /** A foreign key and the table that declares it. */
  record ForeignKeyLink(String child, ForeignKey key) {}

  /** A reference to a parent that does not exist. */
  record Orphan(ForeignKeyLink link, Row value) {}

  /**
   * What would be left dangling, as seen right after the write. No later change is to blame for it.
   *
   * @param adopted for each key, a digest of the rows that refer to a parent that the write made
   */
  record DanglingReferences(Set<Orphan> orphans, Map<ForeignKeyLink, Long> adopted) {}

  private final GuardedConnection connection;
  private final Catalog catalog;
  private final Deadline deadline;
  private final Map<String, Change.TableChanges> parts = new HashMap<>();
  private final List<ForeignKeyLink> links = new ArrayList<>();

  ForeignKeyCheck(
      GuardedConnection connection,
      Catalog catalog,
      List<Change.TableChanges> changed,
      Deadline deadline) {
    this.connection = connection;
    this.catalog = catalog;
    this.deadline = deadline;
    changed.forEach(part -> parts.put(part.layout().name(), part));
    // A name's start, up to any quote that the statement would double, is enough to pass most by.
    List<String> starts =
        parts.keySet().stream()
            .map(name -> Names.fold(name).replaceFirst("(?s)[\"'`].*", ""))
            .toList();
    for (Entry entry : catalog.entries()) {
      String sql = Names.fold(entry.sql());
      if (entry.type().equals("table")
          && sql.contains("references")
          && starts.stream().anyMatch(sql::contains)) {
        catalog.table(connection, entry.name()).stream()
            .flatMap(table -> table.foreignKeys().stream())
            .filter(
                key ->
                    key.targets().size() == key.columns().size()
                        || catalog.relation(key.table()).isEmpty())
            .forEach(key -> links.add(new ForeignKeyLink(entry.name(), key)));
      }
    }
  }

  /**
   * Looking for children may scan their table, so it gets a slice of the time; then undo refuses
   * more.
   */
  DanglingReferences loose() {
    return new DanglingReferences(
        orphans(),
        connection.within(deadline.remaining().dividedBy(10), this::adopted).orElse(Map.of()));
  }

  /** The references that the change's old rows make and that no parent answers now. */
  Set<Orphan> orphans() {
    Set<Orphan> orphans = new HashSet<>();
    for (ForeignKeyLink link : links) {
      Set<Row> values = new HashSet<>();
      Change.TableChanges part = parts.get(link.child());
      if (part == null) {
        continue;
      }
      List<Integer> positions = part.layout().positions(link.key().columns());
      for (Change.Difference row : part.differences()) {
        valueAt(row.before(), positions)
            .filter(value -> !valueAt(row.after(), positions).equals(Optional.of(value)))
            .ifPresent(values::add);
      }
      if (catalog.relation(link.key().table()).isEmpty()) {
        values.forEach(value -> orphans.add(new Orphan(link, value)));
      } else if (!values.isEmpty()) {
        addOrphans(link, values, orphans);
      }
    }
    return orphans;
  }

  private void addOrphans(ForeignKeyLink link, Set<Row> values, Set<Orphan> orphans) {
    String sql =
        "SELECT 1 FROM main.%s p WHERE %s = %s"
            .formatted(
                Names.quote(link.key().table()),
                tuple("p.", link.key().targets()),
                StoredRows.placeholders(link.key().targets().size()));
    try (Prepared parent = connection.prepare(sql, true)) {
      for (Row value : values) {
        deadline.check();
        value.bind(parent, 1);
        if (!parent.step()) {
          orphans.add(new Orphan(link, value));
        }
        parent.reset();
      }
    }
  }

  /** The rows outside the change that refer to a parent which undo would take away. */
  Map<ForeignKeyLink, Long> adopted() {
    Map<ForeignKeyLink, Long> digests = new HashMap<>();
    for (ForeignKeyLink link : links) {
      Change.TableChanges part = parts.get(link.key().table());
      if (part == null) {
        continue;
      }
      List<Integer> positions = part.layout().positions(link.key().targets());
      Set<Row> made = new HashSet<>();
      if (positions.size() == link.key().targets().size()) {
        part.differences().forEach(row -> valueAt(row.after(), positions).ifPresent(made::add));
        part.differences().forEach(row -> valueAt(row.before(), positions).ifPresent(made::remove));
      }
      long digest = made.isEmpty() ? 0 : digestOfChildren(link, List.copyOf(made));
      if (digest != 0) {
        digests.put(link, digest);
      }
    }
    return digests;
  }

  private long digestOfChildren(ForeignKeyLink link, List<Row> values) {
    Layout child = Layout.read(connection, link.child());
    Set<Row> changed = new HashSet<>();
    if (parts.get(link.child()) instanceof Change.TableChanges part) {
      part.differences().forEach(row -> changed.add(row.key(child)));
    }
    int batch = VALUES_PER_QUERY / link.key().targets().size();
    long digest = 0;
    for (int from = 0; from < values.size(); from += batch) {
      List<Row> some = values.subList(from, Math.min(values.size(), from + batch));
      try (Prepared children = connection.prepare(childrenOf(link, child, some.size()), true)) {
        int index = 1;
        for (Row value : some) {
          index = value.bind(children, index);
        }
        while (children.step()) {
          Row key = Row.of(children);
          digest += changed.contains(key) ? 0 : (1L << 32) + key.hashCode();
        }
      }
    }
    return digest;
  }

  /** The parent's columns stand on the left, so that their collations decide, as for the key. */
  private static String childrenOf(ForeignKeyLink link, Layout child, int values) {
    String targets = tuple("p.", link.key().targets());
    String key = child.key().isEmpty() ? "1" : child.list("c.", child.key());
    String join = "main." + Names.quote(link.key().table()) + " p JOIN " + child.sqlName() + " c";
    String row = StoredRows.placeholders(link.key().targets().size());
    String rows = String.join(", ", Collections.nCopies(values, row));
    return "SELECT %s FROM %s ON %s = %s WHERE %s IN (VALUES %s)"
        .formatted(key, join, targets, tuple("c.", link.key().columns()), targets, rows);
  }

  /** A key with a NULL in it refers to nothing. */
  private static Optional<Row> valueAt(@Nullable Row row, List<Integer> positions) {
    return Optional.ofNullable(row)
        .map(found -> found.pick(positions))
        .filter(value -> !value.hasNull());
  }

  private static String tuple(String prefix, List<String> columns) {
    return columns.stream()
        .map(column -> prefix + Names.quote(column))
        .collect(joining(", ", "(", ")"));
  }
}
