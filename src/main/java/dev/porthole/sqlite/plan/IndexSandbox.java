package dev.porthole.sqlite.plan;

import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.Values;
import dev.porthole.sqlite.guard.WriteCompiler;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An empty copy, in memory, of what a query names, with the real statistics. Indexes come and go
 * here.
 */
final class IndexSandbox implements AutoCloseable {
  private final GuardedConnection copy;
  private final Query explain;
  private final Set<String> taken;
  private final Map<IndexCandidate, String> present = new HashMap<>();
  private final Set<IndexCandidate> impossible = new HashSet<>();

  IndexSandbox(GuardedConnection original, Catalog catalog, Query explain) {
    this.explain = explain;
    taken =
        catalog.entries().stream()
            .map(entry -> Names.fold(entry.name()))
            .collect(Collectors.toCollection(HashSet::new));
    copy = original.scratch();
    copy.enforce(WriteCompiler.rules());
  }

  /** What needs the owner's own functions or modules is left out; the query may not need it. */
  void copy(Catalog catalog, QueryTables scope, TableStatistics sizes) {
    for (Entry entry : scope.relations()) {
      if (!entry.isInternal() && !catalog.isShadow(entry.name()) && attempt(entry.sql())) {
        catalog.attachedTo(entry, "index").stream()
            .map(Entry::sql)
            .filter(sql -> !sql.isEmpty())
            .forEach(this::attempt);
      }
    }
    // The first ANALYZE makes the table of statistics, and the second has the planner read it.
    copy.runTrusted("ANALYZE sqlite_master");
    for (List<Value> row : sizes.statistics()) {
      copy.runTrusted("INSERT INTO sqlite_stat1 VALUES (?, ?, ?)", row.toArray(Value[]::new));
    }
    copy.runTrusted("ANALYZE sqlite_master");
  }

  /** The plan with exactly these indexes added, or those of them that SQLite takes. */
  List<QueryPlanLine> plan(Collection<IndexCandidate> candidates) {
    for (IndexCandidate old : List.copyOf(present.keySet())) {
      if (!candidates.contains(old)) {
        copy.runTrusted("DROP INDEX " + Names.quote(nameOf(old)));
        taken.remove(present.remove(old));
      }
    }
    for (IndexCandidate candidate : candidates) {
      if (!present.containsKey(candidate) && !impossible.contains(candidate)) {
        create(candidate);
      }
    }
    return QueryPlanLine.tree(Values.rows(copy.prepare(explain.sql(), true), explain));
  }

  private void create(IndexCandidate candidate) {
    String name = candidate.name();
    for (int suffix = 2; taken.contains(name); suffix++) {
      name = candidate.name() + "_" + suffix;
    }
    if (attempt(candidate.statement(name))) {
      taken.add(name);
      present.put(candidate, name);
    } else {
      impossible.add(candidate);
    }
  }

  /** The name of an index in the latest plan. */
  String nameOf(IndexCandidate candidate) {
    return present.getOrDefault(candidate, candidate.name());
  }

  /** The lines of the latest plan that use an index. */
  List<QueryPlanLine> uses(IndexCandidate candidate, List<QueryPlanLine> plan) {
    return QueryPlanLine.flatten(plan)
        .filter(line -> line.index().equals(present.get(candidate)))
        .toList();
  }

  /** A definition that SQLite passed over as unreadable can hold any statement. */
  private boolean attempt(String sql) {
    if (!Names.fold(sql).startsWith("create ")) {
      return false;
    }
    try {
      copy.runTrusted(sql);
      return true;
    } catch (SqliteException e) {
      if (e.code() != SqliteException.ERROR) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void close() {
    copy.close();
  }
}
