package dev.porthole.insight.compare;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the definitions of two tables differ, in short phrases. */
final class DefinitionComparison {
  private static final int MAX_SQL = 120;

  /** The words after the first in a type's name. */
  private static final Set<String> TYPE_WORDS =
      Set.of("varying", "precision", "with", "without", "time", "zone");

  /** A key, index, constraint or trigger, and a form of it that equal ones share. */
  private record SchemaElement(String shown, String normalized) {}

  private final Pair<Dialect> dialects;
  private final List<String> differences = new ArrayList<>();

  private DefinitionComparison(Pair<Dialect> dialects) {
    this.dialects = dialects;
  }

  static List<String> of(Pair<Table> tables, Pair<Dialect> dialects) {
    DefinitionComparison comparison = new DefinitionComparison(dialects);
    comparison.compare(tables);
    return comparison.differences;
  }

  private void compare(Pair<Table> tables) {
    changed("kind", tables.map(table -> Names.fold(table.kind().name()).replace('_', ' ')));
    Matching<Column> columns = Matching.byName(tables.map(Table::columns), Column::name);
    unpaired(columns, column -> ("column " + column.name() + " " + column.type()).strip());
    columns.pairs().forEach(pair -> compare(pair, tables));
    Set<String> shared =
        columns.pairs().stream()
            .flatMap(pair -> pair.both().stream())
            .map(Column::name)
            .collect(Collectors.toSet());
    unpaired(
        Matching.by(
            tables.with(dialects, (table, dialect) -> elements(table, dialect, shared)),
            SchemaElement::normalized),
        SchemaElement::shown);
    if (dialects.isSame()
        && tables.both().stream().allMatch(DefinitionComparison::isView)
        && !tables.map(Table::ddl).with(dialects, this::normalized).isSame()) {
      differences.add("its query differs");
    }
  }

  static boolean isView(Table table) {
    return table.kind() == Table.Kind.VIEW || table.kind() == Table.Kind.MATERIALIZED_VIEW;
  }

  private void compare(Pair<Column> columns, Pair<Table> tables) {
    String name = columns.base().name();
    if (dialects.isSame() && !dialects.base().has(Trait.QUOTED_NAMES_IGNORE_CASE)) {
      changed("column", columns.map(Column::name));
    }
    if (!haveSameType(columns)) {
      changed(name + " type", columns.map(Column::type));
    }
    if (tables.both().stream().noneMatch(DefinitionComparison::isView)) {
      // SQLite does not report a key as NOT NULL, and a key on one side is reported as that.
      Pair<Boolean> keyed =
          columns.with(tables, (column, own) -> own.primaryKey().contains(column.name()));
      if (!keyed.both().contains(true)) {
        changed(name, columns.map(column -> column.notNull() ? "NOT NULL" : "nullable"));
      }
    }
    Pair<String> defaults = columns.map(Column::defaultValue);
    if (dialects.isSame() && !defaults.with(dialects, this::normalized).isSame()) {
      changed(name + " default", defaults);
    }
  }

  private boolean haveSameType(Pair<Column> columns) {
    if (dialects.isSame()) {
      return columns
          .map(
              column -> Names.fold(column.type()).replace(" ", "").replaceFirst("^int$", "integer"))
          .isSame();
    }
    Pair<LogicalType> types = columns.with(dialects, LogicalType::of);
    return types.base().standsFor(types.other(), dialects.base())
        || types.other().standsFor(types.base(), dialects.other());
  }

  private List<SchemaElement> elements(Table table, Dialect dialect, Set<String> sharedColumns) {
    List<String> facts = new ArrayList<>();
    if (!table.primaryKey().isEmpty()) {
      facts.add("primary key " + dialect.list(table.primaryKey()));
    }
    for (ForeignKey key : table.foreignKeys()) {
      facts.add(
          "foreign key %s references %s%s %s"
              .formatted(
                  dialect.list(key.columns()),
                  dialect.spell(key.table()),
                  dialect.list(key.targets()),
                  key.actions())
              .strip());
    }
    table
        .indexes()
        .forEach(
            index -> facts.add((index.unique() ? "unique index " : "index ") + index.definition()));
    List<SchemaElement> elements = new ArrayList<>();
    // The rest is in the engine's own SQL.
    if (dialects.isSame()) {
      facts.addAll(table.traits());
      for (Column column : table.columns()) {
        if (sharedColumns.contains(column.name())) {
          column.traits().forEach(trait -> facts.add(dialect.spell(column.name()) + " " + trait));
        }
      }
      for (Table.Trigger trigger : table.triggers()) {
        elements.add(
            new SchemaElement("trigger " + trigger.name(), normalized(trigger.ddl(), dialect)));
      }
    }
    return Stream.concat(
            facts.stream().map(fact -> new SchemaElement(fact, normalized(fact, dialect))),
            elements.stream())
        .toList();
  }

  /**
   * Without spacing, comments, quotes and letter case. Across engines, also without the parentheses
   * and casts that a catalog adds.
   */
  private String normalized(String sql, Dialect dialect) {
    List<String> words = new ArrayList<>();
    boolean keepsCase = dialects.isSame() && !dialect.has(Trait.QUOTED_NAMES_IGNORE_CASE);
    boolean inCast = false;
    String previous = "";
    for (Token token : dialect.tokens(sql)) {
      inCast =
          token.text().startsWith(":")
              || (inCast && (previous.endsWith(":") || TYPE_WORDS.contains(token.keyword())));
      previous = token.text();
      if (!token.is("asc") && (dialects.isSame() || (!inCast && token.nesting() == 0))) {
        words.add(
            switch (token.kind()) {
              case STRING -> token.text();
              case QUOTED_NAME -> keepsCase ? token.name() : Names.fold(token.name());
              case WORD, PARAMETER, COMMENT, SYMBOL -> Names.fold(token.text());
            });
      }
    }
    return String.join(" ", words);
  }

  private <T> void unpaired(Matching<T> matching, Function<T, String> shown) {
    Pair<List<String>> left = matching.unpaired().map(items -> items.stream().map(shown).toList());
    // What reads the same on both sides differs in a part that is not shown.
    Matching<String> alike = Matching.by(left, text -> text);
    alike.pairs().forEach(pair -> differences.add("changed " + brief(pair.base())));
    alike.unpaired().base().forEach(text -> differences.add("removed " + brief(text)));
    alike.unpaired().other().forEach(text -> differences.add("added " + brief(text)));
  }

  private void changed(String what, Pair<String> values) {
    if (!values.isSame()) {
      differences.add(what + " " + brief(values.base()) + " -> " + brief(values.other()));
    }
  }

  private static String brief(String sql) {
    return sql.isEmpty() ? "none" : Wording.excerpt(sql, MAX_SQL);
  }
}
