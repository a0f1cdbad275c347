package dev.porthole.sqlite.policy;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.schema.Table;
import dev.porthole.policy.Policy;
import dev.porthole.policy.Protection;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.VirtualTable;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.guard.ReadGuard;
import dev.porthole.sqlite.policy.definition.Mentions;
import dev.porthole.sqlite.policy.definition.Relation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the views and virtual tables that must be hidden with what they are made from. */
final class DependentObjectFinder {
  private static final Set<String> FULL_TEXT = Set.of("fts3", "fts4", "fts5");
  private static final Set<String> SPATIAL = Set.of("rtree", "rtree_i32", "geopoly");
  private static final Set<String> VOCABULARY = Set.of("fts4aux", "fts5vocab");

  private final ReadGuard guard;
  private final Catalog catalog;
  private final Policy policy;
  private final List<Table> stored;
  private final Map<String, Relation> visible;

  /** The caller removes from the visible ones what is found, and asks again. */
  DependentObjectFinder(
      ReadGuard guard,
      Catalog catalog,
      Policy policy,
      List<Table> stored,
      Map<String, Relation> visible) {
    this.guard = guard;
    this.catalog = catalog;
    this.policy = policy;
    this.stored = stored;
    this.visible = visible;
  }

  boolean mustBeHidden(Relation relation) {
    return relation.isView()
        ? isOverHidden(relation)
        : relation.isVirtual() ? indexesProtected(relation) : isStoreOfHiddenModule(relation);
  }

  /** An unknown module's own tables cannot be told from others, except by their names. */
  private boolean isStoreOfHiddenModule(Relation table) {
    return catalog.virtualTables().stream()
        .anyMatch(
            virtual ->
                !isKnown(virtual)
                    && table.key().startsWith(Names.fold(virtual.name()) + "_")
                    && (isNamedByRule(virtual.name()) || isFedFromProtected(virtual)));
  }

  private boolean isOverHidden(Relation view) {
    Query all = new Query("SELECT * FROM " + view.quoted());
    ReachableTables scope = ReachableTables.of(Mentions.in(all.sql()), visible);
    boolean hidesColumns =
        scope.relations().stream().anyMatch(each -> !each.hiddenColumns().isEmpty());
    try {
      SchemaOnlyCopy.admit(guard.connection(), scope, all, List::of);
      // Without its column, a * or a natural join would still compile, and mean something else.
      return hidesColumns
          && (joinsOnHidden(scope)
              || guard.accesses(all, List::of).stream().anyMatch(this::readsHidden));
    } catch (Failure e) {
      if (guard.connection().isOver() || e.kind() == Failure.Kind.TOO_LARGE) {
        throw e;
      }
      return true;
    }
  }

