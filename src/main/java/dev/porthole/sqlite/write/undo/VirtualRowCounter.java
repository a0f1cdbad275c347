package dev.porthole.sqlite.write.undo;

import dev.porthole.sql.Names;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.catalog.VirtualTable;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Counts the rows that a write changes in virtual tables, which take no triggers. Each module keeps
 * an inner table with a row for each of its own, and SQLite's update hook reports on that.
 */
public final class VirtualRowCounter {
  /** FTS5 deletes this row of its _data table only when it empties the index. */
  private static final long STRUCTURE_RECORD = 10;

  /** An update of an index by a trigger is a delete and an insert, and some upkeep goes unheard. */
  private static final int CHANGES_PER_ROW = 3;

  /** One virtual table's changes. An update is a delete and an insert. */
  private static final class Counts {
    private final String table;
    private final boolean countable;
    private final boolean countsInserts;
    private volatile long inserts;
    private volatile long deletes;
    private boolean emptied;

    Counts(String table, boolean countable, boolean countsInserts) {
      this.table = table;
      this.countable = countable;
      this.countsInserts = countsInserts;
    }

    long changed() {
      return Math.max(inserts, deletes);
    }
  }

  private final List<Counts> tables = new ArrayList<>();
  private final Map<String, Counts> byRowTable = new HashMap<>();
  private final Map<String, Counts> byIndexTable = new HashMap<>();

  private long innerChanges;

  /** Starts to listen. The statement must be compiled after this. */
  public VirtualRowCounter(GuardedConnection connection, Catalog catalog, List<Entry> written) {
    for (Entry table : written.stream().filter(Entry::isVirtual).toList()) {
      VirtualTable virtual = VirtualTable.of(table);
      Optional<String> rows =
          Stream.of("_docsize", "_content", "_rowid")
              .map(suffix -> table.name() + suffix)
              .filter(name -> virtual.storesIn(name) && catalog.relation(name).isPresent())
              .findFirst();
      // An R-Tree also rewrites the entries of rows that it moves between nodes.
      Counts counts =
          new Counts(table.name(), rows.isPresent(), virtual.module().startsWith("fts"));
      tables.add(counts);
      rows.ifPresent(name -> byRowTable.put(Names.fold(name), counts));
      byIndexTable.put(Names.fold(table.name() + "_data"), counts);
    }
    if (!tables.isEmpty()) {
      connection.bare().hooks().onRowChange(catalog::isShadow, this::count);
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the connection's thread writes.
  private void count(Access.Action action, String table, long rowid) {
    innerChanges++;
    boolean deleted = action == Access.Action.DELETE;
    if (byRowTable.get(Names.fold(table)) instanceof Counts counts) {
      counts.deletes += deleted ? 1 : 0;
      counts.inserts += !deleted && counts.countsInserts ? 1 : 0;
    } else if (deleted
        && rowid == STRUCTURE_RECORD
        && byIndexTable.get(Names.fold(table)) instanceof Counts counts) {
      counts.emptied = true;
    }
  }

  /** The most rows that any table but this one has changed so far. Any thread may ask. */
  public long rowsSoFar(String except) {
    return tables.stream()
        .filter(counts -> !counts.table.equals(except))
        .mapToLong(Counts::changed)
        .max()
        .orElse(0);
  }

  /**
   * By table, the rows to count beyond those of ordinary tables. A table that changes no more rows
   * than those did is an index being kept up to date, and is left out.
   *
   * @param target the statement's own table, whose rows SQLite has counted unless a command such as
   *     delete-all removed them
   */
  public Map<String, Long> additionalRows(String target, long affected, long ordinaryRows) {
    Map<String, Long> rows = new LinkedHashMap<>();
    for (Counts counts : tables) {
      if (counts.table.equals(target)) {
        rows.put(target, Math.max(affected, counts.deletes - counts.inserts));
      } else if (counts.changed() > ordinaryRows) {
        rows.put(counts.table, counts.changed());
      }
    }
    return rows;
  }

  /**
   * A table that keeps nothing to count its rows by, and may have lost many.
   *
   * @param otherChanges what SQLite counted beyond the rows of ordinary tables
   */
  public Optional<String> uncounted(long otherChanges, long totalRows, long maxRows) {
    boolean manyChanges =
        otherChanges - innerChanges - CHANGES_PER_ROW * totalRows * tables.size() > maxRows;
    return tables.stream()
        .filter(
            counts ->
                (!counts.countable && counts.emptied)
                    || (manyChanges && !(counts.countable && counts.countsInserts)))
        .map(counts -> counts.table)
        .findFirst();
  }
}
