package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Relation;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Words;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the join that gives a row several partners, and so repeats its values. Starting from the
 * rows that a term reads, a relation is settled once each of them can meet only one of its rows;
 * the first that is not settled multiplies them.
 */
final class JoinFanOut {
  /**
   * A relation whose rows are repeated, and the one that repeats them.
   *
   * @param evidence in parentheses after a space, or empty
   */
  record Repetition(String owner, String partner, String evidence) {
    /** Such as {@code a row of a once for every row of b that it joins}. */
    String words() {
      return "a row of %s once for every row of %s that it joins".formatted(owner, partner);
    }

    HintContext.Note note(String text) {
      return new HintContext.Note("join " + partner, text + ".");
    }
  }

  private final HintContext context;
  private final Site site;
  private final List<Relation> owners;
  private final Set<Relation> settled;
  private final List<Term> conditions;
  private final List<Term> groups;

  /** Terms that have one value for each row within a group. */
  private final List<Term> pinned;

  private JoinFanOut(HintContext context, Site site, List<Term> groups) {
    this.context = context;
    this.site = site;
    this.groups = groups;
    owners = site.term().fields().stream().map(Term.Field::relation).distinct().toList();
    settled = new HashSet<>(owners);
    pinned = new ArrayList<>(groups);
    conditions =
        Stream.concat(
                site.block().links().stream().map(Block.Link::condition), site.guards().stream())
            .toList();
  }

  /** What repeats the rows of the site's term within a group of its block. */
  static Optional<Repetition> of(HintContext context, Site site) {
    return new JoinFanOut(context, site, site.block().groups()).find();
  }

  private Optional<Repetition> find() {
    return owners.isEmpty() || !site.block().computes(site.term())
        ? Optional.empty()
        : here().or(this::within);
  }

  private Optional<Repetition> here() {
    while (true) {
      pin();
      Optional<Relation> next =
          site.block().relations().stream()
              .filter(relation -> !settled.contains(relation))
              .max(Comparator.comparing(this::isKeyed).thenComparing(this::isJoined));
      if (next.isEmpty()) {
        return Optional.empty();
      }
      Relation relation = next.get();
      Optional<List<List<Value>>> repeats =
          isKeyed(relation) ? Optional.of(List.of()) : repeats(relation);
      if (repeats.filter(List::isEmpty).isEmpty()) {
        return confirmed(relation, repeats.map(List::getFirst).orElse(List.of()));
      }
      settled.add(relation);
    }
  }

  private void pin() {
    for (int before = -1; before < pinned.size(); ) {
      before = pinned.size();
      for (Term condition : conditions) {
        for (Comparison equality : Comparison.in(condition)) {
          if (equality.operator().equals("=")
              && isFixed(equality.other())
              && !isFixed(equality.subject())) {
            pinned.add(equality.subject());
          }
        }
      }
    }
  }

  private boolean isFixed(Term term) {
    return pinned.contains(term)
        || term.fields().stream()
            .allMatch(
                field ->
                    settled.contains(field.relation())
                        || !site.block().relations().contains(field.relation())
                        || pinned.stream().anyMatch(field::isSameAs));
  }

  private List<Term> keysOf(Relation relation) {
    return pinned.stream()
        .filter(
            term ->
                !term.fields().isEmpty()
                    && term.fields().stream().allMatch(field -> field.relation().equals(relation)))
        .toList();
  }

  private boolean isKeyed(Relation relation) {
    List<String> columns =
        keysOf(relation).stream()
            .flatMap(key -> key.origin().stream())
            .map(origin -> origin.column().name())
            .toList();
    return relation.table().filter(table -> Declared.unique(table, columns)).isPresent();
  }

  private boolean isJoined(Relation relation) {
    return conditions.stream()
        .anyMatch(
            condition -> uses(condition, relation::equals) && uses(condition, settled::contains));
  }

  private static boolean uses(Term term, Predicate<Relation> relation) {
    return term.fields().stream().map(Term.Field::relation).anyMatch(relation);
  }

