package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.insight.evidence.Probes;
import dev.porthole.insight.profile.CandidateKey;
import dev.porthole.insight.profile.ReferringName;
import dev.porthole.insight.shape.Markers;
import dev.porthole.insight.shape.Relation;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** A join on other columns than the key, declared or inferred, that relates its two tables. */
record JoinKeyRule(HintContext context) implements HintRule {
  private static final int MAX_CHAIN_LENGTH = 5;
  private static final int TRIED_ROWS = 200;

  @Override
  public Optional<HintContext.Note> note(Site site) {
    List<Equijoin> joins = site.isBlock() ? Equijoin.in(site.block()) : List.of();
    return joins.stream()
        .filter(join -> !join.condition().isMasked())
        .filter(
            join -> joins.stream().filter(join::joinsSameRelationsAs).noneMatch(this::isRelated))
        .flatMap(join -> offKey(site, join).or(() -> acrossKeys(site, join)).stream())
        .findFirst();
  }

  /** True also where nothing is known of the columns, and for a table that is joined to itself. */
  private boolean isRelated(Equijoin join) {
    if (!(join.left().origin().orElse(null) instanceof Term.Origin left)
        || !(join.right().origin().orElse(null) instanceof Term.Origin right)) {
      return true;
    }
    return left.table().name().equals(right.table().name())
        || !Collections.disjoint(ancestors(left), ancestors(right))
        || isNamedAfter(left, right)
        || isNamedAfter(right, left);
  }

  private static boolean isNamedAfter(Term.Origin from, Term.Origin to) {
    return Declared.references(from.table(), from.column()).isEmpty()
        && new CandidateKey(to.table(), to.column())
                .likeness(new ReferringName(from.table(), from.column()))
            > 0;
  }

  /** A column and those that it refers to, directly or through others. */
  private List<String> ancestors(Term.Origin origin) {
    List<String> names = new ArrayList<>();
    for (List<Term.Origin> level = List.of(origin);
        !level.isEmpty() && names.size() < MAX_CHAIN_LENGTH;
        level = level.stream().flatMap(this::parents).toList()) {
      level.forEach(each -> names.add(context.name(each)));
    }
    return names;
  }

  private Stream<Term.Origin> parents(Term.Origin child) {
    return Declared.references(child.table(), child.column()).stream()
        .filter(key -> key.targets().size() == key.columns().size())
        .flatMap(
            key -> {
              int at =
                  key.columns().stream()
                      .map(Names::fold)
                      .toList()
                      .indexOf(Names.fold(child.column().name()));
              return context
                  .session()
                  .table(key.table())
                  .flatMap(
                      table ->
                          table
                              .column(key.targets().get(at))
                              .map(column -> new Term.Origin(table, column)))
                  .stream();
            });
  }

  private Optional<HintContext.Note> offKey(Site site, Equijoin join) {
    List<Equijoin> declared =
        keys(
            join,
            (from, to) -> parents(from).map(context::name).anyMatch(context.name(to)::equals));
    List<Equijoin> keys = declared.isEmpty() ? keys(join, this::isInferred) : declared;
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    Equijoin key = keys.getFirst();
    String differs =
        keys.stream().map(each -> " AND NOT (" + each.condition().sql() + ")").collect(joining());
    Optional<String> evidence =
        context
            .first(
                site,
                "SELECT %s, %s %s"
                    .formatted(key.left().sql(), key.right().sql(), site.rows() + differs))
            .map(
                row ->
                    "pairs a row whose %s is %s with one whose %s is %s"
                        .formatted(
                            context.written(key.left()),
                            Words.of(row.getFirst()),
                            context.written(key.right()),
                            Words.of(row.getLast())))
            .or(
                () ->
                    context
                        .hasRows(site.block(), join.rows())
                        .filter(some -> !some)
                        .map(_ -> "matches no rows"));
    String fix =
        "The %s key between them is %s"
            .formatted(
                declared.isEmpty() ? "likely" : "declared",
                Wording.some(
                    keys.stream().map(each -> context.written(each.condition())).toList(), 2));
    return evidence.flatMap(
        found ->
            context.note(
                "key",
                join.left(),
                "The join on " + context.written(join.condition()) + " " + found + ". " + fix));
  }

  /** The pairs of columns of the two relations of which the first refers to the second. */
  private List<Equijoin> keys(Equijoin join, BiPredicate<Term.Origin, Term.Origin> refers) {
    List<Equijoin> keys = new ArrayList<>();
    for (Equijoin side : List.of(join, join.mirrored())) {
      for (Term.Field to : storedFields(side.right())) {
        for (Term.Field from :
            isKey(to.origin().orElseThrow()) ? storedFields(side.left()) : List.<Term.Field>of()) {
          if (refers.test(from.origin().orElseThrow(), to.origin().orElseThrow())) {
            keys.add(
                new Equijoin(
                    new Term.Call(from.sql() + " = " + to.sql(), "=", List.of(from, to)),
                    from,
                    to));
          }
        }
      }
    }
    return keys;
  }

  private static boolean isKey(Term.Origin origin) {
    return CandidateKey.of(origin.table()).anyMatch(key -> key.column().equals(origin.column()));
  }

  private List<Term.Field> storedFields(Term.Field beside) {
    Relation relation = beside.relation();
    String table = beside.origin().orElseThrow().table().name();
    return relation.columns().stream()
        .filter(name -> !name.isEmpty())
        .map(name -> relation.field(name, context.markers()))
        .filter(
            field ->
                !field.isMasked()
                    && field
                        .origin()
                        .filter(origin -> origin.table().name().equals(table))
                        .isPresent())
        .toList();
  }

  /** The name must point to the key, and nine in ten of the first values must be found there. */
  private boolean isInferred(Term.Origin from, Term.Origin to) {
    if (!isNamedAfter(from, to)
        || !Declared.comparable(from.column(), to.column(), context.dialect())) {
      return false;
    }
    Markers markers = context.markers();
    String select =
        "SELECT avg(CASE WHEN v IN (SELECT %s FROM %s) THEN 1 ELSE 0 END) FROM (SELECT %s AS v FROM %s WHERE %3$s IS NOT NULL LIMIT %s) AS t"
            .formatted(
                markers.identifier(to.column().name()),
                markers.table(to.table()),
                markers.identifier(from.column().name()),
                markers.table(from.table()),
                TRIED_ROWS);
    return context
        .probes()
        .ask(select, Probes.Effort.BRIEF)
        .filter(rows -> Numeral.meant(rows.getFirst().getFirst()).orElse(0) >= 0.9)
        .isPresent();
  }

  /** With no key between the tables, one column may be declared to refer to a third. */
  private Optional<HintContext.Note> acrossKeys(Site site, Equijoin join) {
    for (Equijoin side : List.of(join, join.mirrored())) {
      Term.Origin other = side.right().origin().orElseThrow();
      Optional<Term.Origin> parent = parents(side.left().origin().orElseThrow()).findFirst();
      if (parent.isPresent() && (isKey(other) || parents(other).findAny().isPresent())) {
        String finding =
            "%s refers to %s, not to %s"
                .formatted(
                    context.name(side.left()), context.name(parent.get()), context.name(other));
        return context
            .first(
                site,
                "SELECT %s %s AND %s"
                    .formatted(side.left().sql(), site.rows(), join.condition().sql()))
            .flatMap(
                row ->
                    context.note(
                        "key",
                        side.left(),
                        finding
                            + ", so the join's matches, such as "
                            + Words.of(row.getFirst())
                            + ", may be by chance"));
      }
    }
    return Optional.empty();
  }
}
