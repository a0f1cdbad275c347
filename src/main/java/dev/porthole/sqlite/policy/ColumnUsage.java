package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Query;
import dev.porthole.policy.Protection;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.policy.definition.Mentions;
import dev.porthole.sqlite.policy.definition.Relation;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a query uses of its scope.
 *
 * @param accesses what the authorizer was asked on a schema-only copy
 * @param query what to run over the masking views
 * @param headings those of the query as it was, if it had to be rewritten; otherwise empty
 */
record ColumnUsage(
    ReachableTables scope, List<Access> accesses, Query query, List<String> headings) {
  /** With only these, a query shows a table as it is and computes nothing. */
  private static final Set<String> BROWSING =
      Set.of("select", "*", "from", "main", "limit", "offset");

  boolean calls(String function) {
    return accesses.stream()
        .anyMatch(
            access ->
                access.action() == Access.Action.FUNCTION && Names.same(access.detail(), function));
  }

  boolean reads(Relation table, String column) {
    return read(table).anyMatch(name -> Names.same(name, column));
  }

  private Stream<String> read(Relation table) {
    return accesses.stream()
        .filter(
            access ->
                access.action() == Access.Action.READ && Names.same(access.first(), table.key()))
        .map(Access::detail);
  }

  /** Generous, since a column that is left out reads as NULL. */
  boolean mayRead(Relation table, String column) {
    return scope.mentions().has(column) || readsOrJoins(table, column);
  }

  /** The authorizer is not asked about the columns of USING and of natural joins. */
  private boolean readsOrJoins(Relation table, String column) {
    Mentions mentions = scope.mentions();
    return mentions.joinsNaturally()
        || (mentions.has("using") && mentions.has(column))
        || reads(table, column);
  }

  /** The names under which a masking view must offer the rowid, which a view does not have. */
  List<String> rowidNames(Relation table) {
    return table.isProtected() && !table.isView() && read(table).anyMatch("ROWID"::equals)
        ? Mentions.ROWID.stream()
            .filter(scope.mentions()::has)
            .filter(name -> table.columns().stream().noneMatch(column -> Names.same(column, name)))
            .toList()
        : List.of();
  }

  /** The columns with this protection that it reads. */
  List<String> masked(Relation table, Protection protection) {
    return table.columns(protection).stream().filter(name -> readsOrJoins(table, name)).toList();
  }

  /** A filter or a sum of masks, even one inside a view, would pass for a fact about the data. */
  List<String> notes() {
    String masks =
        Stream.concat(
                listed(Protection.MASK, "***"),
                listed(Protection.PSEUDONYM, "pseudonyms, which count and join with each other"))
            .collect(joining("; "));
    return masks.isEmpty() || onlyBrowses()
        ? List.of()
        : List.of("Masked by the owner, in filters, sorts and sums too: " + masks + ".");
  }

  private boolean onlyBrowses() {
    return scope.relations().size() == 1
        && scope.mentions().words().stream()
            .filter(word -> !BROWSING.contains(word) && !word.matches("\\d+"))
            .allMatch(scope.relations().getFirst().key()::equals);
  }

  private Stream<String> listed(Protection protection, String look) {
    List<String> columns =
        scope.relations().stream()
            .flatMap(
                table ->
                    masked(table, protection).stream()
                        .map(name -> table.table().sqlName() + "." + Dialect.SQLITE.spell(name)))
            .toList();
    return columns.isEmpty() ? Stream.of() : Stream.of(String.join(", ", columns) + " as " + look);
  }
}
