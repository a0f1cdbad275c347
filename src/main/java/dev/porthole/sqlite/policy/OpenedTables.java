package dev.porthole.sqlite.policy;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sqlite.guard.ReadGuard;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a compiled statement opens, read from its bytecode. Unlike the authorizer, this misses
 * nothing that a join compares and no index.
 *
 * @param pages the root pages of tables and indexes, negated outside the main database
 * @param modules the virtual tables, by their address on this connection
 * @param buildsIndex whether it makes an automatic index
 */
record OpenedTables(Set<Long> pages, Set<String> modules, boolean buildsIndex) {
  /** The root page of a database's schema table. */
  static final long SCHEMA_PAGE = 1;

  private static final int NAME_LENGTH = 100;

  static OpenedTables of(ReadGuard guard, Query query, Supplier<List<Table>> tables) {
    Set<Long> pages = new HashSet<>();
    Set<String> modules = new HashSet<>();
    boolean buildsIndex = false;
    String sql = "EXPLAIN " + query.reading(Dialect.SQLITE).text();
    try (Rows rows = guard.query(query.withSql(sql), tables)) {
      while (rows.next()) {
        switch (rows.value(1, NAME_LENGTH).asText()) {
          case "OpenRead", "OpenWrite", "ReopenIdx" ->
              pages.add(rows.value(3, 0).asLong() * (rows.value(4, 0).asLong() == 0 ? 1 : -1));
          case "VOpen" -> modules.add(rows.value(5, NAME_LENGTH).asText());
          case "OpenAutoindex" -> buildsIndex = true;
          default -> {}
        }
      }
    }
    return new OpenedTables(pages, modules, buildsIndex);
  }

  /** Bytecode is no stable interface. Should it change, nothing may pass for harmless. */
  static void requireLegible(ReadGuard guard) {
    if (!of(guard, new Query("SELECT 1 FROM sqlite_master"), List::of)
        .pages()
        .contains(SCHEMA_PAGE)) {
      throw Failure.unavailable(
          "this SQLite's programs cannot be checked against an access policy. Choose another with"
              + " --sqlite-library.");
    }
  }

  /**
   * Whether it opens nothing but these.
   *
   * @param virtualTables each as it is written after FROM
   */
  boolean opensOnly(Set<Long> allowedPages, Stream<String> virtualTables, ReadGuard guard) {
    Set<String> unknown = new HashSet<>(modules);
    virtualTables
        .takeWhile(_ -> !unknown.isEmpty())
        .forEachOrdered(source -> unknown.removeAll(modulesOf(source, guard)));
    return unknown.isEmpty() && allowedPages.containsAll(pages);
  }

  private static Set<String> modulesOf(String source, ReadGuard guard) {
    try {
      return of(guard, new Query("SELECT 1 FROM " + source), List::of).modules();
    } catch (Failure e) {
      if (guard.connection().isOver()) {
        throw e;
      }
      return Set.of();
    }
  }
}
