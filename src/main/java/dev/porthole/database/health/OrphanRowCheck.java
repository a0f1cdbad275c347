package dev.porthole.database.health;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.HealthCheck;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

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
    List<String> columns =
        key.columns().stream()
            .map(column -> child.sqlName() + "." + dialect.spell(column))
            .toList();
    // The plus has SQLite compare by the parent's affinity and collation, as its own check does.
    String orphaned =
        "FROM %s WHERE %s IS NOT NULL AND NOT EXISTS (SELECT 1 FROM %s AS parent_row WHERE %s)"
            .formatted(
                child.sqlName(),
                String.join(" IS NOT NULL AND ", columns),
                parent.sqlName(),
                IntStream.range(0, columns.size())
                    .mapToObj(
                        i ->
                            "parent_row."
                                + dialect.spell(key.targets().get(i))
                                + " = +"
                                + columns.get(i))
                    .collect(joining(" AND ")));
    List<Value> found =
        session
            .query(new Query("SELECT count(*), min(" + columns.getFirst() + ") " + orphaned))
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
          "DELETE " + orphaned);
    }
  }
}
