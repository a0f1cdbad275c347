package dev.porthole.insight.search;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Routine;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table, column or function whose name or description holds the text.
 *
 * @param name {@code table} or {@code table.column}
 * @param kind a column's type, or what sort of table it is
 * @param description cut to the part around the match
 */
public record NameMatch(String name, String kind, String description) {
  /** Every match: of whole names, then of parts of names, then of descriptions. */
  public static List<NameMatch> find(List<Table> tables, Needle needle, int maxChars) {
    return find(tables, List.of(), needle, maxChars);
  }

  /** The same, among functions too. */
  public static List<NameMatch> find(
      List<Table> tables, List<Routine> routines, Needle needle, int maxChars) {
    List<NameMatch> whole = new ArrayList<>();
    List<NameMatch> part = new ArrayList<>();
    List<NameMatch> described = new ArrayList<>();
    for (Map.Entry<String, NameMatch> entry : everything(tables, routines)) {
      NameMatch each = entry.getValue();
      if (needle.isAllOf(entry.getKey()) || needle.isAllOf(each.name)) {
        whole.add(each);
      } else if (needle.isInName(entry.getKey())) {
        part.add(each);
      } else if (needle.isIn(each.description)) {
        described.add(each);
      }
    }
    return Stream.of(whole, part, described)
        .flatMap(List::stream)
        .map(
            each -> new NameMatch(each.name, each.kind, needle.excerpt(each.description, maxChars)))
        .toList();
  }

  /** Each under its own name: tables, their columns, and then the same for views. */
  private static List<Map.Entry<String, NameMatch>> everything(
      List<Table> tables, List<Routine> routines) {
    List<Map.Entry<String, NameMatch>> all = new ArrayList<>();
    for (Table.Kind kind : Table.Kind.values()) {
      List<Table> alike = tables.stream().filter(table -> table.kind() == kind).toList();
      String word = Names.fold(kind.name()).replace('_', ' ');
      alike.forEach(
          table ->
              all.add(
                  Map.entry(table.name(), new NameMatch(table.name(), word, table.description()))));
      for (Table table : alike) {
        for (Column column : table.columns()) {
          String name = table.name() + "." + column.name();
          all.add(
              Map.entry(column.name(), new NameMatch(name, column.type(), column.description())));
        }
      }
    }
    for (Routine each : routines) {
      all.add(
          Map.entry(
              each.name(),
              new NameMatch(each.name() + each.signature(), each.kind(), each.description())));
    }
    return all;
  }
}
