package dev.porthole.sqlite.catalog;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one table's definition from the pragmas and from its CREATE statement. */
final class SqliteTableReader {
  private static final int HIDDEN_BY_MODULE = 1;

  private final GuardedConnection connection;
  private final Catalog catalog;
  private final Entry entry;

  SqliteTableReader(GuardedConnection connection, Catalog catalog, Entry entry) {
    this.connection = connection;
    this.catalog = catalog;
    this.entry = entry;
  }

  Table read() {
    List<List<Value>> rows = List.of();
    String problem = "";
    try {
      // table_info would omit generated columns.
      rows =
          connection.pragma("table_xinfo", entry.name()).stream()
              .filter(row -> row.get(6).asLong() != HIDDEN_BY_MODULE)
              .toList();
    } catch (SqliteException e) {
      if (connection.isOver()) {
        throw e;
      }
      problem = e.reason();
    }
    if (rows.isEmpty() && problem.isEmpty() && !entry.isVirtual()) {
      problem = "its definition is damaged, or needs a newer SQLite (--sqlite-library)";
    }
    Set<String> names =
        rows.stream().map(row -> Names.fold(row.get(1).asText())).collect(Collectors.toSet());
    Predicate<String> isColumn = name -> names.contains(Names.fold(name));
    CreateStatement statement = new CreateStatement(entry, isColumn);
    Table.Kind kind =
        entry.isView()
            ? Table.Kind.VIEW
            : entry.isVirtual() ? Table.Kind.VIRTUAL_TABLE : Table.Kind.TABLE;
    return new Table(
        entry.name(),
        Dialect.SQLITE.spell(entry.name()),
        kind,
        statement.description(),
        rows.stream().map(row -> column(row, statement)).toList(),
        primaryKey(rows),
        kind == Table.Kind.TABLE && Names.fold(entry.sql()).contains("references")
            ? foreignKeys()
            : List.of(),
        catalog.attachedTo(entry, "index").isEmpty() ? List.of() : indexes(isColumn),
        catalog.attachedTo(entry, "trigger").stream()
            .map(trigger -> new Table.Trigger(trigger.name(), trigger.sql()))
            .toList(),
        statement.traits(),
        entry.sql(),
        problem);
  }

  private static Column column(List<Value> row, CreateStatement statement) {
    String name = row.get(1).asText();
    return new Column(
        name,
        row.get(2).asText().replaceAll("\\s+", " "),
        Dialect.SQLITE.family(row.get(2).asText()),
        row.get(3).asLong() != 0,
        row.get(4).asText(),
        statement.traits(name),
        statement.description(name),
        false);
  }

  private static List<String> primaryKey(List<List<Value>> columns) {
    return columns.stream()
        .filter(row -> row.get(5).asLong() > 0)
        .sorted(Comparator.comparingLong(row -> row.get(5).asLong()))
        .map(row -> row.get(1).asText())
        .toList();
  }

  private List<ForeignKey> foreignKeys() {
    // SQLite numbers the keys from the last to the first.
    Map<Long, List<List<Value>>> byNumber = new TreeMap<>(Comparator.reverseOrder());
    for (List<Value> row : connection.pragma("foreign_key_list", entry.name())) {
      byNumber.computeIfAbsent(row.get(0).asLong(), _ -> new ArrayList<>()).add(row);
    }
    return byNumber.values().stream().map(this::foreignKey).toList();
  }

  private ForeignKey foreignKey(List<List<Value>> parts) {
    List<Value> first = parts.getFirst();
    Optional<Entry> parent = catalog.relation(first.get(2).asText());
    List<String> targets = parts.stream().map(part -> part.get(4).asText()).toList();
    if (first.get(4) instanceof Value.Null) {
      targets =
          parent
              .filter(found -> found.rootPage() != 0)
              .map(found -> primaryKey(connection.pragma("table_info", found.name())))
              .orElse(List.of());
    }
    String actions =
        Stream.of("ON DELETE " + first.get(6).asText(), "ON UPDATE " + first.get(5).asText())
            .filter(action -> !action.endsWith("NO ACTION"))
            .collect(joining(" "));
    return new ForeignKey(
        parts.stream().map(part -> part.get(3).asText()).toList(),
        parent.map(Entry::name).orElse(first.get(2).asText()),
        targets,
        actions);
  }

  private List<Index> indexes(Predicate<String> isColumn) {
    Map<String, String> statements = new HashMap<>();
    catalog.attachedTo(entry, "index").forEach(index -> statements.put(index.name(), index.sql()));
    List<Index> indexes = new ArrayList<>();
    for (List<Value> row : connection.pragma("index_list", entry.name()).reversed()) {
      if (row.get(3).asText().equals("pk")) {
        continue;
      }
      String name = row.get(1).asText();
      String ddl = statements.getOrDefault(name, "");
      List<String> columns =
          connection.pragma("index_info", name).stream()
              .takeWhile(part -> part.get(1).asLong() >= 0)
              .map(part -> part.get(2).asText())
              .toList();
      List<Token> tokens = Dialect.SQLITE.tokens(ddl);
      String definition =
          ddl.isEmpty()
              ? Dialect.SQLITE.list(columns)
              : Tokens.compact(tokens.subList(Tokens.opening(tokens), tokens.size()), isColumn);
      indexes.add(
          new Index(
              ddl.isEmpty() ? "" : name,
              row.get(2).asLong() != 0,
              row.get(4).asLong() != 0,
              columns,
              definition,
              ddl));
    }
    return indexes;
  }
}
