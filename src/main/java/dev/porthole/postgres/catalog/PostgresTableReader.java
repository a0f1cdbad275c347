package dev.porthole.postgres.catalog;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns catalog entries into tables. */
final class PostgresTableReader {
  private static final Map<String, String> ACTIONS =
      Map.of("c", "CASCADE", "r", "RESTRICT", "n", "SET NULL", "d", "SET DEFAULT");

  private final DdlWriter definitions = new DdlWriter();

  Table read(CatalogEntry entry) {
    List<String> primaryKey = List.of();
    List<ForeignKey> foreignKeys = new ArrayList<>();
    List<Index> indexes = new ArrayList<>();
    List<String> traits = new ArrayList<>();
    for (CatalogEntry.Constraint constraint : entry.constraints()) {
      String definition = constraint.definition();
      switch (constraint.kind()) {
        case "p" -> primaryKey = constraint.columns();
        case "u" -> {
          String key = definition.substring("UNIQUE ".length());
          indexes.add(new Index("", true, false, constraint.columns(), key, ""));
        }
        case "f" -> foreignKeys.add(foreignKey(constraint));
        default -> traits.add(definition);
      }
    }
    entry.indexes().stream()
        .filter(index -> !index.ddl().isEmpty())
        .map(PostgresTableReader::index)
        .forEach(indexes::add);

    if (!entry.storage().isEmpty()) {
      String partitions = " in " + entry.partitions().size() + " partition(s)";
      traits.add(entry.storage() + (entry.kind().equals("p") ? partitions : ""));
    }
    if (entry.rowSecurity()) {
      traits.add("ROW LEVEL SECURITY (the role may see only some rows)");
    }
    return new Table(
        entry.shownName(),
        entry.sqlName(),
        entry.tableKind(),
        entry.comment(),
        entry.columns().stream().map(PostgresTableReader::column).toList(),
        primaryKey,
        foreignKeys,
        indexes,
        entry.triggers(),
        traits,
        definitions.of(entry),
        problem(entry));
  }

  private static String problem(CatalogEntry entry) {
    if (entry.locked()) {
      return "locked by another session, so some of its definition is left out";
    }
    if (!entry.readable()) {
      return "the role may not SELECT from it";
    }
    return entry.populated() ? "" : "not filled yet by REFRESH MATERIALIZED VIEW";
  }

  private static ForeignKey foreignKey(CatalogEntry.Constraint key) {
    String actions = action("DELETE", key.onDelete()) + action("UPDATE", key.onUpdate());
    return new ForeignKey(key.columns(), key.parent(), key.targets(), actions.strip());
  }

  private static String action(String event, String code) {
    return ACTIONS.containsKey(code) ? " ON " + event + " " + ACTIONS.get(code) : "";
  }

  private static Column column(CatalogEntry.Attribute attribute) {
    List<String> traits = new ArrayList<>(attribute.clauses());
    if (!attribute.domain().isEmpty()) {
      traits.addFirst("DOMAIN (" + attribute.domain() + ")");
    }
    if (!attribute.labels().isEmpty()) {
      traits.addFirst(attribute.enumeration());
    }
    return new Column(
        attribute.name(),
        attribute.type(),
        Dialect.POSTGRES.family(attribute.type()),
        attribute.notNull(),
        attribute.defaultValue(),
        traits,
        attribute.comment(),
        false);
  }

  private static Index index(CatalogEntry.PlainIndex index) {
    int using =
        Dialect.POSTGRES.tokens(index.ddl()).stream()
            .filter(token -> token.is("using"))
            .findFirst()
            .orElseThrow()
            .start();
    String definition = index.ddl().substring(using).replaceFirst("^USING btree ", "");
    return new Index(
        index.name(),
        index.unique(),
        index.partial(),
        index.columns().stream().takeWhile(name -> !name.isEmpty()).toList(),
        definition,
        index.ddl().substring(0, using).replaceFirst(" ON ONLY ", " ON ") + definition);
  }
}
