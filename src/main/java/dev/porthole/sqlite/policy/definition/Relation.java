package dev.porthole.sqlite.policy.definition;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.policy.Policy;
import dev.porthole.policy.Protection;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.catalog.RowidRanges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table or view that may be seen, as it is stored.
 *
 * @param protections of the columns that have one, by folded name
 */
public record Relation(Table table, Map<String, Protection> protections, Mentions definition) {
  public static Relation under(Policy policy, Table table) {
    Map<String, Protection> protections = new HashMap<>();
    for (Column column : table.columns()) {
      Protection protection = policy.protection(table.name(), column.name());
      if (protection != Protection.NONE) {
        protections.put(Names.fold(column.name()), protection);
      }
    }
    boolean spreading = !protections.isEmpty();
    while (spreading) {
      spreading = false;
      for (Column column : table.columns()) {
        if (formula(column).hasAny(protections.keySet())) {
          // Even masked, its NULLs and its equal values would tell of the column it comes from.
          spreading |=
              protections.put(Names.fold(column.name()), Protection.HIDE) != Protection.HIDE;
        }
      }
    }
    return new Relation(table, Map.copyOf(protections), Mentions.in(table.ddl()));
  }

  private static Mentions formula(Column column) {
    return Mentions.of(
        column.traits().stream()
            .map(Dialect.SQLITE::tokens)
            .filter(tokens -> tokens.getFirst().is("as"))
            .flatMap(List::stream));
  }

  public String key() {
    return Names.fold(table.name());
  }

  public String quoted() {
    return Names.quote(table.name());
  }

  public boolean isView() {
    return table.kind() == Table.Kind.VIEW;
  }

  public boolean isVirtual() {
    return table.kind() == Table.Kind.VIRTUAL_TABLE;
  }

  public boolean isProtected() {
    return !protections.isEmpty();
  }

  public Protection protection(String column) {
    return protections.getOrDefault(Names.fold(column), Protection.NONE);
  }

  /** The names of the columns that are not hidden. */
  public List<String> columns() {
    return table.columnNames().stream()
        .filter(name -> protection(name) != Protection.HIDE)
        .toList();
  }

  public List<String> columns(Protection protection) {
    return table.columnNames().stream().filter(name -> protection(name) == protection).toList();
  }

  public List<String> hiddenColumns() {
    return columns(Protection.HIDE);
  }

  /** The indexes that involve no protected column. */
  public List<Index> openIndexes() {
    return table.indexes().stream()
        .filter(index -> !Mentions.in(index.definition()).hasAny(protections.keySet()))
        .toList();
  }

  /** Whether a column that may be seen is computed from others. */
  public boolean showsGeneratedColumn() {
    return table.columns().stream()
        .filter(column -> protection(column.name()) != Protection.HIDE)
        .anyMatch(column -> formula(column).has("as"));
  }

  /** An integer key of one column may be the rowid under another name. */
  public boolean rowidMayBeProtected() {
    return table.primaryKey().size() == 1
        && table
            .column(table.primaryKey().getFirst())
            .filter(key -> protection(key.name()) != Protection.NONE)
            .filter(key -> Names.fold(key.type()).contains("integer"))
            .isPresent();
  }

  /** A name for the rowid, if it has one that tells nothing. */
  public Optional<String> rowid() {
    return RowidRanges.rowidName(table).filter(_ -> !rowidMayBeProtected());
  }
}
