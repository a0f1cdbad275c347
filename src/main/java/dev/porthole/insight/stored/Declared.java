package dev.porthole.insight.stored;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import dev.porthole.sql.TypeFamily;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the schema declares about a column: its kind of values, its keys and its indexes. */
public final class Declared {

  private static final Pattern TIME =
      Pattern.compile(
          "at|on|ts|dt|utc|ticks|ms|day|when|since|until|mod|last|seen|due|start|end|born|dob|.*(time|date|stamp|epoch|millis|expir|login).*|.{3,}ed");
  private static final Pattern CODE =
      Pattern.compile(
          "no|nr|num|key|ref|sku|ssn|ean|upc|pin|tel|fax|year|.*(id|code|zip|postal|phone|mobile|isbn|number|account|version|extension|hash|sum)");

  private static final Pattern IDENTIFIER = Pattern.compile("e?mail|url|slug|token|username|login");

  private Declared() {}

  /** A name's words in lower case, whether it is written in snake case or camel case. */
  public static List<String> words(String name) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= name.length(); i++) {
      boolean gap = i == name.length() || !Character.isLetterOrDigit(name.charAt(i));
      if (gap
          || (i > 0
              && Character.isUpperCase(name.charAt(i))
              && Character.isLowerCase(name.charAt(i - 1)))) {
        if (i > start) {
          words.add(name.substring(start, i).toLowerCase(Locale.ROOT));
        }
        start = gap ? i + 1 : i;
      }
    }
    return words;
  }

  public static boolean asTime(Column column) {
    return column.family() == TypeFamily.TEMPORAL
        || words(column.name()).stream().anyMatch(TIME.asMatchPredicate());
  }

  /** Whether digits in it would name something, and not measure it. */
  public static boolean asCode(Column column) {
    List<String> words = words(column.name());
    return !words.isEmpty()
        && CODE.matcher(words.getLast()).matches()
        && !words.getLast().endsWith("paid");
  }

  /** Whether its name says that a value identifies one thing. */
  public static boolean asIdentifier(Column column) {
    List<String> words = words(column.name());
    return (asCode(column) && !words.getLast().matches("year|version|.*valid"))
        || words.stream().anyMatch(IDENTIFIER.asMatchPredicate());
  }

  /** Whether it can hold any text at all. */
  public static boolean takesText(Column column, Dialect dialect) {
    return dialect.has(Trait.DYNAMIC_TYPING) || column.family() == TypeFamily.TEXT;
  }

  /** Whether comparisons and groups take its spellings in any letter case for one. */
  public static boolean ignoresCase(Column column, Dialect dialect) {
    return dialect.has(Trait.CASE_INSENSITIVE_COLLATIONS)
        && column.traits().stream().noneMatch(trait -> trait.startsWith("COLLATE "));
  }

  /** Whether the engine lets two columns be compared. */
  public static boolean comparable(Column one, Column other, Dialect dialect) {
    return dialect.has(Trait.DYNAMIC_TYPING) || one.family() == other.family();
  }

  /** Whether it is a table's whole key and of a type that holds only integers. */
  public static boolean asIntegerKey(Table table, Column column) {
    return Names.same(column.type(), "integer")
        && table.primaryKey().equals(List.of(column.name()));
  }

  /** Whether no two rows agree on all of these columns, NULLs apart. */
  public static boolean unique(Table table, Collection<String> columns) {
    return keys(table).stream().anyMatch(columns::containsAll);
  }

  /** The primary key, then the other unique sets of plain columns. */
  public static List<List<String>> keys(Table table) {
    Stream<List<String>> unique =
        table.indexes().stream()
            .filter(index -> index.unique() && !index.partial())
            // Index.columns stops at an expression, and so would claim too much.
            .filter(index -> index.columns().size() == index.definition().split(",", -1).length)
            .map(Index::columns);
    return Stream.concat(Stream.of(table.primaryKey()), unique)
        .filter(key -> !key.isEmpty())
        .toList();
  }

  /** The foreign keys that a column is part of. */
  public static List<ForeignKey> references(Table table, Column column) {
    return table.foreignKeys().stream()
        .filter(key -> key.columns().stream().anyMatch(name -> Names.same(name, column.name())))
        .toList();
  }

  /** Whether rows can be looked up by this column. */
  public static boolean indexed(Table table, String column) {
    return Stream.concat(
            Stream.of(table.primaryKey()), table.indexes().stream().map(Index::columns))
        .anyMatch(columns -> !columns.isEmpty() && columns.getFirst().equals(column));
  }
}
