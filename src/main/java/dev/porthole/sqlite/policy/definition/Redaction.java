package dev.porthole.sqlite.policy.definition;

import static java.util.stream.Collectors.toSet;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.policy.Protection;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes every trace of what is hidden out of the definitions that remain. */
public final class Redaction {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\d_]+");

  private final Map<String, Relation> visible;
  private final Set<String> hiddenTables;

  /** Hidden names of several words, by how they read in a comment. */
  private final Map<String, List<String>> longNames;

  public Redaction(List<Table> stored, Map<String, Relation> visible) {
    this.visible = visible;
    hiddenTables =
        stored.stream()
            .map(table -> Names.fold(table.name()))
            .filter(name -> !visible.containsKey(name))
            .collect(toSet());
    longNames =
        Stream.concat(
                hiddenTables.stream(),
                visible.values().stream().flatMap(each -> each.hiddenColumns().stream()))
            .filter(name -> BETWEEN_WORDS.matcher(name).find() && !phrase(name).isBlank())
            .distinct()
            .collect(Collectors.groupingBy(Redaction::phrase));
  }

  public Table of(Relation relation) {
    Table table = relation.table();
    List<String> hidden = relation.hiddenColumns();
    boolean keyed = Collections.disjoint(table.primaryKey(), hidden);
    Predicate<String> harmless = sql -> !Mentions.in(sql).hasAny(relation.protections().keySet());
    List<Column> columns =
        table.columns().stream()
            .filter(column -> !hidden.contains(column.name()))
            .map(column -> column(column, relation, harmless))
            .toList();
    List<ForeignKey> keys =
        table.foreignKeys().stream().filter(key -> isVisible(key, relation)).toList();
    List<Index> indexes =
        relation.openIndexes().stream()
            .filter(index -> words(index.name(), relation).equals(index.name()))
            .filter(index -> withoutComments(index.ddl(), relation).equals(index.ddl()))
            .toList();
    List<String> traits =
        table.traits().stream()
            .filter(harmless)
            .filter(trait -> keyed || !Mentions.in(trait).has("without"))
            .toList();
    Function<String, Table> withDdl =
        ddl ->
            new Table(
                table.name(),
                table.sqlName(),
                table.kind(),
                words(table.description(), relation),
                columns,
                keyed ? table.primaryKey() : List.of(),
                keys,
                indexes,
                table.triggers().stream().filter(trigger -> isVisible(trigger, relation)).toList(),
                traits,
                ddl,
                table.problem());
    boolean rewritten =
        !relation.isView() && (relation.isProtected() || !keys.equals(table.foreignKeys()));
    return withDdl.apply(
        rewritten
            ? RedactedCreateTable.of(withDdl.apply(""))
            : withoutComments(table.ddl(), relation));
  }

  /** A masked column's default, checks and formula would hint at its values. */
  private Column column(Column column, Relation relation, Predicate<String> harmless) {
    boolean masked = relation.protection(column.name()) != Protection.NONE;
    return new Column(
        column.name(),
        column.type(),
        column.family(),
        column.notNull(),
        masked ? "" : column.defaultValue(),
        masked ? List.of() : column.traits().stream().filter(harmless).toList(),
        words(column.description(), relation),
        masked);
  }

  private boolean isVisible(ForeignKey key, Relation child) {
    Relation parent = visible.get(Names.fold(key.table()));
    return !hiddenTables.contains(Names.fold(key.table()))
        && key.columns().stream().noneMatch(name -> child.protection(name) == Protection.HIDE)
        && (parent == null
            || key.targets().stream()
                .noneMatch(name -> parent.protection(name) == Protection.HIDE));
  }

  private boolean isVisible(Table.Trigger trigger, Relation relation) {
    return !words(trigger.ddl(), relation).isEmpty()
        && Mentions.in(trigger.ddl()).words().stream()
            .noneMatch(word -> visible.get(word) instanceof Relation other && other.isProtected());
  }

  private String withoutComments(String ddl, Relation relation) {
    StringBuilder text = new StringBuilder(ddl);
    for (Token token : Dialect.SQLITE.tokensAndComments(ddl).reversed()) {
      if (token.kind() == Token.Kind.COMMENT && words(token.text(), relation).isEmpty()) {
        text.replace(token.start(), token.end(), " ");
      }
    }
    return text.toString();
  }

  /** The text, or nothing if it names a hidden table or a hidden column of a table it is about. */
  private String words(String text, Relation subject) {
    if (text.isEmpty()) {
      return text;
    }
    String phrase = phrase(text);
    List<String> phrased =
        longNames.entrySet().stream()
            .filter(names -> phrase.contains(names.getKey()))
            .flatMap(names -> names.getValue().stream())
            .toList();
    Mentions words = Mentions.in(text).and(List.of(BETWEEN_WORDS.split(text, -1))).and(phrased);
    Stream<Relation> about =
        Stream.concat(
            Stream.of(subject),
            words.and(subject.definition().words()).words().stream()
                .map(visible::get)
                .filter(Objects::nonNull));
    boolean tells =
        words.words().stream().anyMatch(hiddenTables::contains)
            || about.anyMatch(relation -> words.hasAny(relation.hiddenColumns()));
    return tells ? "" : text;
  }

  private static String phrase(String text) {
    return BETWEEN_WORDS.matcher(" " + Names.fold(text) + " ").replaceAll(" ");
  }
}
