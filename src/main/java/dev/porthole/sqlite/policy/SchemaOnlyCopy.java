package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.policy.Protection;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.ReadGuard;
import dev.porthole.sqlite.policy.definition.Mentions;
import dev.porthole.sqlite.policy.definition.Relation;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Empty databases that hold only what may be seen. Nothing run on one can leak. */
final class SchemaOnlyCopy {
  /** These read a table that they are given by name, or tell where a row is stored. */
  private static final List<String> FUNCTIONS = List.of("rtreecheck", "sqlite_offset");

  /** A column that only a {@code *} can read. */
  private static final String STAR_ONLY_COLUMN = "porthole witness";

  private SchemaOnlyCopy() {}

  /**
   * Compiles redirected SQL where hidden names do not exist, and where replaced ones exist in
   * {@code temp} alone. SQLite itself thus refuses any way around a masking view.
   */
  static ColumnUsage admit(
      GuardedConnection real, ReachableTables scope, Query query, Supplier<List<Table>> tables) {
    ColumnUsage use;
    try (ReadGuard schemaCopy = outline(real, scope, each -> Stream.of(standIn(each)))) {
      use = new ColumnUsage(scope, schemaCopy.accesses(query, tables), query, List.of());
    }
    for (String function : FUNCTIONS) {
      if (use.calls(function)) {
        throw Failure.blocked(
            function + "() is not available under an access policy. Leave it out.");
      }
    }
    List<Relation> withRowid =
        scope.relations().stream().filter(table -> !use.rowidNames(table).isEmpty()).toList();
    for (Relation table : withRowid) {
      if (table.rowid().isEmpty()) {
        throw Failure.blocked(
            "the rowid of "
                + table.table().sqlName()
                + " is not available under the access policy. Use its columns instead.");
      }
    }
    if (withRowid.isEmpty() || !takesInRowid(real, use, withRowid)) {
      return use;
    }
    ColumnUsage explicit = withExplicitColumns(real, use, withRowid);
    if (takesInRowid(real, explicit, withRowid)) {
      throw Failure.blocked(
          "under the access policy, the rowid of "
              + withRowid.stream().map(table -> table.table().sqlName()).collect(joining(" or "))
              + " cannot be used together with this * or this join. Name the columns, and join"
              + " with ON.");
    }
    return explicit;
  }

  private static ColumnUsage withExplicitColumns(
      GuardedConnection real, ColumnUsage use, List<Relation> tables) {
    ReachableTables scope = use.scope();
    Set<String> keys = tables.stream().map(Relation::key).collect(toSet());
    String sql = use.query().reading(Dialect.SQLITE).text();
    try (ReadGuard schemaCopy =
        outline(
            real, scope, each -> Stream.of(bare(true, each.table(), each.columns().stream())))) {
      UnaryOperator<String> rewrite =
          select -> StarExpansion.rewrite(schemaCopy.connection(), keys, select);
      Map<String, String> views =
          scope.replaced().stream()
              .filter(Relation::isView)
              .collect(toMap(Relation::key, view -> rewrite.apply(scope.selectOf(view))));
      return new ColumnUsage(
          new ReachableTables(scope.relations(), scope.mentions(), views),
          use.accesses(),
          use.query().withSql(rewrite.apply(sql)),
          StarExpansion.headings(schemaCopy.connection(), sql));
    }
  }

  /**
   * A masking view can only have the rowid as one more column, which a {@code *} would show and a
   * join by name would compare.
   */
  private static boolean takesInRowid(
      GuardedConnection real, ColumnUsage use, List<Relation> tables) {
    ReachableTables scope = use.scope();
    Stream<String> views = scope.replaced().stream().filter(Relation::isView).map(scope::selectOf);
    List<String> rowids = tables.stream().flatMap(table -> use.rowidNames(table).stream()).toList();
    if (Stream.concat(Stream.of(use.query().sql()), views)
        .anyMatch(sql -> mayJoinOn(rowids, sql))) {
      return true;
    }
    try (ReadGuard schemaCopy =
        outline(
            real,
            scope,
            each ->
                Stream.of(
                    tables.contains(each) ? standIn(each, STAR_ONLY_COLUMN) : standIn(each)))) {
      return schemaCopy.accesses(use.query(), List::of).stream()
          .anyMatch(access -> access.detail().equals(STAR_ONLY_COLUMN));
    } catch (Failure e) {
      if (e.kind() != Failure.Kind.SQL_ERROR) {
        throw e;
      }
      return true;
    }
  }

  private static boolean mayJoinOn(List<String> names, String sql) {
    List<Token> tokens = Dialect.SQLITE.tokens(sql);
    Stream<Token> using =
        IntStream.range(0, tokens.size())
            .filter(at -> tokens.get(at).is("using"))
            .boxed()
            .flatMap(at -> tokens.stream().skip(at).takeWhile(token -> !token.is(")")));
    return Mentions.of(tokens.stream()).joinsNaturally() || Mentions.of(using).hasAny(names);
  }

