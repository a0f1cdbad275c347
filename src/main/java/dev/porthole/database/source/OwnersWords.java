package dev.porthole.database.source;

import dev.porthole.database.schema.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The descriptions and notes that the configuration file gives a database.
 *
 * @param descriptions keyed by {@code table} or {@code table.column}, in lower case
 */
public record OwnersWords(
    String description, List<String> notes, Map<String, String> descriptions) {
  public static final OwnersWords NONE = new OwnersWords("", List.of(), Map.of());

  /** The table with these descriptions before its own. */
  Table describe(Table table) {
    if (descriptions.isEmpty()) {
      return table;
    }
    return table.described(
        words(table.name(), table.description()),
        table.columns().stream()
            .map(
                column ->
                    column.described(
                        words(table.name() + "." + column.name(), column.description())))
            .toList());
  }

  private String words(String name, String own) {
    return (descriptions.getOrDefault(name.toLowerCase(Locale.ROOT), "") + " " + own).strip();
  }
}
