package dev.porthole.insight.profile;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column that identifies a table's rows, so that other columns may refer to it.
 *
 * @param noun what one row is, going by the table's name
 * @param key the words of the column's name, without breaks
 */
public record CandidateKey(Table table, Column column, String noun, String key) {
  private static final Set<String> TO_OWN_TABLE =
      Set.of(
          "parent",
          "manager",
          "supervisor",
          "boss",
          "reportsto",
          "replyto",
          "referrer",
          "referredby");
  private static final Set<String> COMMON_NAMES = Set.of("name", "code", "key", "uuid", "title");
  private static final Set<String> WORDS_IN_ID = Set.of("paid", "void", "grid", "guid", "uuid");
  private static final Set<String> COMMON_CODES = Set.of("code", "key", "uuid", "number");

  /** A state or a type is a small number of its own, which any table's keys would match. */
  private static final Pattern CORE_DATA_LINK =
      Pattern.compile("z(?!state$|status$|type$|kind$).{4,}");

  private static final Pattern TABLE_PREFIX =
      Pattern.compile("(?i)^([^.]*\\.(?=.))?((tbl_?|t_|dim_)(?=.))?");

  public CandidateKey(Table table, Column column) {
    this(table, column, noun(table), joined(column.name()));
  }

  /** The declared keys of one column; failing those, a column that is named like one. */
  public static Stream<CandidateKey> of(Table table) {
    if (table.kind() == Table.Kind.VIEW || table.kind() == Table.Kind.VIRTUAL_TABLE) {
      return Stream.empty();
    }
    List<List<String>> declared = Declared.keys(table);
    String ownId = table.primaryKey().isEmpty() ? noun(table) + "id" : "";
    return table.columns().stream()
        .filter(column -> !column.masked())
        .filter(
            column ->
                declared.contains(List.of(column.name()))
                    || (!ownId.isEmpty()
                        && (Names.same(column.name(), "id")
                            || joined(column.name()).equals(ownId))))
        .map(column -> new CandidateKey(table, column));
  }

  /** How well a column's name points here: 0 for not at all, and more for a closer match. */
  public int likeness(ReferringName from) {
    boolean own = from.table.name().equals(table.name());
    if (from.words.isEmpty() || (own && from.column.name().equals(column.name()))) {
      return 0;
    }
    String name = from.joined;
    if (name.equals(noun + key)
        || (name.equals(key)
            && key.length() > noun.length()
            && (key.startsWith(noun) || key.equals("id" + noun)))) {
      return 4;
    }
    boolean main =
        table.primaryKey().isEmpty() || table.primaryKey().equals(List.of(column.name()));
    boolean isOwnKey = from.table.primaryKey().equals(List.of(from.column.name()));
    if (name.equals(key)) {
      boolean telling =
          main
              ? from.words.size() > 1 || !COMMON_NAMES.contains(name)
              : from.soundsLikeReference && !COMMON_CODES.contains(name);
      return telling && !isOwnKey && !key.equals("id") ? 3 : 0;
    }
    if (from.stem.isEmpty() || (isOwnKey && own)) {
      return 0;
    }
    if (from.stem.equals(noun)) {
      return main ? 3 : 2;
    }
    if (main && own && TO_OWN_TABLE.contains(from.stem)) {
      return 3;
    }
    // Core Data puts a Z before each name, and an application its own prefix before each entity's.
    if (key.equals("zpk")) {
      return !own && CORE_DATA_LINK.matcher(name).matches() && noun.endsWith(name.substring(1))
          ? 1
          : 0;
    }
    return main
            && !isOwnKey
            && (from.soundsLikeReference || name.endsWith("id"))
            && isShortened(from, own)
        ? 1
        : 0;
  }

  /** Whether one name is part of the other or abbreviates it: cust, usr, and n for notes in nid. */
  private boolean isShortened(ReferringName from, boolean own) {
    String stem = from.stem;
    if (stem.length() <= 2) {
      return !own
          && !WORDS_IN_ID.contains(from.joined)
          && from.joined.equals(stem + "id")
          && stem.charAt(0) == noun.charAt(0)
          && noun.indexOf(stem.substring(1), 1) > 0;
    }
    return noun.length() > 2
        && (stem.endsWith(noun)
            || noun.endsWith(stem)
            || noun.startsWith(stem)
            || stem.startsWith(noun)
            || from.stemWithoutVowels.equals(noun)
            || ReferringName.withoutVowels(noun).equals(stem));
  }

  String label(Dialect dialect) {
    return Words.visible(table.sqlName() + "." + dialect.spell(column.name()));
  }

  private static String noun(Table table) {
    String name =
        ReferringName.singular(joined(TABLE_PREFIX.matcher(table.name()).replaceFirst("")));
    return name.isEmpty() ? table.name() : name;
  }

  private static String joined(String name) {
    return String.join("", Declared.words(name));
  }
}