  /** The tables in which the query would look rows up by a pseudonym, given an index of them. */
  static List<Relation> soughtByPseudonym(GuardedConnection real, ColumnUsage use) {
    Query query = use.query();
    List<Relation> tables =
        use.scope().relations().stream()
            .filter(each -> !each.isView() && !use.masked(each, Protection.PSEUDONYM).isEmpty())
            .toList();
    if (tables.isEmpty()) {
      return tables;
    }
    Function<Relation, String> label = table -> "porthole " + tables.indexOf(table) + " ";
    Function<Relation, Stream<String>> indexes =
        table ->
            use.masked(table, Protection.PSEUDONYM).stream()
                .map(
                    column ->
                        "CREATE INDEX temp.%s ON %s(%s)"
                            .formatted(
                                Names.quote(label.apply(table) + column),
                                table.quoted(),
                                Names.quote(column)));
    try (ReadGuard schemaCopy =
        outline(
            real,
            use.scope(),
            each -> Stream.concat(Stream.of(standIn(each)), indexes.apply(each)))) {
      Query plan = query.withSql("EXPLAIN QUERY PLAN " + query.reading(Dialect.SQLITE).text());
      String searches =
          schemaCopy.query(plan, List::of).all().stream()
              .map(row -> row.getLast().asText())
              .filter(line -> line.startsWith("SEARCH"))
              .collect(joining());
      return tables.stream().filter(table -> searches.contains(label.apply(table))).toList();
    }
  }

  /** Only the names of a scope. The function gives the statements for a protected table. */
  private static ReadGuard outline(
      GuardedConnection real, ReachableTables scope, Function<Relation, Stream<String>> standIn) {
    Set<String> replaced = scope.replaced().stream().map(Relation::key).collect(toSet());
    return build(
        real,
        scope.relations().stream()
            .flatMap(each -> outline(each, scope, replaced.contains(each.key()), standIn)));
  }

  private static Stream<String> outline(
      Relation relation,
      ReachableTables scope,
      boolean temporary,
      Function<Relation, Stream<String>> standIn) {
    if (relation.isView() && temporary) {
      // Unmasked, since the schema-only copy lacks the function.
      Relation plain = new Relation(relation.table(), Map.of(), relation.definition());
      return Stream.of("CREATE TEMP VIEW " + relation.quoted() + scope.copyOf(plain));
    }
    if (relation.isView() || (relation.isVirtual() && !temporary)) {
      return Stream.of(relation.table().ddl());
    }
    if (temporary) {
      return standIn.apply(relation);
    }
    Stream<String> table = Stream.of(bare(false, relation.table(), relation.columns().stream()));
    return scope.mentions().has("indexed")
        ? Stream.concat(table, relation.table().indexes().stream().map(Index::ddl))
        : table;
  }

  /** In lower case and with no key, so that a read of ROWID is the rowid and nothing else is. */
  private static String standIn(Relation table, String... more) {
    return bare(
        true,
        table.table(),
        Stream.concat(table.columns().stream().map(Names::fold), Stream.of(more)));
  }

  private static String bare(boolean temporary, Table table, Stream<String> columns) {
    return (temporary ? "CREATE TEMP TABLE " : "CREATE TABLE ")
        + Names.quote(table.name())
        + columns.map(Names::quote).collect(joining(", ", "(", ")"));
  }

  /** A copy of these visible definitions, to answer questions about the schema and about plans. */
  static ReadGuard showing(GuardedConnection real, List<Table> tables) {
    List<Table> ordered = tables.stream().sorted(Comparator.comparing(Table::kind)).toList();
    return build(real, ordered.stream().flatMap(SchemaOnlyCopy::definitions));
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
    GuardedConnection schemaCopy = real.scratch();
    try {
      schemaCopy.runTrusted("PRAGMA temp_store = MEMORY");
      // A stored definition that SQLite passed over can be any statement, even VACUUM INTO.
      statements
          .filter(sql -> Names.fold(sql).startsWith("create"))
          .forEachOrdered(sql -> create(schemaCopy, sql));
      return ReadGuard.seal(schemaCopy);
    } catch (RuntimeException e) {
      schemaCopy.close();
      throw e;
    }
  }

  private static void create(GuardedConnection schemaCopy, String sql) {
    try {
      schemaCopy.runTrusted(sql);
    } catch (SqliteException e) {
      // What cannot be created is left out, and SQL that needs it then fails.
      if (e.code() != SqliteException.ERROR) {
        throw e;
      }
    }
  }
}
