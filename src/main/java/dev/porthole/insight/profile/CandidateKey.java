package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A column that identifies a table's rows, so that other columns may refer to it. */
record CandidateKey(Table table, Column column) {
  private static final Set<String> SUFFIXES =
      Set.of("id", "key", "code", "no", "nr", "num", "number", "ref", "fk", "uuid", "sku");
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

  /** The declared keys of one column; failing those, a column that is named like one. */
  static Stream<CandidateKey> of(Table table) {
    if (table.kind() == Table.Kind.VIEW || table.kind() == Table.Kind.VIRTUAL_TABLE) {
      return Stream.empty();
    }
    List<List<String>> declared = Declared.keys(table);
    return table.columns().stream()
        .filter(column -> !column.masked())
        .filter(
            column ->
                declared.contains(List.of(column.name()))
                    || (table.primaryKey().isEmpty()
                        && (Names.same(column.name(), "id")
                            || joined(column.name()).equals(noun(table) + "id"))))
        .map(column -> new CandidateKey(table, column));
  }

  /** Whether a name suggests a reference to something. */
  static boolean soundsLikeReference(Column column) {
    List<String> words = Declared.words(column.name());
    return !words.isEmpty()
        && (SUFFIXES.contains(words.getLast())
            || words.getLast().matches("by|to|.?id|owner|author|parent"));
  }

  /** How well a column's name points here: 0 for not at all, and more for a closer match. */
  int likeness(Table from, Column referring) {
    boolean own = from.name().equals(table.name());
    List<String> words = Declared.words(referring.name());
    if (words.isEmpty() || (own && referring.name().equals(column.name()))) {
      return 0;
    }
    String name = String.join("", words);
    String key = joined(column.name());
    String noun = noun(table);
    if (name.equals(noun + key)
        || (name.equals(key) && key.length() > noun.length() && key.startsWith(noun))) {
      return 4;
    }
    boolean main =
        table.primaryKey().isEmpty() || table.primaryKey().equals(List.of(column.name()));
    boolean isOwnKey = from.primaryKey().equals(List.of(referring.name()));
    if (name.equals(key)) {
      return !isOwnKey
              && !key.equals("id")
              && (main
                  ? words.size() > 1 || !name.matches("name|code|key|uuid|title")
                  : soundsLikeReference(referring) && !name.matches("code|key|uuid|number"))
          ? 3
          : 0;
    }
    String stem = words.stream().filter(word -> !SUFFIXES.contains(word)).collect(joining());
    stem = singular(words.size() == 1 ? stem.replaceFirst("(?<=..)id$", "") : stem);
    if (stem.isEmpty() || (isOwnKey && own)) {
      return 0;
    }
    if (stem.equals(noun)) {
      return main ? 3 : 2;
    }
    if (main && own && TO_OWN_TABLE.contains(stem)) {
      return 3;
    }
    boolean near =
        stem.endsWith(noun)
            || noun.endsWith(stem)
            || abbreviates(stem, noun)
            || abbreviates(noun, stem);
    return main
            && near
            && !isOwnKey
            && Math.min(stem.length(), noun.length()) > 2
            && (soundsLikeReference(referring) || name.endsWith("id"))
        ? 1
        : 0;
  }

  String label(Dialect dialect) {
    return Words.visible(table.sqlName() + "." + dialect.spell(column.name()));
  }

  /** Whether a word abbreviates another, as cust does customer and usr does user. */
  private static boolean abbreviates(String brief, String full) {
    return full.startsWith(brief)
        || (full.charAt(0) + full.substring(1).replaceAll("[aeiou]", "")).equals(brief);
  }

  private static String noun(Table table) {
    String name =
        singular(
            joined(
                table
                    .name()
                    .replaceFirst("^[^.]*\\.(?=.)", "")
                    .replaceFirst("(?i)^(tbl_?|t_|dim_)(?=.)", "")));
    return name.isEmpty() ? table.name() : name;
  }

  private static String joined(String name) {
    return String.join("", Declared.words(name));
  }

  private static String singular(String noun) {
    if (noun.equals("people")) {
      return "person";
    }
    return noun.endsWith("s")
        ? noun.replaceFirst("ies$", "y").replaceFirst("(?<=ss|x|ch|sh|tus)es$|(?<=[^su])s$", "")
        : noun;
  }
}
