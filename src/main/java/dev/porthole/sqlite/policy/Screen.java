package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.policy.Protection;
import dev.porthole.policy.Pseudonyms;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Pragmas;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.guard.ReadGuard;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Runs one call's queries so that no answer depends on anything that the policy protects. */
public final class Screen {
  private static final int STABLE_PLANS = 1007;

  /** They read their arguments and nothing else. */
  private static final List<String> TABLE_FUNCTIONS =
      List.of("json_each", "json_tree", "jsonb_each", "jsonb_tree");

  /** Unlike a page count or a check, these do not depend on what is stored. */
  private static final Set<String> SETTINGS =
      Set.of(
          """
          application_id auto_vacuum collation_list compile_options encoding foreign_keys \
          journal_mode module_list page_size pragma_list query_only user_version\
          """
              .split(" ", -1));

  private static final List<String> USES_VALUES =
      List.of("where", "join", "order", "group", "distinct", "min", "max", "sum", "avg", "total");

  private final ReadGuard guard;
  private final Exposure exposure;

  public Screen(ReadGuard guard, Exposure exposure, Pseudonyms pseudonyms) {
    this.guard = guard;
    this.exposure = exposure;
    Masks.define(guard.connection(), pseudonyms);
    // Otherwise a bound value could change the plan after it was checked.
    guard.connection().bare().configure(STABLE_PLANS, true);
  }

  /** Lets Porthole's own statements reach the stored tables again. */
  public void removeStandIns() {
    guard.replaceTemporaryViews(Map.of());
  }

  public Rows query(Query query) {
    Statement statement = query.reading(Dialect.SQLITE);
    Mentions mentions = Mentions.of(statement.tokens().stream());
    if (statement.verb().equals("pragma")) {
      return pragma(statement.pragma(), query, mentions);
    }
    if (statement.isExplain()) {
      return ScreenedRows.ofTwin(twinFor(query), query, exposure::tables)
          .noting(List.of("Under an access policy, this is the plan for an empty copy."));
    }
    Scope scope = exposure.scope(mentions);
    Query redirected = query.withSql(scope.redirect(query.sql()));
    List<Access> accesses = Twin.admit(guard.connection(), scope, redirected, exposure::tables);
    if (!opensOnlyVisible(standIn(scope, redirected, accesses), scope)) {
      return aboutSchema(query, mentions);
    }
    return ScreenedRows.of(guard.query(redirected, exposure::tables))
        .noting(maskNotes(scope, mentions, accesses));
  }

  /** The visible columns that a query reads, by table. */
  public Map<String, Set<String>> columnsRead(Query query) {
    Scope scope = exposure.scope(Mentions.in(query.sql()));
    Query redirected = query.withSql(scope.redirect(query.sql()));
    Map<String, Set<String>> columns = new LinkedHashMap<>();
    for (Access access : Twin.admit(guard.connection(), scope, redirected, exposure::tables)) {
      if (access.action() == Access.Action.READ) {
        exposure
            .table(access.first())
            .flatMap(table -> table.column(access.detail()))
            .ifPresent(
                column ->
                    columns
                        .computeIfAbsent(access.first(), _ -> new LinkedHashSet<>())
                        .add(column.name()));
      }
    }
    return columns;
  }

  /** An empty copy of what the query could use, for the caller to close. */
  public ReadGuard twinFor(Query query) {
    return Twin.showing(
        guard.connection(),
        exposure.scope(Mentions.in(query.sql())).relations().stream()
            .flatMap(relation -> exposure.table(relation.key()).stream())
            .toList());
  }

  /**
   * Puts the stand-ins in place, fencing each one that the planner would read a secret order of.
   */
  private Program standIn(Scope scope, Query query, List<Access> accesses) {
    List<Relation> replaced = scope.replaced();
    List<Shadow> shadows =
        replaced.stream().filter(each -> !each.isView()).map(exposure::shadow).toList();
    Map<String, String> views = new LinkedHashMap<>();
    replaced.stream()
        .filter(Relation::isView)
        .forEach(view -> views.put(view.table().name(), scope.copyOf(view)));
    List<Shadow> quick = new ArrayList<>(shadows);
    quick.removeIf(Shadow::alwaysFenced);
    while (true) {
      for (Shadow shadow : shadows) {
        Relation table = shadow.relation();
        views.put(
            table.table().name(),
            quick.contains(shadow)
                ? shadow.quick()
                : shadow.fenced(column -> mayRead(table, column, scope.mentions(), accesses)));
      }
      guard.replaceTemporaryViews(views);
      Program program = Program.of(guard, query, exposure::tables);
      if (!quick.removeIf(shadow -> shadow.tells(program))) {
        return program;
      }
    }
  }