  /** Whether a hidden column's name occurs anywhere else that a natural join could find it. */
  private static boolean joinsOnHidden(ReachableTables scope) {
    if (!scope.mentions().joinsNaturally()) {
      return false;
    }
    for (Relation owner : scope.relations()) {
      for (String column : owner.hiddenColumns()) {
        if (scope.mentions().has(column)
            || scope.relations().stream()
                .anyMatch(
                    other -> !other.equals(owner) && other.table().column(column).isPresent())) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean readsHidden(Access access) {
    return access.action() == Access.Action.READ
        && visible.get(Names.fold(access.first())) instanceof Relation relation
        && relation.protection(access.detail()) == Protection.HIDE;
  }

  /**
   * A module reads its sources itself, past any masking view, so it gets none that is protected.
   */
  private boolean indexesProtected(Relation relation) {
    VirtualTable virtual = VirtualTable.of(catalog.relation(relation.key()).orElseThrow());
    if (VOCABULARY.contains(virtual.module())) {
      return draws(
          Mentions.of(virtual.arguments().stream().flatMap(List::stream)).and(List.of("*")),
          virtual);
    }
    Mentions options =
        Mentions.of(
            virtual.arguments().stream()
                .filter(argument -> argument.size() > 2 && argument.get(1).is("="))
                .map(argument -> argument.get(2)));
    List<String> sources =
        options.words().stream().filter(word -> catalog.relation(word).isPresent()).toList();
    Mentions columns = options.and(relation.table().columnNames()).and(List.of("rowid"));
    String content = Names.fold(virtual.option("content").orElse(""));
    return !isKnown(virtual)
        || !(content.isEmpty() || visible.containsKey(content))
        || sources.stream().anyMatch(source -> draws(source, columns, new HashSet<>()))
        || sources.stream().anyMatch(this::isViewOverProtected)
        || isFedFromProtected(virtual)
        || (sources.isEmpty() && looksLikeACopy(relation, virtual));
  }

  /** Read past the masking views, its open columns could come in the order of a protected one. */
  private boolean isViewOverProtected(String name) {
    return visible.get(name) instanceof Relation view
        && view.isView()
        && ReachableTables.of(view.definition(), visible).isProtected();
  }

  private static boolean isKnown(VirtualTable virtual) {
    return Stream.of(FULL_TEXT, SPATIAL, VOCABULARY)
        .anyMatch(modules -> modules.contains(virtual.module()));
  }

  private boolean isFedFromProtected(VirtualTable virtual) {
    return catalog.entries().stream()
        .filter(entry -> entry.type().equals("trigger"))
        .map(trigger -> Mentions.in(trigger.sql()))
        .anyMatch(trigger -> trigger.has(virtual.name()) && draws(trigger, virtual));
  }

  /** An application that fills an index itself leaves no trace but the names. */
  private boolean looksLikeACopy(Relation index, VirtualTable virtual) {
    List<String> open = index.columns(Protection.NONE);
    List<Table> others = stored.stream().filter(table -> !table.equals(index.table())).toList();
    String ownName = inWords(virtual.name());
    List<Table> namesakes =
        others.stream().filter(table -> ownName.contains(inWords(table.name()))).toList();
    if (namesakes.stream()
        .anyMatch(table -> isNamedByRule(table.name()) || protectsAny(table, open))) {
      return true;
    }
    // The table that it is named after is the likeliest source of a column that both have.
    List<String> unexplained =
        open.stream()
            .filter(name -> namesakes.stream().noneMatch(table -> table.column(name).isPresent()))
            .toList();
    return FULL_TEXT.contains(virtual.module())
        && !unexplained.isEmpty()
        && others.stream()
            .anyMatch(
                table ->
                    isNamedByRule(table.name())
                        ? open.stream().allMatch(name -> table.column(name).isPresent())
                        : protectsAny(table, unexplained));
  }

  private boolean protectsAny(Table table, List<String> columns) {
    Relation relation = Relation.under(policy, table);
    return columns.stream().anyMatch(name -> relation.protection(name) != Protection.NONE);
  }

  private static String inWords(String name) {
    return "_" + Names.fold(name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_")) + "_";
  }

  /** Whether a rule names it as a whole. A table that --only merely leaves out does not count. */
  private boolean isNamedByRule(String table) {
    return policy.rules().stream().anyMatch(rule -> rule.names(table));
  }

  /** Whether SQL with these mentions could bring anything protected into the virtual table. */
  private boolean draws(Mentions mentions, VirtualTable into) {
    Set<String> seen = new HashSet<>(Set.of(Names.fold(into.name())));
    return mentions.words().stream().anyMatch(word -> draws(word, mentions, seen));
  }

  private boolean draws(String source, Mentions mentions, Set<String> seen) {
    if (catalog.relation(source).isEmpty() || seen.contains(source)) {
      return false;
    }
    if (!(visible.get(source) instanceof Relation relation)) {
      return true;
    }
    if (relation.isProtected()
        && (mentions.hasAny(relation.protections().keySet())
            || mentions.has("*")
            || mentions.joinsNaturally()
            || (relation.rowidMayBeProtected() && mentions.hasAny(Mentions.ROWID)))) {
      return true;
    }
    Mentions view = relation.definition();
    return relation.isView()
        && seen.add(source)
        && view.words().stream().anyMatch(word -> draws(word, view, seen));
  }
}
