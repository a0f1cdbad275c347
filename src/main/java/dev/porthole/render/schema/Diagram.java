package dev.porthole.render.schema;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** A schema as a Mermaid {@code erDiagram}. */
public final class Diagram {
  private Diagram() {}

  public static String of(List<Table> tables) {
    Map<String, String> entities = new HashMap<>();
    Set<String> taken = new HashSet<>();
    StringBuilder text = new StringBuilder("erDiagram\n");
    for (Table table : tables) {
      String entity = label(table.name());
      while (!taken.add(entity)) {
        entity += "_";
      }
      entities.put(table.name(), '"' + entity + '"');
      text.append("  ").append(entities.get(table.name())).append(" {\n");
      table
          .columns()
          .forEach(column -> text.append("    ").append(attribute(table, column)).append('\n'));
      text.append("  }\n");
    }
    for (Table table : tables) {
      for (ForeignKey key : table.foreignKeys()) {
        if (entities.containsKey(key.table())) {
          text.append("  ")
              .append(entities.get(key.table()))
              .append(' ')
              .append(cardinality(table, key))
              .append(' ')
              .append(entities.get(table.name()))
              .append(" : \"")
              .append(label(String.join(", ", key.columns())))
              .append("\"\n");
        }
      }
    }
    return text.toString();
  }

  private static String attribute(Table table, Column column) {
    StringJoiner keys = new StringJoiner(",", " ", "").setEmptyValue("");
    if (table.primaryKey().contains(column.name())) {
      keys.add("PK");
    }
    if (table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()))) {
      keys.add("FK");
    }
    String name = word(column.name());
    String type = column.type().replaceFirst(" ?\\(.*", "");
    String comment = name.equals(column.name()) ? "" : " \"" + label(column.name()) + '"';
    return word(type.isEmpty() ? "ANY" : type) + " " + name + keys + comment;
  }

  private static String cardinality(Table table, ForeignKey key) {
    Set<String> columns = Set.copyOf(key.columns());
    Predicate<String> notNull = name -> table.column(name).filter(Column::notNull).isPresent();
    boolean required = columns.stream().allMatch(notNull.or(table.primaryKey()::contains));
    boolean single =
        columns.equals(Set.copyOf(table.primaryKey()))
            || table.indexes().stream()
                .filter(index -> index.unique() && !index.partial())
                .anyMatch(index -> columns.equals(Set.copyOf(index.columns())));
    return (required ? "||" : "|o") + "--" + (single ? "o|" : "o{");
  }

  /** Mermaid takes only simple words for an attribute, and reads PK, FK and UK as keys. */
  private static String word(String text) {
    String word = text.replaceAll("[^\\w\\u00c0-\\u167f\\u1681-\\u1fff\\u3040-\\ud7af]", "_");
    return word.matches("(?i)|\\d.*|[pfu]k(\\W.*)?") ? "_" + word : word;
  }

  /** Text for between double quotes, less what Mermaid would take for syntax even there. */
  private static String label(String text) {
    String label =
        text.replace('"', '\'')
            .replaceAll("[\\p{Cntrl}\\u2028\\u2029%\\\\<>~`#;]", "_")
            .replaceAll("(?i)(direction)[\\p{Z}\\ufeff]", "$1_");
    return label.isBlank() ? "_" : label;
  }
}
