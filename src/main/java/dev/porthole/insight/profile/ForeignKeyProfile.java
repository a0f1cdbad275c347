package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Session;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks a table's references against the data: those declared, and those that it infers. */
final class ForeignKeyProfile {

  private static final int MAX_REFERRERS = 12;
  private static final int REFERRER_ROWS = 1_000;

  private final Session session;
  private final Table table;
  private final ProfiledRows profiled;
  private final OrphanCheck checks;
  private final List<Table> tables;
  private final KeyInferenceByName nameFit;
  private final KeyInferenceByValue valueFit;

  ForeignKeyProfile(Session session, Table table, ProfiledRows profiled, OrphanCheck checks) {
    this.session = session;
    this.table = table;
    this.profiled = profiled;
    this.checks = checks;
    tables = checks.attempt(session::tables).orElse(List.of());
    List<CandidateKey> keys = tables.stream().flatMap(CandidateKey::of).toList();
    nameFit = new KeyInferenceByName(keys, checks);
    valueFit = new KeyInferenceByValue(keys, checks);
  }

  /** What a column refers to, and what refers to it without saying so. */
  List<ColumnFinding> of(ColumnProfile profile) {
    Column column = profile.column();
    if (profile.entries().isEmpty()) {
      return List.of();
    }
    List<ForeignKey> declared = Declared.references(table, column);
    List<ColumnFinding> findings = new ArrayList<>();
    for (ForeignKey key : declared) {
      if (Names.same(key.columns().getFirst(), column.name()) && areOpen(table, key.columns())) {
        declared(key).ifPresent(findings::add);
      }
    }
    if (declared.isEmpty()) {
      byName(column).or(() -> byValues(profile)).ifPresent(findings::add);
    }
    CandidateKey.of(table)
        .filter(key -> key.column().name().equals(column.name()))
        .forEach(key -> referrers(key).ifPresent(findings::add));
    return findings;
  }

  private Optional<ColumnFinding> declared(ForeignKey key) {
    Optional<Table> found = session.table(key.table());
    if (found.isEmpty()
        || key.targets().size() != key.columns().size()
        || !areOpen(found.get(), key.targets())) {
      return Optional.empty();
    }
    Table parent = found.get();
    String targets =
        key.targets().stream()
            .map(target -> parent.sqlName() + "." + session.dialect().spell(target))
            .collect(joining(", "));
    return checks
        .of(profiled.source(), key.columns(), parent, key.targets())
        .map(check -> finding("Refers to " + Words.visible(targets), check, parent));
  }

  /** A masked value would look like an orphan. */
  private static boolean areOpen(Table table, List<String> columns) {
    return columns.stream()
        .allMatch(name -> table.column(name).filter(column -> !column.masked()).isPresent());
  }

  private Optional<ColumnFinding> byName(Column column) {
    return nameFit
        .of(table, column, profiled::source)
        .map(
            found ->
                finding(
                    "Joins " + found.label(session.dialect()) + " (undeclared)",
                    found.count(),
                    found.keys().getFirst().table()));
  }

  private Optional<ColumnFinding> byValues(ColumnProfile profile) {
    if (!(valueFit.of(table, profile).orElse(null) instanceof CandidateKey key)) {
      return Optional.empty();
    }
    String join =
        "May join " + key.label(session.dialect()) + " (undeclared, going by values alone)";
    return checks
        .of(profiled.source(), profile.column(), key)
        .filter(check -> check.matches(0.9))
        .map(check -> finding(join, check, key.table()));
  }

  private Optional<ColumnFinding> referrers(CandidateKey key) {
    List<String> found =
        tables.stream()
            .filter(other -> other.kind() == Table.Kind.TABLE && !other.name().equals(table.name()))
            .flatMap(
                other -> other.columns().stream().map(column -> new ReferringName(other, column)))
            .filter(from -> !from.column.masked() && key.likeness(from) > 2)
            .filter(from -> Declared.references(from.table, from.column).isEmpty())
            .limit(MAX_REFERRERS)
            .map(from -> new CandidateKey(from.table, from.column))
            .filter(from -> refers(from, key))
            .map(from -> from.label(session.dialect()))
            .toList();
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ColumnFinding.fact(
                room -> "Joined from " + Wording.some(found, room) + " (undeclared)"));
  }

  private boolean refers(CandidateKey from, CandidateKey key) {
    return checks
        .attempt(() -> session.sample(from.table(), List.of(from.column().name()), REFERRER_ROWS))
        .flatMap(rows -> checks.of(rows, from.column(), key))
        .filter(check -> check.matches(0.5))
        .isPresent();
  }

  private ColumnFinding finding(String join, OrphanCheck.OrphanCount check, Table parent) {
    if (check.orphans() == 0) {
      return ColumnFinding.fact(_ -> join + ", no orphans");
    }
    if (session.hidesRows(List.of(parent))) {
      return ColumnFinding.hazard(
          join
              + ", where row security hides rows, so a join drops "
              + profiled.rowsOf(check.orphans()));
    }
    String found = join + ", with orphans in " + profiled.rowsOf(check.orphans()) + ", such as ";
    return ColumnFinding.hazard(
        room ->
            check.examples().stream()
                .limit(room)
                .map(value -> ColumnFinding.example(value, room))
                .collect(joining(", ", found, "")));
  }
}