  /** A number of rows and the keys that they share, if the relation has such rows. */
  private Optional<List<List<Value>>> repeats(Relation relation) {
    List<String> keys = keysOf(relation).stream().map(key -> "(" + key.sql() + ")").toList();
    String listed = String.join(", ", keys);
    String known = keys.stream().map(key -> " AND " + key + " IS NOT NULL").collect(joining());
    String select =
        keys.isEmpty()
            ? "SELECT 2 " + site.rowsOf(relation) + " LIMIT 1 OFFSET 1"
            : "SELECT count(*), %s %s GROUP BY %s HAVING count(*) > 1 LIMIT 1"
                .formatted(listed, site.rowsOf(relation) + known, listed);
    boolean ordered =
        keys.isEmpty()
            || keysOf(relation).stream()
                .flatMap(key -> key.origin().stream())
                .anyMatch(origin -> Declared.indexed(origin.table(), origin.column().name()));
    return context.witnesses().alone(relation, select, ordered);
  }

  /** The query's own rows decide, if they can be had in time. */
  private Optional<Repetition> confirmed(Relation many, List<Value> repeat) {
    List<Term> identity = owners.stream().flatMap(this::identity).toList();
    String keys =
        Stream.concat(identity.stream(), groups.stream().filter(group -> !group.fields().isEmpty()))
            .map(key -> "(" + key.sql() + ")")
            .collect(joining(", "));
    String select =
        "SELECT count(*) %s AND (%s) IS NOT NULL GROUP BY %s HAVING count(*) > 1 LIMIT 1"
            .formatted(site.rows(), site.term().sql(), keys);
    Optional<List<List<Value>>> exact =
        identity.isEmpty() ? Optional.empty() : context.witnesses().exactly(site, select);
    boolean byKeysAlone =
        conditions.stream()
            .filter(term -> uses(term, many::equals) && uses(term, other -> !other.equals(many)))
            .allMatch(condition -> condition.is("="));
    if (exact.map(List::isEmpty).orElse(repeat.isEmpty() || !byKeysAlone)) {
      return Optional.empty();
    }
    List<Term> joined = keysOf(many);
    boolean shows = !repeat.isEmpty() && joined.size() == 1 && !joined.getFirst().isMasked();
    String evidence = "";
    if (shows) {
      String key = context.written(joined.getFirst()) + " = " + Words.of(repeat.get(1));
      evidence = " (" + Wording.count(repeat.getFirst().asLong()) + " have " + key + ")";
    } else if (exact.isPresent()) {
      evidence =
          " (" + Wording.count(exact.get().getFirst().getFirst().asLong()) + " times, for one)";
    }
    return Optional.of(
        new Repetition(
            Words.visible(owners.getFirst().name()), Words.visible(many.name()), evidence));
  }

  /** A key of the relation, or failing that all of its columns. */
  private Stream<Term> identity(Relation relation) {
    List<String> key = relation.columns();
    if (relation.table().orElse(null) instanceof Table table && !table.primaryKey().isEmpty()) {
      key = table.primaryKey().stream().map(table.columnNames()::indexOf).map(key::get).toList();
    }
    return key.stream()
        .filter(name -> !name.isEmpty())
        .map(name -> relation.field(name, context.markers()));
  }

  /** The join may be inside the view, CTE or subquery that is read. */
  private Optional<Repetition> within() {
    Relation relation = owners.getFirst();
    if (owners.size() > 1
        || relation.blocks().size() != 1
        || !relation.blocks().getFirst().passesRowsOn()) {
      return Optional.empty();
    }
    List<Term> summed = definitions(relation, List.of(site.term()));
    // An outer condition may pick one partner for each row, so its columns count as pinned.
    List<Term> outer =
        definitions(relation, Stream.concat(groups.stream(), conditions.stream()).toList());
    String sql = summed.isEmpty() ? "1" : "(" + summed.getFirst().sql() + ")";
    Site inner = Site.in(relation.blocks().getFirst(), new Term.Call(sql, "", summed));
    return new JoinFanOut(context, inner, outer).find();
  }

  private static List<Term> definitions(Relation relation, List<Term> terms) {
    return terms.stream()
        .flatMap(term -> term.fields().stream())
        .filter(field -> field.relation().equals(relation))
        .flatMap(field -> relation.definitions(field.name()).stream())
        .toList();
  }
}
