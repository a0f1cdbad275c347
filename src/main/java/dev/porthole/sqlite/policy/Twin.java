package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.ReadGuard;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Empty databases that hold only what may be seen. Nothing run on one can leak. */
final class Twin {
  /** These read a table that they are given by name, or tell where a row is stored. */
  private static final List<String> FUNCTIONS = List.of("rtreecheck", "sqlite_offset");

  private Twin() {}

  /**
   * Compiles redirected SQL where hidden names do not exist, and where replaced ones exist in
   * {@code temp} alone. SQLite itself thus refuses any way around a stand-in.
   *
   * @return what the authorizer was asked
   */
  static List<Access> admit(
      GuardedConnection real, Scope scope, Query query, Supplier<List<Table>> tables) {
    List<Relation> replaced = scope.replaced();
    List<Access> accesses;
    try (ReadGuard twin =
        build(real, scope.relations().stream().flatMap(each -> outline(each, scope, replaced)))) {
      accesses = twin.accesses(query, tables);
    }
    for (Access access : accesses) {
      if (access.action() == Access.Action.FUNCTION
          && FUNCTIONS.contains(Names.fold(access.detail()))) {
        throw Failure.blocked(
            access.detail() + "() is not available under an access policy. Leave it out.");
      }
      if (access.action() == Access.Action.READ && access.detail().equals("ROWID")) {
        replaced.stream()
            .filter(each -> each.isProtected() && Names.same(each.key(), access.first()))
            .findFirst()
            .ifPresent(Twin::refuseRowid);
      }
    }
    return accesses;
  }

  /** A view has no rowid, and some releases read it as NULL. */
  private static void refuseRowid(Relation relation) {
    List<String> key = relation.table().primaryKey();
    throw Failure.blocked(
        "the rowid of "
            + relation.table().sqlName()
            + " is not available under the access policy. Use "
            + (key.isEmpty() || !relation.columns().containsAll(key)
                ? "its columns"
                : String.join(", ", key))
            + " instead.");
  }

  private static Stream<String> outline(Relation relation, Scope scope, List<Relation> replaced) {
    boolean temporary = replaced.contains(relation);
    if (relation.isView() && temporary) {
      // Unmasked, since the twin lacks the function.
      Relation plain = new Relation(relation.table(), Map.of(), relation.definition());
      return Stream.of("CREATE TEMP VIEW " + relation.quoted() + scope.copyOf(plain));
    }
    if (relation.isView() || (relation.isVirtual() && !temporary)) {
      return Stream.of(relation.table().ddl());
    }
    // In lower case and with no key, so that a read of ROWID is the rowid and nothing else is.
    Stream<String> table =
        Stream.of(bare(temporary, relation.table(), relation.columns().stream().map(Names::fold)));
    return temporary || !scope.mentions().has("indexed")
        ? table
        : Stream.concat(table, relation.table().indexes().stream().map(Index::ddl));
  }

  private static String bare(boolean temporary, Table table, Stream<String> columns) {
    return (temporary ? "CREATE TEMP TABLE " : "CREATE TABLE ")
        + Names.quote(table.name())
        + columns.map(Names::quote).collect(joining(", ", "(", ")"));
  }

  /** A copy of these visible definitions, to answer questions about the schema and about plans. */
  static ReadGuard showing(GuardedConnection real, List<Table> tables) {
    List<Table> ordered = tables.stream().sorted(Comparator.comparing(Table::kind)).toList();
    return build(real, ordered.stream().flatMap(Twin::definitions));
  }

  private static Stream<String> definitions(Table table) {
    // The second takes effect only if the first needs a function that the application defines.
    String fallback =
        bare(false, table, table.columnNames().stream())
            .replaceFirst("TABLE", "TABLE IF NOT EXISTS");
    return Stream.of(
            Stream.of(table.ddl(), fallback),
            table.indexes().stream().map(Index::ddl),
            table.triggers().stream().map(Table.Trigger::ddl))
        .flatMap(Function.identity());
  }

  private static ReadGuard build(GuardedConnection real, Stream<String> statements) {
    GuardedConnection twin = real.scratch();
    try {
      twin.runTrusted("PRAGMA temp_store = MEMORY");
      statements.filter(sql -> !sql.isEmpty()).forEachOrdered(sql -> create(twin, sql));
      return ReadGuard.seal(twin);
    } catch (RuntimeException e) {
      twin.close();
      throw e;
    }
  }

  private static void create(GuardedConnection twin, String sql) {
    try {
      twin.runTrusted(sql);
    } catch (SqliteException e) {
      // What cannot be created is left out, and SQL that needs it then fails.
      if (e.code() != SqliteException.ERROR) {
        throw e;
      }
    }
  }
}
