package dev.porthole.database.health;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.HealthCheck;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the rows that a foreign key should have refused, on an engine that can turn keys off. */
public record OrphanRowCheck(Session session) {
  private static final int EXAMPLE_LENGTH = 40;

  public HealthCheck check() {
    return new HealthCheck("foreign keys", this::run);
  }

  /** Small tables first, so that a large one cannot use up their time. */
  private void run(HealthCheck.FindingSink findings) {
    List<Table> tables =
        session.tables().stream()
            .filter(table -> !table.foreignKeys().isEmpty() && table.problem().isEmpty())
            .toList();
    List<RowCount> counts = session.count(tables);
    IntStream.range(0, tables.size())
        .boxed()
        .sorted(Comparator.comparingLong(at -> counts.get(at).rows()))
        .map(tables::get)
        .forEach(table -> table.foreignKeys().forEach(key -> examine(table, key, findings)));
  }

  private void examine(Table child, ForeignKey key, HealthCheck.FindingSink findings) {
    Dialect dialect = session.dialect();
    String name = child.sqlName() + " " + dialect.list(key.columns());
    Table parent = session.table(key.table()).orElse(null);
    if (parent == null
        || key.targets().size() != key.columns().size()
        || key.targets().stream().anyMatch(target -> parent.column(target).isEmpty())) {
      findings.add(
          HealthCheck.Severity.WARNING,
          "The foreign key %s refers to a key of %s that does not exist, so writes fail where foreign keys are on."
              .formatted(name, key.table()),
          "");
      return;
    }
    if (IndexChecks.isMasked(child, key.columns()) || IndexChecks.isMasked(parent, key.targets())) {
      findings.unseen(name + " is masked at one end");
      return;
    }
    if (session.dialect().has(Trait.DYNAMIC_TYPING) && !isUnique(parent, key.targets())) {
      findings.add(
          HealthCheck.Severity.WARNING,
          "The foreign key %s refers to columns that are not unique, so writes fail where foreign keys are on."
              .formatted(name),
          "CREATE UNIQUE INDEX %s ON %s %s"
              .formatted(
                  IndexChecks.freeName(session, parent, key.targets()),
                  parent.sqlName(),
                  dialect.list(key.targets())));
      return;
    }
    String alias = Names.same(child.name(), "p") ? "q" : "p";
    List<String> columns =
        key.columns().stream()
            .map(column -> child.sqlName() + "." + dialect.spell(column))
            .toList();
    // The plus has SQLite compare by the parent's affinity and collation, as its own check does.
    String orphaned =
        "WHERE %s IS NOT NULL AND NOT EXISTS (SELECT 1 FROM %s AS %s WHERE %s)"
            .formatted(
                String.join(" IS NOT NULL AND ", columns),
                parent.sqlName(),
                alias,
                IntStream.range(0, columns.size())
                    .mapToObj(
                        i ->
                            alias
                                + "."
                                + dialect.spell(key.targets().get(i))
                                + " = +"
                                + columns.get(i))
                    .collect(joining(" AND ")));
    List<Value> found =
        session
            .query(
                new Query(
                    "SELECT count(*), min("
                        + columns.getFirst()
                        + ") FROM "
                        + child.sqlName()
                        + " "
                        + orphaned))
            .all(EXAMPLE_LENGTH)
            .getFirst();
    if (found.getFirst().asLong() > 0) {
      Value example = found.get(1);
      findings.add(
          HealthCheck.Severity.WARNING,
          "The foreign key %s matches no row of %s in %s%s. Restore those parents, or:"
              .formatted(
                  name,
                  parent.sqlName(),
                  Wording.count(found.getFirst().asLong(), "row"),
                  example instanceof Value.Blob
                      ? ""
                      : ", as with "
                          + (example instanceof Value.Text
                              ? Names.literal(example.asText())
                              : example.asText())),
          (key.actions().contains("ON DELETE SET NULL")
                  ? key.columns().stream()
                      .map(dialect::spell)
                      .collect(
                          joining(" = NULL, ", "UPDATE " + child.sqlName() + " SET ", " = NULL "))
                  : "DELETE FROM " + child.sqlName() + " ")
              + orphaned);
    }
  }

  private static boolean isUnique(Table table, List<String> columns) {
    Set<String> wanted = columns.stream().map(Names::fold).collect(toSet());
    return Stream.concat(
            Stream.of(table.primaryKey()),
            table.indexes().stream()
                .filter(index -> index.unique() && !index.partial())
                .map(Index::columns))
        .anyMatch(key -> key.stream().map(Names::fold).collect(toSet()).equals(wanted));
  }
}
