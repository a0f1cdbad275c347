package dev.porthole.insight.search;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Names;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table or column whose name or description holds the text.
 *
 * @param name {@code table} or {@code table.column}
 * @param kind a column's type, or what sort of table it is
 */
public record NameMatch(String name, String kind, String description) {
  private enum Closeness {
    WHOLE_NAME,
    PART_OF_NAME,
    DESCRIPTION
  }

  /** Every match, the closest first. */
  public static List<NameMatch> find(List<Table> tables, Needle needle, int longest) {
    Map<Closeness, List<NameMatch>> found = new EnumMap<>(Closeness.class);
    for (Table table : tables) {
      String kind = Names.fold(table.kind().name()).replace('_', ' ');
      new NameMatch(table.name(), kind, table.description())
          .file(table.name(), needle, longest, found);
      for (Column column : table.columns()) {
        new NameMatch(table.name() + "." + column.name(), column.type(), column.description())
            .file(column.name(), needle, longest, found);
      }
    }
    return found.values().stream().flatMap(List::stream).toList();
  }

  private void file(
      String ownName, Needle needle, int longest, Map<Closeness, List<NameMatch>> found) {
    Optional<String> excerpt = needle.excerpt(description, longest);
    Closeness closeness;
    if (needle.isAllOf(ownName) || needle.isAllOf(name)) {
      closeness = Closeness.WHOLE_NAME;
    } else if (needle.isInName(ownName)) {
      closeness = Closeness.PART_OF_NAME;
    } else if (excerpt.isPresent()) {
      closeness = Closeness.DESCRIPTION;
    } else {
      return;
    }
    String words =
        excerpt.orElseGet(
            () ->
                new Value.Text(description).cut(longest).value()
                    + (new Value.Text(description).length() > longest ? "…" : ""));
    found.computeIfAbsent(closeness, _ -> new ArrayList<>()).add(new NameMatch(name, kind, words));
  }
}