  /** The authorizer is not asked about the columns of USING and of natural joins. */
  private static boolean mayRead(
      Relation table, String column, Mentions mentions, List<Access> accesses) {
    return mentions.joinsNaturally() || mentions.has(column) || reads(accesses, table, column);
  }

  private static boolean reads(List<Access> accesses, Relation table, String column) {
    return accesses.stream()
        .anyMatch(
            access ->
                access.action() == Access.Action.READ
                    && Names.same(access.first(), table.key())
                    && Names.same(access.detail(), column));
  }

  private boolean opensOnlyVisible(Program program, Scope scope) {
    Catalog catalog = exposure.catalog();
    Set<Long> pages = new HashSet<>();
    for (Relation relation : scope.relations()) {
      Entry entry = catalog.relation(relation.key()).orElseThrow();
      pages.add(entry.rootPage());
      catalog.attachedTo(entry, "index").forEach(index -> pages.add(index.rootPage()));
    }
    Stream<String> virtualTables =
        scope.relations().stream().filter(Relation::isVirtual).map(each -> "main." + each.quoted());
    return program.opensOnly(
        pages, Stream.concat(virtualTables, tableFunctions(scope.mentions())), guard);
  }

  private static Stream<String> tableFunctions(Mentions mentions) {
    return TABLE_FUNCTIONS.stream().filter(mentions::has).map(name -> name + "(1)");
  }

  /** A twin answers for the schema. It has no rows, so it must not be asked for any. */
  private Rows aboutSchema(Query query, Mentions mentions) {
    Stream<String> pragmas =
        mentions.words().stream()
            .filter(word -> word.startsWith("pragma_"))
            .filter(word -> Pragmas.describesStructure(word.substring("pragma_".length())))
            .map(name -> name + "(1)");
    try (ReadGuard small = twinFor(query)) {
      if (!Program.of(small, query, exposure::tables)
          .opensOnly(
              Set.of(Program.SCHEMA_PAGE, -Program.SCHEMA_PAGE),
              Stream.concat(pragmas, tableFunctions(mentions)),
              small)) {
        throw Failure.blocked(
            "under an access policy, a query reads either the data or the schema (sqlite_schema,"
                + " pragma_table_info), and no statistics or internal tables. See inspect_schema.");
      }
    }
    return fromWholeTwin(query);
  }

  private Rows fromWholeTwin(Query query) {
    return ScreenedRows.ofTwin(
        Twin.showing(guard.connection(), exposure.tables()), query, exposure::tables);
  }

  private Rows pragma(String name, Query query, Mentions mentions) {
    if (SETTINGS.contains(name)) {
      return guard.query(query, exposure::tables);
    }
    if (!Pragmas.describesStructure(name)) {
      throw Failure.blocked(
          "PRAGMA "
              + name
              + " is not available under an access policy. For the structure, use inspect_schema.");
    }
    boolean ofOneTable =
        !Set.of("table_list", "index_info", "index_xinfo").contains(name)
            && mentions.words().stream().anyMatch(word -> exposure.table(word).isPresent());
    return ofOneTable
        ? ScreenedRows.ofTwin(twinFor(query), query, exposure::tables)
        : fromWholeTwin(query);
  }

  /** A filter on a masked column finds nothing, which would pass for a fact about the data. */
  private static List<String> maskNotes(Scope scope, Mentions named, List<Access> accesses) {
    List<String> notes = new ArrayList<>();
    if (!named.hasAny(USES_VALUES)) {
      return notes;
    }
    for (Protection protection : List.of(Protection.MASK, Protection.PSEUDONYM)) {
      String columns =
          scope.relations().stream()
              .flatMap(
                  table ->
                      table.columns().stream()
                          .filter(name -> table.protection(name) == protection)
                          .filter(name -> reads(accesses, table, name) || named.has(name))
                          .map(name -> table.table().sqlName() + "." + Dialect.SQLITE.spell(name)))
              .collect(joining(", "));
      if (!columns.isEmpty()) {
        notes.add(
            "Masked by the owner: "
                + columns
                + (protection == Protection.MASK
                    ? ". Filters, sorts and sums see only ***."
                    : ". Filters, sorts and sums see only pseudonyms; joins and counts hold."));
      }
    }
    return notes;
  }
}
